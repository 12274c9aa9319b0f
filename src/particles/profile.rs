//! What is true of an emitter in every frame, worked out once: a scene may have thousands of them.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{features::Features, reach::Extremes, values::EmitterValues};
use crate::{
    scene::{Emitter, Node},
    value::Lately,
    world::{Instance, NodeKey, World},
};

pub struct Profile {
    /// Whether what describes a birth changes with time.
    pub births_vary: bool,
    /// Whether its own forces do.
    pub forces_vary: bool,
    /// The least that its streams have.
    pub features: Features,
    /// About the most of its own births that matter at once.
    pub births: u64,
    /// While nothing drives it.
    pub extremes: Extremes,
    /// `None` if any is animated or random.
    pub values: Option<EmitterValues>,
}

#[derive(Default)]
pub struct Profiles(IndexMap<NodeKey, Profile, FxBuildHasher>);

impl Profile {
    fn new(instance: &Instance, emitter: &Emitter) -> Self {
        let node = instance.node;
        Self {
            births_vary: emitter.births_vary(),
            forces_vary: emitter.forces_vary(),
            features: Features::least(node, emitter),
            births: node.tracked_births(),
            extremes: extremes_of(node, emitter, Lately::default()),
            values: node
                .has_plain_fields
                .then(|| EmitterValues::new(instance, emitter)),
        }
    }
}

pub fn extremes_of(node: &Node, emitter: &Emitter, lately: Lately) -> Extremes {
    let offset = node
        .texture()
        .map_or(0.0, |texture| texture.offset.abs().max_element());
    Extremes::of(emitter, lately).off_center(offset)
}

impl Profiles {
    /// Each instance's, if it is an emitter.
    pub fn of(&mut self, world: &World) -> Vec<Option<&Profile>> {
        // Those of scenes that are gone are dropped once they are most of what is held.
        if self.0.len() > 2 * (world.instances.len() + world.scene.nodes.len()) + 256 {
            self.0.clear();
        }
        // Copies and spawns of a node mostly follow each other.
        let mut places = Vec::new();
        for copies in world
            .instances
            .chunk_by(|a, b| std::ptr::eq(a.node, b.node))
        {
            let instance = &copies[0];
            let place = instance.node.emitter().map(|emitter| {
                let entry = self.0.entry(instance.node_key());
                let place = entry.index();
                entry.or_insert_with(|| Profile::new(instance, emitter));
                place
            });
            places.push((place, copies.len()));
        }
        let mut profiles = Vec::with_capacity(world.instances.len());
        for (place, count) in places {
            profiles.extend(std::iter::repeat_n(
                place.map(|place| &self.0[place]),
                count,
            ));
        }
        profiles
    }
}
