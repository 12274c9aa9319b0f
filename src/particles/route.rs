//! Where a moving emitter has been at each step. What is past does not change, so a frame works out
//! only its newest steps.

use std::{collections::VecDeque, sync::Arc};

use glam::Affine3A;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::grid::Grid;
use crate::{
    value::hash,
    world::{World, jump_between},
};

/// A stretch of one step over which the emitter moves in a straight line.
pub struct PathSegment {
    pub fractions: [f64; 2],
    pub poses: [Affine3A; 2],
}

/// The way that the emitter takes in one step.
#[derive(Clone)]
pub struct StepPath {
    first: Arc<PathSegment>,
    /// After a teleport, or along a bend.
    others: Vec<Arc<PathSegment>>,
}

impl StepPath {
    pub fn segments(self) -> impl Iterator<Item = Arc<PathSegment>> {
        [self.first].into_iter().chain(self.others)
    }
}

#[derive(Default)]
pub struct Route {
    signature: u64,
    /// Steps are counted from the start of the run, through all the turns of a loop.
    now: i64,
    /// The most steps that it may remember.
    room: usize,
    /// Nothing contends for it. A `RefCell` would keep a renderer from being `Sync`.
    known: Mutex<KnownSteps>,
}

#[derive(Default)]
struct KnownSteps {
    /// By their numbers, in order. A step in which nothing was born may be missing.
    steps: VecDeque<(i64, StepPath)>,
    /// The oldest step that this frame has asked for.
    oldest: Option<i64>,
}

/// The steps that all routes together remember, at about 200 bytes each. Those beyond are worked
/// out in every frame.
pub const REMEMBERED_STEPS: usize = 1 << 19;

/// By the instances' storage keys, each with the number of the frame that last used it.
pub type Routes = FxHashMap<u64, (u64, Route)>;

impl Route {
    /// Starts a frame, keeping only what still holds.
    pub fn resumed(mut self, world: &World, index: usize, grid: &Grid, room: usize) -> Self {
        let instance = &world.instances[index];
        let now = grid.since_the_start(grid.now);
        let times = [instance.began, instance.run.map_or(0.0, |run| run.from)].map(f64::to_bits);
        let view_size = world.view_size.to_array().map(f32::to_bits);
        let loop_length = grid.loop_seconds.map(f64::to_bits);
        let placement = instance.node.fingerprints.placement;
        let signature = hash::key((
            placement,
            loop_length,
            world.events.revision,
            times,
            view_size,
        ));
        let known = self.known.get_mut();
        let is_valid = signature == self.signature && now >= self.now;
        let oldest = known.oldest.take().filter(|_| is_valid).unwrap_or(i64::MAX);
        let unwanted = known.steps.partition_point(|(number, _)| *number < oldest);
        known.steps.drain(..unwanted);
        Self {
            signature,
            now,
            room,
            ..self
        }
    }

    fn known(&self) -> MutexGuard<'_, KnownSteps> {
        self.known.lock()
    }

    pub fn remembered_steps(&self) -> usize {
        self.known().steps.len()
    }

    pub fn path_in(&self, world: &World, index: usize, grid: &Grid, step: i64) -> StepPath {
        let known = &mut *self.known();
        let number = grid.since_the_start(step);
        known.oldest = known.oldest.or(Some(number));
        if let Some(found) = known.find(number) {
            return found.clone();
        }
        let found = follow(world, index, grid, step);
        let is_newest = known.steps.back().is_none_or(|(last, _)| *last < number);
        // A host's next move may still reach back to the start of the frame's own step.
        if step < grid.now - 1 && is_newest && known.steps.len() < self.room {
            known.steps.push_back((number, found.clone()));
        }
        found
    }
}

impl KnownSteps {
    fn find(&self, number: i64) -> Option<&StepPath> {
        // Most emitters bear something in every step, so that none is missing.
        let without_gaps = usize::try_from(number - self.steps.front()?.0).ok()?;
        let place = match self.steps.get(without_gaps) {
            Some((found, _)) if *found == number => without_gaps,
            _ => self
                .steps
                .binary_search_by_key(&number, |(number, _)| *number)
                .ok()?,
        };
        Some(&self.steps[place].1)
    }
}

fn follow(world: &World, index: usize, grid: &Grid, step: i64) -> StepPath {
    let pose = |fraction: f64| world.pose_at(index, grid.moment(step, fraction));
    // A host's next move is not known yet, so the frame's own step ends at the frame.
    let end = if world.instances[index].is_hosted && step == grid.now {
        grid.fraction
    } else {
        1.0
    };
    let poses = [pose(0.0), pose(end)];
    let segment = |fractions, poses| Arc::new(PathSegment { fractions, poses });
    let position_at = |share: f64| pose(share * end).translation.into();
    let Some(shares) = jump_between(poses.map(|pose| pose.translation.into()), position_at) else {
        let mut others = Vec::new();
        straighten(
            PathSegment {
                fractions: [0.0, end],
                poses,
            },
            MOST_HALVINGS,
            &pose,
            &mut others,
        );
        let first = others.remove(0);
        others.shrink_to_fit();
        return StepPath { first, others };
    };
    let [left, arrived] = shares.map(|share| share * end);
    StepPath {
        first: segment([0.0, left], [poses[0], pose(left)]),
        others: vec![segment([left, end], [pose(arrived), poses[1]])],
    }
}

/// A step is cut into at most eight straight segments.
const MOST_HALVINGS: u32 = 3;

/// Halves a segment until its middle is near enough to the emitter's true way.
fn straighten(
    whole: PathSegment,
    halvings: u32,
    pose: &impl Fn(f64) -> Affine3A,
    found: &mut Vec<Arc<PathSegment>>,
) {
    let [start, end] = whole.fractions;
    let middle = start.midpoint(end);
    let bend = (halvings > 0).then(|| pose(middle));
    let Some(there) = bend.filter(|there| strays(&whole.poses, there)) else {
        return found.push(Arc::new(whole));
    };
    let halves = [
        PathSegment {
            fractions: [start, middle],
            poses: [whole.poses[0], there],
        },
        PathSegment {
            fractions: [middle, end],
            poses: [there, whole.poses[1]],
        },
    ];
    for half in halves {
        straighten(half, halvings - 1, pose, found);
    }
}

fn strays([start, end]: &[Affine3A; 2], middle: &Affine3A) -> bool {
    /// Both stand for a turn of about 10°: the first as a share of the way, the second of an axis.
    const MOST_BEND: f32 = 0.022;
    const MOST_SHRINKING: f32 = 0.004;
    /// In world units. A slow emitter that turns back must not count as bent.
    const UNSEEN: f32 = 0.1;
    let way = start.translation.distance(end.translation);
    let bend = start
        .translation
        .midpoint(end.translation)
        .distance(middle.translation);
    let turns = (0..3).any(|axis| {
        let own = middle.matrix3.col(axis);
        let mixed = start.matrix3.col(axis).midpoint(end.matrix3.col(axis));
        mixed.distance(own) > MOST_SHRINKING * own.length()
    });
    turns || bend > (MOST_BEND * way).max(UNSEEN)
}
