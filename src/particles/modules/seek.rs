//! `seek`.

use glam::Vec3;

use super::module::{Hook, Module, StepClock, Surroundings};
use crate::{
    particles::tables::Tables,
    scene::Emitter,
    value::{StructLayout, wgsl_struct},
    world::Moment,
};

wgsl_struct! {
    pub struct SeekValues {
        /// In the particles' own space, at the two ends of the step.
        goal_at_start: Vec3,
        /// A share of life, as the next is.
        sets_out: f32,
        goal_at_end: Vec3,
        arrives: f32,
        padding: Vec3,
        /// 1 if there is such a node, and else 0.
        is_there: f32,
    }
}

impl Module for SeekValues {
    const NAME: &str = "seek";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Place];
    const LOOKS_AROUND: bool = true;

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.seek.is_some()
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        let Some(seek) = &emitter.seek else {
            return Self::default();
        };
        let [sets_out, arrives] = seek.arrive.xy(clock.start).to_array();
        Self {
            sets_out,
            arrives,
            ..Self::default()
        }
    }

    fn look_around(&mut self, around: &Surroundings, step: i64, _: &mut Tables) {
        let Some(goal) = around.nearby.goal else {
            return;
        };
        if let [Some(start), Some(end)] = around
            .ends_of(step)
            .map(|moment| goal_at(around, goal, moment))
        {
            self.goal_at_start = start;
            self.goal_at_end = end;
            self.is_there = 1.0;
        }
    }

    fn sees_change(around: &Surroundings) -> bool {
        let goal_moves = |goal: usize| around.world.instances[goal].moves;
        around.instance().moves || around.nearby.goal.is_some_and(goal_moves)
    }
}

/// `None` while it is behind the camera.
fn goal_at(around: &Surroundings, goal: usize, moment: Moment) -> Option<Vec3> {
    let world = around.world;
    let own_pose = world.pose_at(around.index, moment);
    let mut position: Vec3 = world.pose_at(goal, moment).translation.into();
    let is_ui = around.instance().is_ui;
    if world.instances[goal].is_ui != is_ui {
        // It is where it is seen, and as far from the camera as the emitter is.
        let pixel = around.view.solid_lens(!is_ui).project(position)?.pixel;
        let lens = around.view.solid_lens(is_ui);
        let own = lens.project(own_pose.translation.into())?;
        position = lens
            .world_from_pixel()
            .transform_point3((pixel / own.shrink).extend(own.depth));
    }
    if around.is_local {
        position = own_pose.inverse().transform_point3(position);
    }
    position.is_finite().then_some(position)
}
