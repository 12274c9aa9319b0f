//! Runs the recipe frame after frame, keeping what the next frame can use again.

use glam::UVec2;

use super::{
    builder::FrameBuilder,
    culling::Culler,
    frame::add_frame,
    host_pictures::HostPictures,
    report::Report,
    request::{Request, Snapshot},
    weigh,
};
use crate::{
    budget,
    diagnostic::Diagnostic,
    draw::{LayerAtlas, PassBudget, draw_items},
    graph::{Graph, PipelineList, TextureCache},
    limits,
    particles::{ParticleCache, Tables, Timeline},
    scene::footprint::Tally,
};

/// A frame that is ready to run.
pub struct Plan {
    pub graph: Graph,
    pub report: Option<Report>,
    /// The memory that it takes, apart from the GPU's buffers and textures.
    pub tally: Tally,
}

/// It takes each plan to have run before the next. If one does not, the planner must be replaced.
#[derive(Default)]
pub struct Planner {
    particles: ParticleCache,
    textures: TextureCache,
    atlas: LayerAtlas,
    culler: Culler,
    host_pictures: HostPictures,
}

impl Planner {
    pub fn plan(
        &mut self,
        snapshot: Snapshot,
        request: &Request,
        tally: Tally,
    ) -> Result<Plan, Diagnostic> {
        if !request.options.optimizations.caches {
            *self = Self::default();
        }
        let planned = self.plan_with(snapshot, request, tally, add_frame);
        if planned.is_err() {
            *self = Self::default();
        }
        planned
    }

    fn plan_with(
        &mut self,
        snapshot: Snapshot,
        request: &Request,
        tally: Tally,
        recipe: fn(&mut FrameBuilder) -> Result<Option<Report>, Diagnostic>,
    ) -> Result<Plan, Diagnostic> {
        self.textures.begin_frame();
        self.atlas.begin_frame(&self.textures);
        self.particles.begin_frame(snapshot.time);
        let mut builder = FrameBuilder {
            snapshot,
            request,
            graph: Graph::new(request.resolution(snapshot.scene).size),
            tables: Tables::default(),
            budget: PassBudget::new(tally),
            textures: &mut self.textures,
            particles: &mut self.particles,
            has_metered: false,
            culler: &mut self.culler,
            atlas: &mut self.atlas,
            host_pictures: &mut self.host_pictures,
        };
        let report = recipe(&mut builder)?;

        // The exposure meter runs only on its ticks. Keep its state in between, or each tick would
        // replay from birth.
        let meter_is_idle = snapshot.scene.settings.auto_exposure.is_some() && !builder.has_metered;
        let is_spared = |timeline: Timeline| meter_is_idle && timeline == Timeline::ExposureMeter;
        builder.particles.end_frame(is_spared);
        // A report has listed its passes already.
        if report.is_some() {
            builder.particles.forget_tables();
        }
        builder.particles.upload(&mut builder.graph, builder.tables);
        Ok(Plan {
            graph: builder.graph,
            report,
            tally: builder.budget.tally,
        })
    }

    /// Whether a later frame may still read the persistent texture with this key.
    pub fn keeps(&self, key: u64) -> bool {
        self.textures.holds(key)
    }
}

/// The pipelines that a frame runs; none for one that is refused.
pub fn pipelines_of_frame(snapshot: Snapshot, request: &Request) -> PipelineList {
    let tally = Tally::new(snapshot.budget, snapshot.budget.reusable());
    let plan = Planner::default().plan(snapshot, request, tally);
    plan.map(|plan| plan.graph.pipelines().cloned().collect())
        .unwrap_or_default()
}

/// Refuses a scene whose frame at this instant, and at its own size, is too much. It is part of a
/// load, so it may ask the system. Textures are left to the renderer to count.
pub fn trial(snapshot: Snapshot) -> Result<(), Diagnostic> {
    budget::measure_machine();
    let own_size = snapshot.scene.size().round().as_uvec2();
    let request = Request::plain(own_size.min(UVec2::splat(limits::PICTURE_SIDE)));
    let tally = Tally::new(snapshot.budget, snapshot.budget.reusable());
    let mut plan = Planner::default().plan_with(snapshot, &request, tally, add_what_counts)?;
    // The tables have been counted as they were written.
    let buffers = plan.graph.buffers.iter();
    let not_tables = buffers.filter(|buffer| !buffer.is_table && !buffer.is_constant);
    plan.tally
        .count(not_tables.map(|buffer| buffer.bytes).sum(), 0);
    plan.tally.check()
}

/// No more of a frame than it takes to count it.
fn add_what_counts(builder: &mut FrameBuilder) -> Result<Option<Report>, Diagnostic> {
    /// With no more effects than this, their passes are not worth counting.
    const FEW_EFFECTS: u64 = 256;
    let resolution = builder.request.resolution(builder.snapshot.scene);
    let now = builder.evaluate(builder.snapshot.time, resolution, Timeline::Frame)?;
    if weigh::count_effects(&now.world) > FEW_EFFECTS {
        let mut canvas = builder.background(&now);
        let context = &mut builder.context(&now);
        draw_items(context, &mut canvas, &now.frame.world);
        draw_items(context, &mut canvas, &now.frame.overlay);
    }
    builder.check_memory(&now)?;
    Ok(None)
}
