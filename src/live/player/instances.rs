//! The player's methods that act on a spawned instance.

use glam::Vec4;

use super::{Player, playback::check_fade};
use crate::{
    Error, limits,
    live::{
        lookup::{Addressee, find_within},
        moves::{self, Travel},
        pose::Transform,
        spawner::InstanceHandle,
    },
    world::{Cue, EventTrack, Fade, Spawned, TimedCue},
};

impl Player {
    /// Whether anything of the instance is left.
    pub fn is_alive(&self, instance: InstanceHandle) -> bool {
        self.index_of(instance).is_ok()
    }

    /// The instances that came to their end during the last [`Self::advance`].
    pub fn ended(&self) -> &[InstanceHandle] {
        &self.spawner.ended
    }

    /// Moves an instance, gliding as [`Self::move_node`] does.
    pub fn move_instance(
        &mut self,
        instance: InstanceHandle,
        to: impl Into<Transform>,
    ) -> Result<(), Error> {
        self.place_instance(instance, to.into(), Travel::Glide)
    }

    /// Moves an instance at once, leaving no streak.
    pub fn teleport_instance(
        &mut self,
        instance: InstanceHandle,
        to: impl Into<Transform>,
    ) -> Result<(), Error> {
        self.place_instance(instance, to.into(), Travel::Jump)
    }

    /// Stops an instance: its shapes and regions go, and its particles and trails run out. One that
    /// loops ends only so.
    pub fn stop_instance(&mut self, instance: InstanceHandle) -> Result<(), Error> {
        let now = self.time();
        let (spawn, _) = self.instance_mut(instance)?;
        spawn.stop = spawn.stop.min(spawn.pace.own_time(now));
        // So that the next step of the clock reports its end.
        spawn.end = spawn.expected_end().max(now.next_up());
        Ok(())
    }

    /// Takes an instance away at once, with its particles. It is not among those that have [ended](Self::ended).
    pub fn remove_instance(&mut self, instance: InstanceHandle) -> Result<(), Error> {
        self.stop_instance(instance)?;
        let now = self.time();
        let (spawn, _) = self.instance_mut(instance)?;
        spawn.removal = now;
        spawn.end = now;
        Ok(())
    }

    /// Does what [`Self::trigger`] does, to one instance's node or effect of that name. An empty name means
    /// the whole instance, which then lasts until that is over too.
    pub fn trigger_instance(&mut self, instance: InstanceHandle, name: &str) -> Result<(), Error> {
        let now = self.time();
        let (spawn, _) = self.instance_mut(instance)?;
        let scene = spawn.scene.clone();
        let time = spawn.pace.own_time(now);
        if spawn.stop <= time {
            return Err(Error::Invalid(
                "an instance that has been stopped cannot be triggered".into(),
            ));
        }
        let found = find_within(&scene, spawn.node, name)?;
        let node = &scene.nodes[found.node];
        if !node.common.enabled
            || found
                .effect
                .is_some_and(|index| !node.effects()[index].life.enabled)
        {
            return Err(Error::Invalid(format!(
                "`{name}` is disabled, so it cannot be triggered"
            )));
        }
        if found.effect.is_none() {
            self.claim_memory(&scene, found.node)?;
        }
        // An effect shows only on its node, so it keeps no instance alive.
        let lasts = match found.effect {
            Some(_) => 0.0,
            None if node.gone_at().is_finite() => node.spawned_seconds(),
            None => node.last_copy_delay() + node.lifespan.memory(),
        };
        self.cues_so_far += 1;
        let cue = TimedCue {
            time,
            cue: Cue::Trigger(None),
            serial: self.cues_so_far,
        };
        for addressee in found.triggered(&scene) {
            self.track_in_instance(instance, addressee)?.add_cue(cue);
        }
        let (spawn, _) = self.instance_mut(instance)?;
        spawn.busy_until = spawn.busy_until.max(time + lasts);
        spawn.end = spawn.expected_end();
        Ok(())
    }

    /// Does what [`Self::fade`] does, to one instance's node or effect of that name. An empty name means
    /// the whole instance.
    pub fn fade_instance(
        &mut self,
        instance: InstanceHandle,
        name: &str,
        to: f32,
        seconds: f64,
    ) -> Result<(), Error> {
        check_fade(to, seconds)?;
        let spawn = &self.events.spawns[self.index_of(instance)?];
        let time = spawn.pace.own_time(self.time());
        let found = find_within(&spawn.scene, spawn.node, name)?;
        self.track_in_instance(instance, found)?
            .add_fade(Fade { time, to, seconds });
        Ok(())
    }

    /// Adds this to the `order` of an instance's node, from now on.
    pub fn set_instance_order(
        &mut self,
        instance: InstanceHandle,
        order: f32,
    ) -> Result<(), Error> {
        if !order.is_finite() {
            return Err(Error::Invalid(format!(
                "an order must be finite, but is {order}"
            )));
        }
        let time = self.driving_time();
        let (spawn, horizon) = self.instance_mut(instance)?;
        spawn.order.set(time, Vec4::splat(order));
        spawn.order.forget_before(horizon);
        Ok(())
    }

    /// Makes an instance's own clock run so many times as fast from now on. 0 pauses it.
    pub fn set_instance_speed(
        &mut self,
        instance: InstanceHandle,
        speed: f64,
    ) -> Result<(), Error> {
        let most = limits::INSTANCE_SPEED;
        if !(0.0..=most).contains(&speed) {
            return Err(Error::Invalid(format!(
                "a speed must be from 0 to {most}, but is {speed}"
            )));
        }
        let now = self.time();
        let (spawn, horizon) = self.instance_mut(instance)?;
        spawn.pace.set(now, speed);
        spawn.pace.forget_before(horizon);
        spawn.end = spawn.expected_end().max(now.next_up());
        Ok(())
    }

    fn place_instance(
        &mut self,
        instance: InstanceHandle,
        to: Transform,
        travel: Travel,
    ) -> Result<(), Error> {
        let to = to.in_scene(self.axes)?;
        let clock = self.clock;
        let (spawn, horizon) = self.instance_mut(instance)?;
        moves::record(&mut spawn.moves, &clock, Some(spawn.placement), to, travel);
        spawn.moves.forget_before(horizon);
        Ok(())
    }

    pub(super) fn index_of(&self, instance: InstanceHandle) -> Result<usize, Error> {
        instance.index_in(&self.events.spawns, self.time())
    }

    /// With the time before which nothing that happened to it can still show.
    pub(super) fn instance_mut(
        &mut self,
        instance: InstanceHandle,
    ) -> Result<(&mut Spawned, f64), Error> {
        let index = self.index_of(instance)?;
        let spawn = &self.events.spawns[index];
        let remembered = self.remembered_seconds(spawn.scene.nodes[spawn.node].lifespan.memory());
        let horizon = spawn.real_time_before(self.time() - self.history, remembered);
        // One that stays paused must not gather events without end.
        let horizon = horizon.max(self.horizon(remembered) - limits::PAUSE_SECONDS);
        Ok((&mut self.events.spawns[index], horizon))
    }

    /// Without the events that no longer matter.
    fn track_in_instance(
        &mut self,
        instance: InstanceHandle,
        of: Addressee,
    ) -> Result<&mut EventTrack, Error> {
        let (spawn, horizon) = self.instance_mut(instance)?;
        let track = of.track_in(&spawn.scene, &mut spawn.events);
        track.forget_before(spawn.pace.own_time(horizon));
        Ok(track)
    }
}
