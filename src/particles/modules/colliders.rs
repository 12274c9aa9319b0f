//! The `Collider` nodes that an emitter's particles meet.

use glam::{Vec2, Vec3};

use super::module::{Hook, Module, Nearby, StepClock, Surroundings};
use crate::{
    scene::{Collider, Emitter},
    value::{List, StructLayout, Vec4Table, vec4s_in, wgsl_constants, wgsl_struct},
    world::{Instance, jump_between},
};

wgsl_struct! {
    /// A collider during one step.
    struct ColliderStep {
        size: Vec3,
        /// Its place in the list of shapes.
        shape: u32,
        bounce: f32,
        friction: f32,
        lifetime_loss: f32,
        /// 1 if particles stay outside it, and −1 if inside.
        side: f32,
        padding: Vec3,
        /// Where the matrices from the world to its own space are, for both ends of the step.
        poses: u32,
    }
}

wgsl_struct! {
    pub struct CollidersValues {
        /// Of [`ColliderStep`].
        colliders: List,
        padding: Vec2,
    }
}

impl Module for CollidersValues {
    const NAME: &str = "colliders";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Meet];

    fn is_needed_by(nearby: &Nearby) -> bool {
        !nearby.colliders.is_empty()
    }

    fn of(_: &Emitter, _: StepClock) -> Self {
        Self::default()
    }

    fn look_around(&mut self, around: &Surroundings, step: i64, table: &mut Vec4Table) {
        let acting = colliders_on(around)
            .filter_map(|(index, _, collider)| during(around, index, collider, step, table));
        let acting: Vec<_> = acting.collect();
        self.colliders = List {
            first: table.next(),
            count: acting.len() as u32,
        };
        for collider in &acting {
            table.push_struct(collider);
        }
    }

    fn sees_change(around: &Surroundings) -> bool {
        colliders_on(around)
            .any(|(_, instance, collider)| instance.comes_or_moves() || collider.varies())
    }

    fn shared_wgsl() -> String {
        ColliderStep::LAYOUT.wgsl_with_reader("vec4s")
            + &wgsl_constants![COLLIDER_VEC4S = vec4s_in::<ColliderStep>()]
    }
}

fn colliders_on<'a>(
    around: &'a Surroundings,
) -> impl Iterator<Item = (usize, &'a Instance<'a>, &'a Collider)> {
    around.nearby.colliders.iter().filter_map(|&index| {
        let instance = &around.world.instances[index];
        Some((index, instance, instance.node.collider()?))
    })
}

/// `None` if it is not there, or has no volume.
fn during(
    around: &Surroundings,
    index: usize,
    collider: &Collider,
    step: i64,
    table: &mut Vec4Table,
) -> Option<ColliderStep> {
    let instance = &around.world.instances[index];
    let [start, _] = around.ends_of(step);
    if !instance.acts_at(start) {
        return None;
    }
    // Where a host will have put it by the end of this step is not known yet.
    let posed_step = step - i64::from(instance.is_hosted);
    let pose_at = |fraction: f64| {
        around
            .world
            .pose_at(index, around.grid.moment(posed_step, fraction))
    };
    let mut poses = [0.0, 1.0].map(pose_at);
    let position_at = |fraction: f64| pose_at(fraction).translation.into();
    // One that jumps must not bat particles across the scene.
    if jump_between(poses.map(|pose| pose.translation.into()), position_at).is_some() {
        poses[0] = poses[1];
    }
    let inverses = poses.map(|pose| pose.inverse());
    let clock = instance.clock_at(start);
    inverses
        .iter()
        .all(|pose| pose.is_finite())
        .then(|| ColliderStep {
            size: collider.shape.size_at(clock),
            shape: collider.shape.number,
            bounce: collider.bounce.at(clock),
            friction: collider.friction.at(clock),
            lifetime_loss: collider.lifetime_loss.at(clock),
            side: if collider.inside { -1.0 } else { 1.0 },
            padding: Vec3::ZERO,
            poses: table.push_poses(&inverses),
        })
}
