//! The graph of a frame in the making, with what each instant that it draws adds to.

use std::ops::RangeBounds;

use glam::Vec4;

use super::{
    culling::Culler,
    evaluation::Evaluation,
    host_pictures::HostPictures,
    host_target::{HOST_DEPTH, HOST_PICTURE, HostInput},
    request::{Backdrop, Detail, Request, Resolution, Snapshot},
    weigh,
};
use crate::{
    diagnostic::Diagnostic,
    draw::{Canvas, DrawContext, HostDepth, LayerAtlas, Occluders, PassBudget},
    effect::FileConversion,
    frame::Frame,
    graph::{Graph, TextureCache, TextureDesc, TextureId},
    particles::{self, ParticleCache, Tables, Timeline},
    post::{Import, PostContext, Stacks},
    value::{Time, color},
    world::{Instance, View},
};

/// The dither's width, from its lowest to its highest: too small to move an exact code.
const DITHER: f32 = 0.7 / 255.0;
/// Too small to show, but it still tells the shader that the target has 8 bits.
const NO_DITHER: f32 = 1e-9;

pub struct FrameBuilder<'a> {
    pub snapshot: Snapshot<'a>,
    pub request: &'a Request,
    pub graph: Graph,
    pub tables: Tables,
    pub budget: PassBudget,
    pub textures: &'a mut TextureCache,
    pub particles: &'a mut ParticleCache,
    /// Whether the exposure meter has drawn an instant in this frame.
    pub has_metered: bool,
    pub culler: &'a mut Culler,
    pub atlas: &'a mut LayerAtlas,
    pub host_pictures: &'a mut HostPictures,
}

impl<'a> FrameBuilder<'a> {
    /// Works out what exists at `time`, and adds the passes that step its particles. Each part's
    /// memory is counted before it is taken.
    pub fn evaluate(
        &mut self,
        time: Time,
        resolution: Resolution,
        timeline: Timeline,
    ) -> Result<Evaluation<'a>, Diagnostic> {
        let snapshot = Snapshot {
            time,
            ..self.snapshot
        };
        let (mut world, mut view) = snapshot.look(resolution);
        // Particles are listed by their own places.
        if self.request.inspects != Some(Detail::Particles) {
            world.origin = view.best_origin();
        }
        if world.origin != view.origin {
            view = View::new(&world, resolution.size, resolution.density);
        }
        world.add_scene();
        // An inspection also counts the particles that are out of view.
        if self.request.options.optimizations.bounds && self.request.inspects.is_none() {
            self.culler.add_spawns(&mut world, &view);
        } else {
            world.add_all_spawns();
        }
        let part = self.request.part;
        let mut stacks = Stacks::new(&world, &view);
        if !part.has_regions {
            stacks.effects.clear();
        }
        let mut streams = Vec::new();
        let mut frame = Frame::default();
        // A file takes the place of the nodes, but its effects may read some.
        let is_file = self.request.file().is_some();
        let is_read = |instance: &Instance| instance.node.links.is_read_by_effect;
        if !is_file || world.instances.iter().any(is_read) {
            let tally = &mut self.budget.tally;
            let tables = &mut self.tables;
            weigh::instances(&world, &view, tally)?;
            streams = particles::streams(&world, &view, timeline, self.particles, tables, tally)?;
            weigh::replays(&world, &streams, tables, tally)?;
            let crops_layers = self.request.options.optimizations.bounds;
            let bytes_before = tables.bytes();
            frame = Frame::new(&world, &view, &stacks, &streams, tables, crops_layers);
            for items in [&mut frame.world, &mut frame.overlay] {
                items.retain(|item| !is_file && part.orders.contains(&item.order()));
            }
            weigh::surfaces(tables, bytes_before, tally)?;
            weigh::letters(&world, &view, &frame, tally)?;
            self.particles.upload_births(&mut self.graph);
            particles::simulate(&mut self.graph, tables, &streams);
        }
        Ok(Evaluation {
            world,
            view,
            stacks,
            streams,
            frame,
            passes_before: self.budget.count(&self.graph),
        })
    }

    /// A canvas for the whole view, with the scene's background or the host's backdrop.
    pub fn background(&mut self, instant: &Evaluation) -> Canvas {
        let area = instant.view.area();
        let executor = self.request.options.executor;
        if let Some(backdrop) = self.request.backdrop {
            return Canvas::over(area, self.import(backdrop, instant), executor);
        }
        let color = color::premultiply(self.background_color(instant));
        Canvas::flat(area, color, self.snapshot.scene.is_opaque(), executor)
    }

    fn background_color(&self, instant: &Evaluation) -> Vec4 {
        let background = &self.snapshot.scene.settings.background;
        match self.request.backdrop {
            Some(_) => Vec4::ZERO,
            None => background.at(instant.world.clock()),
        }
    }

    /// With one sample a pixel.
    pub fn host_input(&mut self, input: &HostInput, desc: TextureDesc) -> TextureId {
        input.texture(
            &mut self.graph,
            self.textures,
            self.request.options.executor,
            desc,
        )
    }

    fn import(&mut self, backdrop: Backdrop, instant: &Evaluation) -> Import {
        let whole_view = instant.view.area();
        // The exposure meter has a smaller view, which the file fills.
        let is_full_size = whole_view.size == self.request.size();
        let file = backdrop.file.filter(|_| is_full_size);
        Import {
            texture: self.host_input(&HOST_PICTURE, backdrop.desc),
            place: file.unwrap_or(self.request.place_of(backdrop.desc, whole_view)),
            conversion: match (backdrop.is_encoded, self.snapshot.scene.is_linear()) {
                (true, true) => FileConversion::Decode,
                (false, false) => FileConversion::Encode,
                _ => FileConversion::Keep,
            },
            is_straight: backdrop.is_straight,
            is_opaque: backdrop.is_opaque,
            can_be_read_directly: backdrop.file == Some(whole_view),
        }
    }

    pub fn context<'c>(&'c mut self, instant: &'c Evaluation<'c>) -> DrawContext<'c> {
        let scene = self.snapshot.scene;
        let has_8_bits = self.request.target.texel_bytes() == 4;
        let post = PostContext {
            options: self.request.post_options(scene),
            view_size: instant.view.size,
            density: instant.view.density,
            is_cropped: self
                .request
                .backdrop
                .is_none_or(|backdrop| backdrop.is_cropped),
            background: self.background_color(instant),
            dither: match (has_8_bits, scene.settings.pixel_art) {
                (false, _) => 0.0,
                (true, true) => NO_DITHER,
                (true, false) => DITHER,
            },
        };
        let depth = self.request.depth.map(|depth| HostDepth {
            texture: self.host_input(&HOST_DEPTH, depth.desc),
            place: self.request.place_of(depth.desc, instant.view.area()),
            has_four_samples: depth.desc.samples > 1,
            softness: depth.softness,
        });
        DrawContext {
            graph: &mut self.graph,
            tables: &mut self.tables,
            cache: self.textures,
            atlas: self.atlas,
            budget: &mut self.budget,
            world: &instant.world,
            view: &instant.view,
            streams: &instant.streams,
            frame: &instant.frame,
            depth,
            occluders: Occluders::NotYet,
            pixel_size: 1,
            lights: [None; 2],
            is_metered: false,
            options: self.request.options,
            post,
        }
    }

    /// Refuses the frame if drawing this instant has made it too much.
    pub fn check_memory(&mut self, instant: &Evaluation) -> Result<(), Diagnostic> {
        let passes = self.budget.count(&self.graph) - instant.passes_before;
        weigh::blame_passes(&instant.world, passes, &mut self.budget.tally);
        self.budget.tally.check()
    }
}
