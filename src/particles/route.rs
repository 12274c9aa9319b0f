//! The way that a moving emitter takes in a step.

use glam::Affine3A;
use smallvec::{SmallVec, smallvec};

use super::grid::Grid;
use crate::world::{World, jump_between};

/// A stretch of one step over which the emitter moves in a straight line.
pub struct PathSegment {
    pub fractions: [f64; 2],
    pub poses: [Affine3A; 2],
}

/// One segment, or more after a teleport or along a bend.
pub type StepPath = SmallVec<[PathSegment; 1]>;

pub fn follow(world: &World, index: usize, grid: &Grid, step: i64) -> StepPath {
    let pose = |fraction: f64| world.pose_at(index, grid.moment(step, fraction));
    // A host's next move is not known yet, so the frame's own step ends at the frame.
    let end = if world.instances[index].is_hosted && step == grid.now {
        grid.fraction
    } else {
        1.0
    };
    let poses = [pose(0.0), pose(end)];
    let segment = |fractions, poses| PathSegment { fractions, poses };
    let position_at = |share: f64| pose(share * end).translation.into();
    let Some(shares) = jump_between(poses.map(|pose| pose.translation.into()), position_at) else {
        let mut path = StepPath::new();
        straighten(segment([0.0, end], poses), MOST_HALVINGS, &pose, &mut path);
        return path;
    };
    let [left, arrived] = shares.map(|share| share * end);
    smallvec![
        segment([0.0, left], [poses[0], pose(left)]),
        segment([left, end], [pose(arrived), poses[1]]),
    ]
}

/// A step is cut into at most eight straight segments.
const MOST_HALVINGS: u32 = 3;

/// Halves a segment until its middle is near enough to the emitter's true way.
fn straighten(
    whole: PathSegment,
    halvings: u32,
    pose: &impl Fn(f64) -> Affine3A,
    found: &mut StepPath,
) {
    let [start, end] = whole.fractions;
    let middle = start.midpoint(end);
    let bend = (halvings > 0).then(|| pose(middle));
    let Some(there) = bend.filter(|there| strays(&whole.poses, there)) else {
        return found.push(whole);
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
