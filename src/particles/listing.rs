//! What an emitter's streams can come to be, found without a clock.

use super::{features::Features, reach::Extremes, values::is_styled};
use crate::scene::{Emitter, ForceField, Node, NodeId, ParticleSpace, Scene};

/// Each set of features that the emitter's streams can have. `fields` are all of the scene's.
pub fn possible_features(
    node: &Node,
    emitter: &Emitter,
    fields: &[&ForceField],
    is_perspective: bool,
) -> Vec<Features> {
    let is_pulled =
        emitter.space == ParticleSpace::World && fields.iter().any(|field| field.names(&node.path));
    let least = Features {
        stepped: emitter.needs_steps(),
        linked: !node.links.fires.is_empty(),
        moving: emitter.births_vary() && !node.links.is_fired,
        solid: emitter.shape.is_solid() || is_perspective,
        noisy: emitter.noise().is_some(),
        styled: is_styled(node, emitter),
    };
    let mut all = vec![least];
    let mut may_become = |change: fn(Features) -> Features| {
        let changed: Vec<_> = all.iter().copied().map(change).collect();
        all.extend(changed);
        all.sort_unstable();
        all.dedup();
    };
    // A host may move any emitter.
    may_become(|features| Features {
        moving: true,
        ..features
    });
    // Fields come and go.
    if is_pulled {
        may_become(|features| Features {
            stepped: true,
            ..features
        });
    }
    // A sub-emitter may also play by itself.
    if node.links.is_fired {
        may_become(|features| Features {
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
    let scale: f32 = scene.lineage(id).map(least_scale).product();
    Extremes::of(emitter).size * scale
}
