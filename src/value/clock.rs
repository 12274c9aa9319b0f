//! A node's own time and randomness.

use super::{Driving, hash};

/// What an animation is a function of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock<'a> {
    /// Seconds since the node began.
    pub time: f64,
    /// The seed of this copy of the node.
    pub seed: u64,
    pub shared_seeds: SharedSeeds,
    /// The length of a seamless scene.
    pub loop_seconds: Option<f64>,
    pub individual: Individual,
    pub driving: Driving<'a>,
}

/// The particle that a clock stands for. By default it is newly born, with each `Vary` at its `min`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Individual {
    pub life: f32,
    /// The salts of those `Vary`s that are at their `max`.
    pub raised: [u32; 2],
}

/// What seeds the randomness in a parameter, which must be the same in every node that uses it.
#[derive(Clone, Copy, Debug, Default)]
pub struct SharedSeeds {
    /// Of the scene, or of a spawned instance.
    pub scene: u64,
    /// Of this copy of the nearest `Include`.
    pub part: u64,
}

impl SharedSeeds {
    pub fn of_scene(seed: u64) -> Self {
        Self {
            scene: seed,
            part: seed,
        }
    }
}

/// Whose seed a random value follows.
#[derive(Clone, Copy, Debug)]
pub enum SeedOwner {
    Node,
    Part,
    Scene,
}

/// Sets a random value apart from all others.
#[derive(Clone, Copy, Debug)]
pub struct Salt {
    pub owner: SeedOwner,
    pub value: u64,
}

impl Salt {
    pub(super) fn seed(self, clock: Clock) -> u64 {
        let of_owner = match self.owner {
            SeedOwner::Node => clock.seed,
            SeedOwner::Part => clock.shared_seeds.part,
            SeedOwner::Scene => clock.shared_seeds.scene,
        };
        hash::mix(of_owner, self.value)
    }
}

impl Clock<'_> {
    pub fn at(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// The time, within one turn if the scene is seamless.
    pub fn wrapped(self) -> f64 {
        self.loop_seconds
            .map_or(self.time, |length| self.time.rem_euclid(length))
    }
}
