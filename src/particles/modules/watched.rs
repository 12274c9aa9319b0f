//! A node, as a module sees it during one step.

use glam::Affine3A;

use super::module::Surroundings;
use crate::{
    scene::{Facing, NodeKind},
    value::{Clock, hash},
    world::{Instance, Moment, QuadStrip, QuadStripOptions, jump_between, shape_strips},
};

pub struct Watched<'a> {
    around: &'a Surroundings<'a>,
    index: usize,
    pub instance: &'a Instance<'a>,
    step: i64,
}

impl<'a> Watched<'a> {
    pub fn new(around: &'a Surroundings, index: usize, step: i64) -> Self {
        Self {
            around,
            index,
            instance: &around.world.instances[index],
            step,
        }
    }

    pub fn clock(&self) -> Clock<'a> {
        self.instance
            .clock_at(self.around.grid.moment(self.step, 0.0))
    }

    fn moment(&self, fraction: f64) -> Moment {
        self.around.grid.settled_moment(self.step, fraction)
    }

    /// At the two ends of the step. One that jumps does not sweep across the scene.
    pub fn poses(&self) -> [Affine3A; 2] {
        let pose_at = |fraction: f64| self.around.world.pose_at(self.index, self.moment(fraction));
        let [start, end] = [0.0, 1.0].map(pose_at);
        let position_at = |fraction: f64| pose_at(fraction).translation.into();
        match jump_between(
            [start.translation.into(), end.translation.into()],
            position_at,
        ) {
            Some(_) => [end; 2],
            None => [start, end],
        }
    }

    /// The same for its figure.
    pub fn figure_poses(&self) -> [Affine3A; 2] {
        let node = self.instance.node;
        if matches!(node.kind, NodeKind::Trail(..)) {
            return [Affine3A::IDENTITY; 2];
        }
        let poses = self.poses();
        let clocks = self
            .around
            .ends_of(self.step)
            .map(|moment| self.instance.clock_at(moment));
        [0, 1].map(|end| poses[end] * node.own_from_figure(clocks[end]))
    }

    /// For a figure that is not fixed.
    pub fn quad_strips(&self, is_flat: bool) -> Vec<QuadStrip> {
        let lens = self.around.view.solid_lens(self.instance.is_ui);
        let options = QuadStripOptions {
            is_flat,
            has_depth: lens.is_perspective && self.instance.node.facing == Facing::Camera,
        };
        shape_strips(self.around.world, self.index, self.moment(0.0), options)
    }

    /// The same for all the steps in which those are.
    pub fn quad_strips_key(&self) -> u64 {
        let varies = self.instance.node.figure_varies();
        hash::key((self.index, varies.then(|| self.moment(0.0).real.to_bits())))
    }
}
