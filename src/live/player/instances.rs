//! The player's methods for spawned instances.

use super::Player;
use crate::{
    Error, limits,
    live::{
        lookup::find_node,
        moves::{self, Pose, Travel},
        spawner::{InstanceHandle, assignments},
    },
    world::Spawned,
};

impl Player {
    /// Starts a new instance of any node, now, at a place in the world. Give the node
    /// `play_on_start: false` so that it shows only when spawned.
    pub fn spawn(&mut self, node: &str, at: impl Into<Pose>) -> Result<InstanceHandle, Error> {
        self.spawn_with(node, at, &[])
    }

    /// The same with values for the scene's parameters, such as `[("heat", "2")]`. The first
    /// spawn with a new set of values costs a load of the scene; later ones do not.
    pub fn spawn_with(
        &mut self,
        node: &str,
        at: impl Into<Pose>,
        values: &[(&str, &str)],
    ) -> Result<InstanceHandle, Error> {
        let placement = at.into().checked()?;
        let id = find_node(&self.scene, node)?;
        if !self.scene.nodes[id].common.enabled {
            return Err(Error::Invalid(format!(
                "`{node}` is disabled; to keep it for spawning, write `play_on_start: false` instead"
            )));
        }
        let instances = self.events.spawns.len();
        if instances >= limits::INSTANCES {
            return Err(Error::Invalid(format!(
                "there are already {} instances, which is the limit",
                limits::INSTANCES
            )));
        }
        let assignments = assignments(&self.scene, id, values);
        let variant = self
            .variants
            .get(assignments, &self.scene, &mut self.document, instances)?;
        let Some(&id) = variant.by_path.get(&*self.scene.nodes[id].path) else {
            return Err(Error::Invalid(format!(
                "with these values there is no `{node}`"
            )));
        };
        self.claim_memory(&variant, id)?;
        let spawn = Spawned::new(variant, id, self.time());
        Ok(self.spawner.add(&mut self.events.spawns, spawn, placement))
    }

    /// Whether anything of the instance is left.
    pub fn is_alive(&self, instance: InstanceHandle) -> bool {
        instance.index_in(&self.events.spawns, self.time()).is_ok()
    }

    /// The instances that came to their end during the last [`Self::advance`].
    pub fn ended(&self) -> &[InstanceHandle] {
        &self.spawner.ended
    }

    /// Moves an instance, gliding as [`Self::move_node`] does.
    pub fn move_instance(
        &mut self,
        instance: InstanceHandle,
        to: impl Into<Pose>,
    ) -> Result<(), Error> {
        self.place_instance(instance, to.into(), Travel::Glide)
    }

    /// Moves an instance at once, leaving no streak.
    pub fn teleport_instance(
        &mut self,
        instance: InstanceHandle,
        to: impl Into<Pose>,
    ) -> Result<(), Error> {
        self.place_instance(instance, to.into(), Travel::Jump)
    }

    /// Stops an instance: its shapes and regions go, and its particles finish their lives. One that
    /// loops ends only so.
    pub fn stop_instance(&mut self, instance: InstanceHandle) -> Result<(), Error> {
        let now = self.time();
        let index = instance.index_in(&self.events.spawns, now)?;
        let spawn = &mut self.events.spawns[index];
        spawn.stop = spawn.stop.min(now);
        // So that the next step of the clock reports its end.
        spawn.end = spawn.expected_end().max(now.next_up());
        Ok(())
    }

    fn place_instance(
        &mut self,
        instance: InstanceHandle,
        to: Pose,
        travel: Travel,
    ) -> Result<(), Error> {
        let index = instance.index_in(&self.events.spawns, self.time())?;
        let to = to.checked()?;
        let spawn = &self.events.spawns[index];
        let horizon = self.horizon(&spawn.scene.nodes[spawn.node]);
        let Spawned {
            track, placement, ..
        } = &mut self.events.spawns[index];
        moves::record(&mut track.moves, &self.clock, Some(*placement), to, travel);
        track.forget_before(horizon);
        Ok(())
    }
}
