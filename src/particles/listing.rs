//! What an emitter's streams can come to be, found without a clock.

use super::{features::Features, reach::Extremes};
use crate::{
    scene::{Emitter, Node, NodeId, ParticleSpace, Scene},
    value::Lately,
};

/// Each set of features that the emitter's streams can have. `actors` are all of the scene's force
/// fields and colliders.
pub fn possible_features(node: &Node, emitter: &Emitter, actors: &[&Node]) -> Vec<Features> {
    let mut all = vec![Features::least(node, emitter)];
    let mut may_become = |change: &dyn Fn(Features) -> Features| {
        let changed: Vec<_> = all.iter().cloned().map(change).collect();
        all.extend(changed);
        all.sort_unstable();
        all.dedup();
    };
    // A host may move any emitter.
    may_become(&|features| Features {
        moving: true,
        ..features
    });
    // Fields and colliders come and go.
    let is_in_world = emitter.space == ParticleSpace::World;
    let mut kinds = Vec::new();
    for actor in actors
        .iter()
        .filter(|actor| is_in_world && actor.acts_on(node))
    {
        if !kinds.contains(&actor.kind_name) {
            kinds.push(actor.kind_name);
            may_become(&|features| features.with(actor));
        }
    }
    // A sub-emitter may also play by itself.
    if node.links.is_fired {
        may_become(&|features| Features {
            linked: true,
            ..features
        });
    }
    all
}

/// The size of the emitter's largest particle, in world units, while it and its ancestors are at
/// their smallest.
pub fn least_diameter(scene: &Scene, id: NodeId, emitter: &Emitter) -> f32 {
    let least_scale = |node: &Node| {
        let [x, y, ..] = &node.common.scale.0.0;
        x.least_magnitude().min(y.least_magnitude())
    };
    if scene.nodes[id].is_driven {
        return 0.0;
    }
    let scale: f32 = scene.lineage(id).map(least_scale).product();
    Extremes::of(emitter, Lately::default()).size * scale
}

/// Whether half floats are too coarse to add up the light of its particles.
pub fn is_faint(emitter: &Emitter) -> bool {
    Extremes::of(emitter, Lately::default()).is_faint()
}
