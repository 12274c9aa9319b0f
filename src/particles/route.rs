//! Where a moving emitter has been at each step. What is past does not change, so a frame works out only its newest steps.

use std::{cell::RefCell, collections::VecDeque, sync::Arc};

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::births::Grid;
use crate::{
    value::hash,
    world::{World, jump_between},
};

/// A stretch of one step over which the emitter moves in a straight line.
pub struct Piece {
    pub fractions: [f64; 2],
    pub poses: [Affine3A; 2],
}

/// A step's stretch, and the one after a teleport.
type Stretches = (Arc<Piece>, Option<Arc<Piece>>);

#[derive(Default)]
pub struct Route {
    signature: u64,
    /// Steps are counted from the start of the run, through all the turns of a loop.
    now: i64,
    known: RefCell<Known>,
}

#[derive(Default)]
struct Known {
    first: i64,
    steps: VecDeque<Stretches>,
    /// The oldest step that this frame has asked for.
    oldest: Option<i64>,
}

/// By the instances' seeds.
pub type Routes = FxHashMap<u64, Route>;

impl Route {
    /// Starts a frame, keeping only what still holds.
    pub fn resumed(mut self, world: &World, index: usize, grid: &Grid) -> Self {
        let (instance, now) = (&world.instances[index], grid.now + grid.turned);
        let times = [instance.began, instance.run.map_or(0.0, |run| run.from)].map(f64::to_bits);
        let scenes = [world.scene.generation, instance.scene.generation, world.events.revision];
        let (signature, known) = (hash::key((scenes, times, world.view_size.to_array().map(f32::to_bits))), self.known.get_mut());
        let is_valid = signature == self.signature && now >= self.now;
        let unwanted =
            known.oldest.take().filter(|_| is_valid).map_or(i64::MAX, |oldest| oldest - known.first).clamp(0, known.steps.len() as i64);
        known.steps.drain(..unwanted as usize);
        known.first += unwanted;
        Self { signature, now, ..self }
    }

    pub fn stretches(&self, world: &World, index: usize, grid: &Grid, step: i64) -> Stretches {
        let (known, number) = (&mut *self.known.borrow_mut(), step + grid.turned);
        known.oldest = known.oldest.or(Some(number));
        if let Some(found) = usize::try_from(number - known.first).ok().and_then(|place| known.steps.get(place)) {
            return found.clone();
        }
        let found = follow(world, index, grid, step);
        if number != known.first + known.steps.len() as i64 && step < grid.now - 1 {
            known.steps.clear();
            known.first = number;
        }
        // A host's next move may still reach back to the start of the frame's own step.
        known.steps.extend((step < grid.now - 1).then(|| found.clone()));
        found
    }
}

fn follow(world: &World, index: usize, grid: &Grid, step: i64) -> Stretches {
    let pose = |fraction: f64| world.pose_at(index, grid.moment(step, fraction));
    // A host's next move is not known yet, so the frame's own step ends at the frame.
    let end = if world.instances[index].is_hosted && step == grid.now { grid.fraction } else { 1.0 };
    let poses = [pose(0.0), pose(end)];
    match jump_between(poses.map(|pose| pose.translation.into()), |share| pose(share * end).translation.into()) {
        None => (Piece { fractions: [0.0, end], poses }.into(), None),
        Some(shares) => {
            let [left, arrived] = shares.map(|share| share * end);
            let after = Piece { fractions: [left, end], poses: [pose(arrived), poses[1]] };
            (Piece { fractions: [0.0, left], poses: [poses[0], pose(left)] }.into(), Some(after.into()))
        }
    }
}
