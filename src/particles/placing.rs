//! Places streams in the view and on their clocks. Those that are placed alike share an entry in the
//! table, so their jobs stay the same while time passes and the camera moves.

use glam::{Affine3A, Mat4, UVec4, Vec2};

use super::{
    draft::StreamDraft, grid::Grid, job_layout::Ring, layout::ParticleProjection, stream::Stream,
    tables::Tables,
};
use crate::{
    scene::Emitter,
    value::{Vec4Table, mean_scale},
    world::{Instance, Lens, View},
};

/// How the particles of some space land on a canvas.
#[derive(Clone, Copy)]
struct Viewing {
    /// From that space, with pixels for each unit of size as its scale.
    lens: Lens,
    /// The most that a particle is stretched along an axis.
    squash: f32,
    /// The most of the space's own units that a unit of size spans, along any axis.
    units_per_size: f32,
    is_mirrored: bool,
    /// Of its `ParticleProjection` in the table.
    entry: u32,
}

impl Viewing {
    /// `pose` takes the space to the one that `outer` sees.
    fn new(outer: &Lens, pose: &Affine3A, table: &mut Vec4Table) -> Self {
        let axes = pose.matrix3;
        let lens = Lens {
            pixel_from_world: outer.pixel_from_world * Mat4::from(*pose),
            scale: outer.scale * mean_scale(pose),
            roll: outer.roll + axes.x_axis.y.atan2(axes.x_axis.x).to_degrees(),
            ..*outer
        };
        let squash = squash_of(pose);
        let widest_squash = squash.abs().max_element();
        let lengths = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.length());
        let least_scale = lengths.into_iter().fold(f32::MAX, f32::min);
        Self {
            lens,
            squash: widest_squash,
            units_per_size: mean_scale(pose) * widest_squash / least_scale,
            is_mirrored: axes.determinant() <= 0.0,
            entry: table.push_struct(&ParticleProjection {
                pixel_from_particle: lens.pixel_from_world,
                squash,
                size_scale: lens.scale,
                roll: lens.roll,
            }),
        }
    }
}

/// Which of the view's canvases something is drawn on.
#[derive(Clone, Copy, PartialEq)]
struct CanvasKind {
    is_ui: bool,
    pixel_size: u32,
}

/// The instance that a stream is placed for.
#[derive(Clone, Copy)]
pub struct Owner<'a, 'w> {
    pub index: usize,
    pub instance: &'w Instance<'a>,
    pub emitter: &'a Emitter,
    pub grid: &'w Grid<'w>,
}

pub struct Placer<'w> {
    view: &'w View,
    /// For particles that are in the world's space.
    viewings: Vec<(CanvasKind, Viewing)>,
    /// The last clock that was written, and where.
    clock: Option<(UVec4, u32)>,
}

impl<'w> Placer<'w> {
    pub fn new(view: &'w View) -> Self {
        Self {
            view,
            viewings: Vec::new(),
            clock: None,
        }
    }

    /// Adds the job to the tables. The stream is one that keeps no states.
    #[inline]
    pub fn place<'a>(
        &mut self,
        draft: &StreamDraft,
        owner: Owner<'a, '_>,
        tables: &mut Tables,
    ) -> Stream<'a> {
        let canvas = CanvasKind {
            is_ui: owner.instance.is_ui,
            pixel_size: owner.emitter.pixel_size(),
        };
        let clock = self.clock_entry(owner.grid, &mut tables.vec4s);
        let view = self.view;
        let own_viewing;
        let viewing = if draft.is_local {
            let lens = view.lens(owner.instance).reduced(canvas.pixel_size);
            own_viewing = Viewing::new(&lens, &owner.instance.pose, &mut tables.vec4s);
            &own_viewing
        } else {
            self.world_viewing(canvas, owner.instance, &mut tables.vec4s)
        };
        let number = tables.jobs.len() as u32;
        let job = tables.jobs.push_mut(draft.job);
        job.schedule.clock = clock;
        job.drawing.projection = viewing.entry;

        let lens = &viewing.lens;
        let diameter = draft.largest * lens.scale * viewing.squash;
        let mut shrink = 1.0;
        let mut depth = 0.0;
        if lens.is_perspective {
            let middle = lens.project(draft.reach.middle());
            shrink = middle.map_or(f32::MAX, |middle| middle.shrink);
            if draft.has_depth {
                depth = draft.largest * viewing.units_per_size;
            }
        }
        let bounds = draft
            .reach
            .on_canvas(lens, diameter, depth)
            .filter(|bounds| !draft.is_adrift && bounds.size().is_finite());
        let whole_canvas = || view.bounds().scaled(1.0 / canvas.pixel_size as f32);
        Stream {
            instance: owner.index,
            emitter: owner.emitter,
            job: number,
            count: draft.job.schedule.count,
            expected_count: draft.expected_count,
            features: draft.features.clone(),
            depth: 0,
            steps_to_take: None,
            kind: draft.kind,
            picture: owner.instance.node.picture(),
            diameter: diameter * shrink,
            bounds: bounds.unwrap_or_else(whole_canvas),
            is_local: draft.is_local,
            may_be_mirrored: draft.may_be_mirrored || viewing.is_mirrored,
            is_in_perspective: lens.is_perspective,
            is_faint: draft.is_faint,
            replaced: 0,
            has_long_steps: false,
            module_pictures: Vec::new(),
            state_vec4s: 0,
            ring: Ring::UNUSED,
            blocks: Vec::new(),
        }
    }

    fn world_viewing(
        &mut self,
        canvas: CanvasKind,
        instance: &Instance,
        table: &mut Vec4Table,
    ) -> &Viewing {
        let known = self.viewings.iter().position(|(own, _)| *own == canvas);
        let place = known.unwrap_or_else(|| {
            let lens = self.view.lens(instance).reduced(canvas.pixel_size);
            let viewing = Viewing::new(&lens, &Affine3A::IDENTITY, table);
            self.viewings.push((canvas, viewing));
            self.viewings.len() - 1
        });
        &self.viewings[place].1
    }

    /// Neighbours that began together share one.
    fn clock_entry(&mut self, grid: &Grid, table: &mut Vec4Table) -> u32 {
        let step = grid.since_the_start(grid.now) as u32;
        let clock = UVec4::new(step, (grid.fraction as f32).to_bits(), 0, 0);
        let same = self.clock.filter(|&(last, _)| last == clock);
        let (_, entry) = same.unwrap_or_else(|| (clock, table.push_struct(&clock)));
        self.clock = Some((clock, entry));
        entry
    }
}

/// How a pose's x and y differ from its mean scale, with the second below 0 if it mirrors.
fn squash_of(pose: &Affine3A) -> Vec2 {
    /// Keeps a pose that is flattened from having no inverse.
    const LEAST: f32 = 1e-6;
    let axes = pose.matrix3;
    let lengths = Vec2::new(axes.x_axis.length(), axes.y_axis.length());
    let squash = (lengths / mean_scale(pose).max(LEAST)).max(Vec2::splat(LEAST));
    let handedness = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
    squash * Vec2::new(1.0, handedness)
}
