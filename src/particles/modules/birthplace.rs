//! `shape: From`: births on another node.

use glam::{Affine3A, Vec3};

use super::{
    module::{Hook, Module, ModulePicture, StepClock, Surroundings},
    watched::Watched,
};
use crate::{
    assets::figure::{PATCH_TABLE_WIDTH, Patch, PatchOrder, TriangleCutter},
    particles::{bursts::Rhythm, tables::Tables},
    scene::{Distribution, Emitter, FromShape, NodeKind},
    value::{List, StructLayout, Vec4Table, hash, vec4s_in, wgsl_constants, wgsl_struct},
    world::quad_strip_triangles,
};

/// A shape that is swept, or gives its texture's colours, has this many patches across. One that
/// changes has them at each step, and so fewer.
const FINENESS: f32 = 48.0;
const CHANGING_FINENESS: f32 = 12.0;

wgsl_struct! {
    /// Each flag is 1 or 0.
    pub struct BirthplaceValues {
        /// Of [`Patch`]. With none, nothing is born.
        patches: List,
        /// Whether those are in its picture, and not in the frame's table.
        are_in_picture: u32,
        /// Where the matrices from the figure to the particles' space are, for both ends of the step.
        poses: u32,
        /// The figure's.
        color: Vec3,
        takes_colors: u32,
        /// Shares of a sweep: where the step begins, and then how much a step, a burst and a whole
        /// cycle take.
        swept: f32,
        step_share: f32,
        burst_share: f32,
        cycle_share: f32,
        is_swept: u32,
        is_even: u32,
        has_normals: u32,
        burst_count: u32,
    }
}

impl Module for BirthplaceValues {
    const NAME: &str = "birthplace";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Birth];
    const LOOKS_AROUND: bool = true;

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.shape.figure().is_some()
    }

    fn of(emitter: &Emitter, _: StepClock) -> Self {
        let shape = emitter.shape.figure();
        Self {
            takes_colors: shape.is_some_and(|shape| shape.colors).into(),
            is_swept: shape.is_some_and(|shape| shape.sweep.is_some()).into(),
            is_even: (emitter.distribution == Distribution::Even).into(),
            burst_count: emitter.burst(),
            burst_share: 1.0,
            cycle_share: 1.0,
            ..Self::default()
        }
    }

    fn look_around(&mut self, around: &Surroundings, step: i64, tables: &mut Tables) {
        let (Some(index), Some(shape)) = (around.nearby.birthplace, around.emitter.shape.figure())
        else {
            return;
        };
        let figure = Watched::new(around, index, step);
        // In the middle, so that rounding cannot put a node that starts with the emitter too late.
        if !figure.instance.acts_at(around.grid.moment(step, 0.5)) {
            return;
        }
        let mut poses = figure.figure_poses();
        if around.is_local {
            let own = Watched::new(around, around.index, step).poses();
            poses = [0, 1].map(|end| own[end].inverse() * poses[end]);
        }
        if !poses.iter().all(Affine3A::is_finite) {
            return;
        }
        let node = figure.instance.node;
        self.poses = tables.vec4s.push_poses(&poses);
        self.color = node.figure_color(figure.clock());
        self.has_normals = matches!(node.kind, NodeKind::Mesh(..) | NodeKind::Cylinder(..)).into();
        self.patches = match &around.instance().node.figure.patches {
            Some(table) => table.cells[node.figure_cell(figure.clock())],
            None => {
                let key = hash::key((
                    figure.quad_strips_key(),
                    shape.colors,
                    shape.sweep.map(f32::to_bits),
                ));
                tables.shared_list(key, |table| write_patches(&figure, shape, table))
            }
        };
        self.are_in_picture = node.has_fixed_figure().into();
        if let Some(run) = around.run.filter(|_| shape.sweep.is_some()) {
            self.set_sweep(&Rhythm::of(run), around.grid.within_loop(step));
        }
    }

    fn sees_change(around: &Surroundings) -> bool {
        let changes = |index: usize| {
            let figure = &around.world.instances[index];
            figure.comes_or_moves() || figure.node.figure_varies()
        };
        let is_swept = around
            .emitter
            .shape
            .figure()
            .is_some_and(|shape| shape.sweep.is_some());
        let moves_past_it = around.is_local && around.instance().moves;
        is_swept || moves_past_it || around.nearby.birthplace.is_some_and(changes)
    }

    fn pictures(around: &Surroundings) -> Vec<ModulePicture> {
        let table = around.instance().node.figure.patches.as_ref();
        vec![ModulePicture {
            name: "patch_picture",
            picture: table.map(|table| table.picture.clone()),
        }]
    }

    fn shared_wgsl() -> String {
        Patch::LAYOUT.wgsl()
            + &wgsl_constants![PATCH_VEC4S = vec4s_in::<Patch>(), PATCH_TABLE_WIDTH]
    }
}

impl BirthplaceValues {
    fn set_sweep(&mut self, rhythm: &Rhythm, step: i64) {
        let share = |steps: f64| (steps / rhythm.active) as f32;
        self.swept = share((step as f64).rem_euclid(rhythm.cycle));
        self.step_share = share(1.0);
        self.burst_share = share(rhythm.interval);
        self.cycle_share = share(rhythm.cycle);
    }
}

fn write_patches(figure: &Watched, shape: &FromShape, table: &mut Vec4Table) -> List {
    let node = figure.instance.node;
    let quad_strips = figure.quad_strips(false);
    let triangles: Vec<_> = quad_strips.iter().flat_map(quad_strip_triangles).collect();
    let texture = node.picture().filter(|_| shape.colors).map(AsRef::as_ref);
    let fineness = match (
        texture.is_some() || shape.sweep.is_some(),
        node.figure_varies(),
    ) {
        (false, _) => 1.0,
        (true, false) => FINENESS,
        (true, true) => CHANGING_FINENESS,
    };
    let order = PatchOrder {
        stretch: Vec3::ONE,
        sweep: shape.sweep,
    };
    let patches = order.arrange(TriangleCutter::patches(&triangles, texture, fineness));
    let first = table.next();
    for patch in &patches {
        table.push_struct(patch);
    }
    List {
        first,
        count: patches.len() as u32,
    }
}
