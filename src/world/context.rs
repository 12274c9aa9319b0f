//! What an instance is made from, beside its node.

use super::{Run, Spawned, instance::Origin};
use crate::{
    scene::Scene,
    value::{SharedSeeds, Time},
};

/// An instant that does not come.
pub const NEVER: f64 = f64::INFINITY;

/// What a node takes over from its parent, its spawn or its cue.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub scene: &'a Scene,
    pub parent: Option<usize>,
    /// Sets copies and spawns apart. It leaves out the parents' names, so moving a node keeps its
    /// look.
    pub salt: u64,
    pub shared_seeds: SharedSeeds,
    pub began: f64,
    pub loop_seconds: Option<f64>,
    /// What is spawned or cued has a beginning of its own, and never joins a loop.
    pub plays_from_start: bool,
    pub run: Option<Run>,
    pub origin: Origin<'a>,
    pub is_transient: bool,
    pub spawn: Option<&'a Spawned>,
}

/// Rounds to the clock's own resolution, so that a frame at that instant sees what begins there.
pub fn nearest_instant(seconds: f64) -> f64 {
    Time::from_seconds(seconds).seconds()
}
