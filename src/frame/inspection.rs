//! What is live at an instant, as `fxrun inspect` prints it.

use indexmap::IndexMap;
use serde::Serialize;

use crate::{
    post::{Running, Stacks},
    scene::{Curve, Layer},
    world::World,
};

/// What is live at one instant.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// Seconds on the clock.
    pub time: f64,
    /// The display transform and its ledger.
    pub display: DisplayState,
    /// Every enabled region.
    pub regions: Vec<RegionState>,
    /// The regions' running effects, in the order they run.
    pub stack: Vec<EffectState>,
    /// The running effects of drawn nodes and groups, with those that regions aim at them.
    pub node_effects: Vec<EffectState>,
    /// Everything sent to the GPU. Only a renderer fills this in.
    pub passes: Vec<PassState>,
    /// Every enabled emitter, its copies and instances counted together. Only a renderer counts the
    /// living.
    pub emitters: Vec<EmitterState>,
    /// Spawned instances that are not over.
    pub instances: usize,
}

/// The display transform in force.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DisplayState {
    /// The tone curve.
    pub curve: Curve,
    /// The exposure; from a renderer, as metered if the scene has `auto_exposure`.
    pub exposure: f32,
    /// The region that owns the display, or `None` while the ledger is empty.
    pub owner: Option<String>,
    /// The regions that claim it, oldest first.
    pub ledger: Vec<String>,
}

/// A live region.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RegionState {
    /// Its path.
    pub name: String,
    /// From 0 to 1. It is 1 for a region with a weight for each pixel.
    pub weight: f32,
}

/// A running effect.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EffectState {
    /// Its name in paths.
    pub name: String,
    /// The region that holds it, if one does.
    pub region: Option<String>,
    /// The node that it runs on, if not the whole picture.
    pub node: Option<String>,
    /// The stack that it runs in, if it is on the whole picture.
    pub layer: Option<Layer>,
    /// Its own and its region's, summed.
    pub priority: f64,
    /// With its fades.
    pub intensity: f32,
    /// Its region's weight.
    pub weight: f32,
}

/// One render or compute pass.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PassState {
    /// What it does; fused effects are joined by `+`.
    pub label: String,
    /// Its pixels, or its threads by 1.
    pub size: [u32; 2],
    /// Its time on the GPU, where the device has timestamp queries.
    pub gpu_ms: Option<f64>,
}

/// An emitter's particles.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EmitterState {
    /// Its path.
    pub name: String,
    /// How many are alive.
    pub alive: u64,
    /// How many can be.
    pub capacity: u64,
    /// How many more would be, but for its `max_particles`. With a range of lifetimes, this counts some
    /// that would have died by now.
    pub replaced: u64,
    /// The pixels outside which it draws nothing: left, top, right and bottom. That is the whole view
    /// where its motion has no known limit. Only a renderer finds this, and only while it has births.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[f32; 4]>,
    /// The living, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub particles: Option<Vec<ParticleState>>,
}

/// A living particle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ParticleState {
    /// In the world.
    pub position: [f32; 3],
    /// Its width and height in world units, without any stretch.
    pub size: [f32; 2],
    /// In the blending space, with straight alpha.
    pub color: [f32; 4],
    /// Seconds since its birth.
    pub age: f32,
}

impl Inspection {
    pub(crate) fn new(world: &World, stacks: &Stacks) -> Self {
        let name = |index: usize| world.instances[index].node.path.to_string();
        let state = |running: &Running, node: Option<usize>| EffectState {
            name: running.effect.name.to_string(),
            region: Some(running.owner)
                .filter(|&owner| Some(owner) != node)
                .map(name),
            node: node.map(name),
            layer: node.is_none().then_some(running.layer),
            priority: running.priority,
            intensity: running.intensity(),
            weight: running.weight,
        };
        let on_node = |index: usize| {
            stacks
                .on_node(world, index)
                .into_iter()
                .filter(Running::runs)
                .map(move |running| state(&running, Some(index)))
        };
        let enabled = world.scene.enabled_nodes();
        let emitters = enabled.filter(|(_, node)| node.emitter().is_some());
        Self {
            time: world.now.real,
            display: DisplayState {
                curve: stacks.curve,
                exposure: stacks.exposure,
                owner: stacks.ledger.owner().map(name),
                ledger: stacks.ledger.claims().map(name).collect(),
            },
            regions: stacks
                .regions
                .iter()
                .map(|&(index, weight)| RegionState {
                    name: name(index),
                    weight,
                })
                .collect(),
            stack: stacks
                .effects
                .iter()
                .filter(|running| running.runs())
                .map(|running| state(running, None))
                .collect(),
            node_effects: (0..world.instances.len()).flat_map(on_node).collect(),
            passes: Vec::new(),
            emitters: emitters
                .map(|(_, node)| EmitterState {
                    name: node.path.to_string(),
                    alive: 0,
                    replaced: 0,
                    bounds: None,
                    particles: None,
                    capacity: node.particles.capacity,
                })
                .collect(),
            instances: world
                .events
                .spawns
                .iter()
                .filter(|spawn| (spawn.time..spawn.end).contains(&world.now.real))
                .count(),
        }
    }

    /// By way of text, in which an `f32` such as 1.2 keeps its short form.
    pub(crate) fn to_json(&self) -> serde_json::Result<serde_json::Value> {
        serde_json::from_str(&serde_json::to_string(self)?)
    }

    /// Each emitter's place in the list, by its path.
    pub(crate) fn emitter_places(&self) -> IndexMap<&str, u32> {
        self.emitters
            .iter()
            .map(|emitter| emitter.name.as_str())
            .zip(0..)
            .collect()
    }
}
