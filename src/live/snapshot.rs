//! One frame of a player, apart from that player.

use std::{fmt, sync::Arc};

use crate::{
    Error, Renderer, Target,
    budget::Budget,
    recipe::Snapshot,
    scene::Scene,
    value::Time,
    world::{Camera, Events},
};

use super::axes::Axes;

/// All that a frame is drawn from, for a render thread. The player can go on meanwhile. It shares
/// the scene and all older events with its player, so it is cheap to take in every frame.
#[derive(Clone)]
pub struct FrameSnapshot {
    pub(super) scene: Arc<Scene>,
    pub(super) events: Events,
    pub(super) time: Time,
    pub(super) budget: Budget,
    pub(super) axes: Axes,
}

impl fmt::Debug for FrameSnapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("FrameSnapshot")
            .field("time", &self.time())
            .field("instances", &self.events.spawns.len())
            .finish_non_exhaustive()
    }
}

impl FrameSnapshot {
    /// Seconds on its player's clock when it was taken.
    pub fn time(&self) -> f64 {
        self.time.seconds()
    }

    /// As [`Player::set_camera`](crate::Player::set_camera), for this frame alone.
    pub fn set_camera(&mut self, camera: Option<Camera>) {
        self.events.camera = camera.map(|camera| self.axes.camera_in_scene(camera));
    }

    /// As [`Player::draw`](crate::Player::draw). Draw one player's snapshots in the order of their taking,
    /// or its particles are replayed.
    pub fn draw(
        &self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target,
    ) -> Result<(), Error> {
        let snapshot = Snapshot {
            scene: &self.scene,
            events: &self.events,
            time: self.time,
            budget: self.budget,
        };
        renderer.draw(encoder, snapshot, target)
    }
}
