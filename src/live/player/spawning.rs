//! The player's methods that start instances.

use super::Player;
use crate::{
    Error, limits,
    live::{
        lookup::find_node,
        param::{ParamHandle, ParamValue},
        pose::Transform,
        spawner::{InstanceHandle, assignments},
    },
    scene::NodeId,
    value::Tracks,
    world::Spawned,
};

impl Player {
    /// Starts a new instance of any node, now, at a place in the world. Give the node
    /// `play_on_start: false` so that it shows only when spawned.
    pub fn spawn(&mut self, node: &str, at: impl Into<Transform>) -> Result<InstanceHandle, Error> {
        self.spawn_with(node, at, &[])
    }

    /// The same with text for any of the scene's parameters, such as `[("count", "2")]`. The first
    /// spawn with a new set of those costs a load of the scene, which [`Self::spawn_values`] does not.
    pub fn spawn_with(
        &mut self,
        node: &str,
        at: impl Into<Transform>,
        values: &[(&str, &str)],
    ) -> Result<InstanceHandle, Error> {
        let placement = at.into().in_scene(self.axes)?;
        let id = self.spawnable(node)?;
        let instances = self.events.spawns.len();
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

    /// The same with values for parameters that can be driven. It loads nothing.
    pub fn spawn_values(
        &mut self,
        node: &str,
        at: impl Into<Transform>,
        values: &[(ParamHandle, ParamValue)],
    ) -> Result<InstanceHandle, Error> {
        let placement = at.into().in_scene(self.axes)?;
        let now = self.time();
        let mut params = Tracks::default();
        for &(param, value) in values {
            params
                .entry(param.0)
                .set_from_the_start(now, self.admit(param, value)?);
        }
        let id = self.spawnable(node)?;
        let scene = self.scene.clone();
        self.claim_memory(&scene, id)?;
        let spawn = Spawned {
            params,
            ..Spawned::new(scene, id, now)
        };
        Ok(self.spawner.add(&mut self.events.spawns, spawn, placement))
    }

    fn spawnable(&self, node: &str) -> Result<NodeId, Error> {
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
        Ok(id)
    }
}
