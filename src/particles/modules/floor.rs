//! An emitter's `floor`.

use glam::{Affine3A, Vec2};

use super::module::{Hook, Module, StepClock, Surroundings};
use crate::{
    particles::{
        reach::{FloorExtremes, TravelLimits},
        tables::Tables,
    },
    scene::Emitter,
    value::{StructLayout, wgsl_struct},
};

wgsl_struct! {
    pub struct FloorValues {
        height: f32,
        bounce: f32,
        friction: f32,
        lifetime_loss: f32,
        /// The height and the scale of the `Include` that holds it.
        origin: f32,
        scale: f32,
        padding: Vec2,
    }
}

impl Module for FloorValues {
    const NAME: &str = "floor";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Meet];
    const LOOKS_AROUND: bool = true;

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.floor().is_some()
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        let Some(floor) = emitter.floor() else {
            return Self::default();
        };
        let clock = clock.start;
        Self {
            height: floor.y.at(clock),
            bounce: floor.bounce.at(clock),
            friction: floor.friction.at(clock),
            lifetime_loss: floor.lifetime_loss.at(clock),
            ..Self::default()
        }
    }

    fn look_around(&mut self, around: &Surroundings, step: i64, _: &mut Tables) {
        let pose = file_pose(around, step);
        self.origin = pose.translation.y;
        self.scale = pose.matrix3.y_axis.length();
    }

    fn sees_change(around: &Surroundings) -> bool {
        let include = around.world.include_of(around.index);
        include.is_some_and(|include| around.world.instances[include].moves)
    }

    fn extend_in_world(around: &Surroundings, travel: &mut TravelLimits) {
        let Some(floor) = around.emitter.floor() else {
            return;
        };
        let pose = file_pose(around, around.grid.now);
        let heights =
            pose.translation.y + around.lately.bounds(&floor.y) * pose.matrix3.y_axis.length();
        let bounce = around.lately.largest(&floor.bounce);
        travel.floor = Some(FloorExtremes {
            lowest: heights.x,
            highest: heights.y,
            bounce,
        });
        // A lively bounce adds to the speed without end.
        travel.is_known &= bounce <= 1.0 && !Self::sees_change(around);
    }
}

fn file_pose(around: &Surroundings, step: i64) -> Affine3A {
    match around.world.include_of(around.index) {
        Some(include) => around.world.pose_at(include, around.grid.moment(step, 0.0)),
        None => Affine3A::from_translation(-around.origin()),
    }
}
