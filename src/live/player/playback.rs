//! The player's methods for live events on nodes and effects: play, stop, reset, trigger, fade and
//! move.

use super::Player;
use crate::{
    Error, limits,
    live::{
        lookup::{Addressee, find, find_node},
        moves::{self, Travel},
        pose::{Pose, Transform},
        room::Room,
    },
    world::{Cue, EventTrack, Fade, TimedCue},
};

impl Player {
    /// Starts a node that waits, has been stopped or is over. One that is playing goes on.
    pub fn play(&mut self, path: &str) -> Result<(), Error> {
        self.cue(find(&self.scene, path)?, Cue::Play)
    }

    /// Stops a node or an effect. Living particles finish their lives.
    pub fn stop(&mut self, path: &str) -> Result<(), Error> {
        self.cue(find(&self.scene, path)?, Cue::Stop)
    }

    /// Makes an emitter's living particles vanish. If it is playing, it goes on emitting.
    pub fn reset(&mut self, path: &str) -> Result<(), Error> {
        self.cue(find(&self.scene, path)?, Cue::Reset)
    }

    /// Plays one more cycle of a node over what is living, or begins an effect anew; at a point in
    /// the world, if one is given.
    pub fn trigger(&mut self, path: &str, at: Option<[f32; 3]>) -> Result<(), Error> {
        let place = at
            .map(|at| Transform::from(at).in_scene(self.axes))
            .transpose()?;
        let cue = Cue::Trigger(place.map(|place| place.position));
        let all = find(&self.scene, path)?.triggered(&self.scene);
        all.into_iter().try_for_each(|to| self.cue(to, cue))
    }

    /// Fades an effect's intensity, a drawn node's opacity, a region's weight or a field's strength
    /// to `to`, from 0 to 1.
    pub fn fade(&mut self, path: &str, to: f32, seconds: f64) -> Result<(), Error> {
        check_fade(to, seconds)?;
        let path = path
            .trim_end_matches(".intensity")
            .trim_end_matches(".opacity");
        let addressee = find(&self.scene, path)?;
        let time = self.time();
        self.track(addressee).add_fade(Fade { time, to, seconds });
        Ok(())
    }

    /// Moves a node within its parent. It glides there over the last [`Self::advance`], so that
    /// particles are born all along its way. This is cheap enough for every frame.
    pub fn move_node(&mut self, path: &str, to: impl Into<Pose>) -> Result<(), Error> {
        self.place_node(path, to.into(), Travel::Glide)
    }

    /// Moves a node at once, leaving no streak.
    pub fn teleport_node(&mut self, path: &str, to: impl Into<Pose>) -> Result<(), Error> {
        self.place_node(path, to.into(), Travel::Jump)
    }

    fn place_node(&mut self, path: &str, to: Pose, travel: Travel) -> Result<(), Error> {
        let to = Transform::from(to).in_scene(self.axes)?;
        let node = find_node(&self.scene, path)?;
        let clock = self.clock;
        let track = self.track(Addressee { node, effect: None });
        moves::record(&mut track.moves, &clock, None, to, travel);
        Ok(())
    }

    fn cue(&mut self, to: Addressee, cue: Cue) -> Result<(), Error> {
        let node = &self.scene.nodes[to.node];
        if to.effect.is_none() && Room(self.snapshot()).would_add_a_run(node, cue) {
            self.claim_memory(&self.scene.clone(), to.node)?;
        }
        self.cues_so_far += 1;
        let timed = TimedCue {
            time: self.time(),
            cue,
            serial: self.cues_so_far,
        };
        self.track(to).add_cue(timed);
        Ok(())
    }

    /// Its events, without those that no longer matter.
    fn track(&mut self, of: Addressee) -> &mut EventTrack {
        let node = &self.scene.nodes[of.node];
        let horizon = self.horizon(node.lifespan.memory()) - self.spawner.longest_lag;
        let track = of.track_in(&self.scene, &mut self.events.of_scene);
        track.forget_before(horizon);
        track
    }
}

pub(super) fn check_fade(to: f32, seconds: f64) -> Result<(), Error> {
    if !(0.0..=1.0).contains(&to) || !(0.0..=limits::SECONDS).contains(&seconds) {
        return Err(Error::Invalid(format!(
            "a fade goes to a value from 0 to 1 in no less than 0 seconds, not to {to} in {seconds}"
        )));
    }
    Ok(())
}
