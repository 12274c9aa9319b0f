//! A spawned instance, with all that a host has done to it.

use std::sync::Arc;

use glam::Vec3;

use super::{
    moves::{Moves, Placement},
    pace::Pace,
    tracks::NodeEvents,
};
use crate::{
    scene::{NodeId, Scene},
    value::{Track, Tracks},
};

/// The times of its cues and fades, and those that say so, are on its own clock. Others are on the player's.
#[derive(Clone)]
pub struct Spawned {
    pub serial: u64,
    pub seed: u64,
    /// When it began, on either clock.
    pub time: f64,
    pub scene: Arc<Scene>,
    pub node: NodeId,
    pub placement: Placement,
    pub moves: Moves,
    /// Added to its node's.
    pub order: Track,
    pub pace: Pace,
    pub params: Tracks,
    /// Of its node, and of all within that.
    pub events: NodeEvents,
    /// On its own clock: when it is stopped, and when all that has been triggered in it is over.
    pub stop: f64,
    pub busy_until: f64,
    /// When it is taken away, and when nothing of it is left. These and the two above may be infinite.
    pub removal: f64,
    pub end: f64,
    /// Seconds after its end in which its force fields still matter to other particles.
    pub lingers: f64,
}

impl Spawned {
    /// An instance at the origin.
    pub fn new(scene: Arc<Scene>, node: NodeId, time: f64) -> Self {
        let own = &scene.nodes[node];
        Self {
            serial: 0,
            seed: 0,
            time,
            node,
            placement: Placement::at(Vec3::ZERO),
            moves: Moves::default(),
            order: Track::default(),
            pace: Pace::default(),
            params: Tracks::default(),
            events: NodeEvents::default(),
            stop: f64::INFINITY,
            busy_until: time,
            removal: f64::INFINITY,
            end: time + own.spawned_seconds(),
            lingers: if own.lifespan.has_fields {
                scene.longest_chain
            } else {
                0.0
            },
            scene,
        }
    }

    /// On its own clock: when its node runs out, or what it left at its stop does.
    pub(super) fn own_end(&self) -> f64 {
        let node = &self.scene.nodes[self.node];
        let played = (self.time + node.spawned_seconds()).max(self.busy_until);
        played.min(self.stop + node.lifespan.tail)
    }

    /// So many of its own seconds before `real`.
    pub fn real_time_before(&self, real: f64, seconds: f64) -> f64 {
        self.pace.real_time(self.pace.own_time(real) - seconds)
    }

    /// Where a host has put it last.
    pub fn last_position(&self) -> Vec3 {
        let moved = self.moves.last().map(|last| &last.place);
        moved.unwrap_or(&self.placement).position
    }

    /// A point, and the farthest that it has been from there from `since` until `time`.
    pub fn neighbourhood(&self, since: f64, time: f64) -> (Vec3, f32) {
        let of_moves = self.moves.neighbourhood(since, time);
        of_moves.unwrap_or((self.placement.position, 0.0))
    }

    /// The most that a host has scaled it.
    pub fn largest_scale(&self) -> f32 {
        self.placement
            .scale
            .abs()
            .max_element()
            .max(self.moves.largest_scale())
    }

    pub fn expected_end(&self) -> f64 {
        self.pace.real_time(self.own_end()).min(self.removal)
    }
}
