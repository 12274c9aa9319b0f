//! Spawned instances, each with its own clock, seed and parameter values.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{clock::PlayClock, edits::Document};
use crate::{
    Error, limits,
    scene::{
        NodeId, Scene,
        path::{Edit, include_prefix},
    },
    value::hash,
    world::{Placement, Spawned},
};

/// Scenes with other parameter values that are kept though no instance uses them.
const SPARE_VARIANTS: usize = 64;
/// Sets spawns' seeds apart from other uses of their numbers.
const SPAWN_SALT: u64 = 4;

/// A spawned instance. It goes stale when the instance is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstanceHandle(pub(crate) u64);

impl InstanceHandle {
    /// Its index among the spawns, while anything of it is left.
    pub(super) fn index_in(self, spawns: &[Spawned], now: f64) -> Result<usize, Error> {
        match spawns.binary_search_by_key(&self.0, |spawn| spawn.serial) {
            Ok(index) if now < spawns[index].end => Ok(index),
            _ => Err(Error::StaleHandle),
        }
    }
}

/// Numbers instances, and notes their ends.
#[derive(Default)]
pub struct Spawner {
    spawns_so_far: u64,
    /// That count when the clock last restarted. Seeds begin again there.
    restarted_at: u64,
    /// Those that came to their end in the last step of the clock.
    pub ended: Vec<InstanceHandle>,
    /// The seconds further back than usual that a slowed instance may read the scene's events.
    pub longest_lag: f64,
}

impl Spawner {
    pub fn restart(&mut self) {
        self.restarted_at = self.spawns_so_far;
    }

    /// Gives a new instance its number and its seed.
    pub fn add(
        &mut self,
        spawns: &mut Vec<Spawned>,
        mut spawn: Spawned,
        placement: Placement,
    ) -> InstanceHandle {
        self.spawns_so_far += 1;
        spawn.serial = self.spawns_so_far;
        spawn.seed = hash::mix(spawn.serial - self.restarted_at, SPAWN_SALT);
        spawn.placement = placement;
        let handle = InstanceHandle(spawn.serial);
        if spawn.end <= spawn.time {
            self.ended.push(handle);
        }
        spawns.push(spawn);
        handle
    }

    /// Drops the instances that no longer matter, even to a seek of `history` seconds backward.
    pub fn free_ended(&mut self, spawns: &mut Vec<Spawned>, clock: &PlayClock, history: f64) {
        let now = clock.seconds();
        let has_just_ended =
            |spawn: &&Spawned| clock.previous.seconds() < spawn.end && spawn.end <= now;
        let ended = spawns.iter().filter(has_just_ended);
        self.ended.clear();
        self.ended
            .extend(ended.map(|spawn| InstanceHandle(spawn.serial)));
        spawns.retain(|spawn| now < spawn.end + spawn.lingers + history);
    }

    /// `remembered` are the seconds of its own for which an instance reads events.
    pub fn note_lag(&mut self, spawns: &[Spawned], now: f64, remembered: f64) {
        let lag = |spawn: &Spawned| now - remembered - spawn.real_time_before(now, remembered);
        let paced = spawns.iter().filter(|spawn| !spawn.pace.is_plain());
        self.longest_lag = paced
            .map(lag)
            .fold(0.0, f64::max)
            .min(limits::PAUSE_SECONDS);
    }
}

/// The scene as it is with other values for its parameters, by their `NAME=VALUE`s.
#[derive(Default)]
pub struct Variants(FxHashMap<Vec<String>, Arc<Scene>>);

impl Variants {
    /// The running scene with these assignments, which is loaded if it is new.
    pub fn get(
        &mut self,
        assignments: Vec<String>,
        running: &Arc<Scene>,
        document: &mut Document,
        instances: usize,
    ) -> Result<Arc<Scene>, Error> {
        if assignments.is_empty() {
            return Ok(running.clone());
        }
        if let Some(known) = self.0.get(&assignments) {
            return Ok(known.clone());
        }
        let mut edits = document.all_edits();
        for assignment in &assignments {
            edits.push(Edit::parse(assignment, "spawn")?);
        }
        let scene = Arc::new(document.loader.load(&edits)?);
        if self.0.len() >= SPARE_VARIANTS + instances {
            self.0.retain(|_, scene| Arc::strong_count(scene) > 1);
        }
        self.0.insert(assignments, scene.clone());
        Ok(scene)
    }

    /// Carries the instances over to a new scene, so that they change under an edit. One whose node
    /// is gone ends.
    pub fn carry_over(
        &mut self,
        spawns: &mut Vec<Spawned>,
        running: &Arc<Scene>,
        document: &mut Document,
    ) {
        let old = self.0.drain();
        let assignments_of: FxHashMap<_, _> = old
            .map(|(values, scene)| (scene.generation, values))
            .collect();
        let instances = spawns.len();
        spawns.retain_mut(|spawn| {
            let assignments = assignments_of.get(&spawn.scene.generation).cloned();
            let Ok(scene) = self.get(
                assignments.unwrap_or_default(),
                running,
                document,
                instances,
            ) else {
                return false;
            };
            let Some(&node) = scene.by_path.get(&*spawn.scene.nodes[spawn.node].path) else {
                return false;
            };
            spawn.node = node;
            spawn.scene = scene;
            spawn.end = spawn.expected_end();
            true
        });
    }
}

/// Each value as `PATH=VALUE`. For an include, or a node within one, a bare name means that file's
/// parameter.
pub fn assignments(scene: &Scene, node: NodeId, values: &[(&str, &str)]) -> Vec<String> {
    let path = &scene.nodes[node].path;
    let prefixes = [&format!("{path}/"), include_prefix(path)];
    let declares = |prefix: &str, name: &str| {
        let params = scene.trees.get(prefix).and_then(|tree| tree.get("params"));
        params.is_some_and(|params| params.get(name).is_some())
    };
    let assignment = |(name, ron): &(&str, &str)| {
        let prefix = prefixes.iter().find(|prefix| declares(prefix, name));
        format!("{}{name}={ron}", prefix.unwrap_or(&""))
    };
    values.iter().map(assignment).collect()
}
