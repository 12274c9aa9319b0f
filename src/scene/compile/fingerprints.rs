//! Joins each node's fingerprints with those of the nodes that it depends on. An edit then replays only
//! the emitters whose particles it can change.

use rustc_hash::FxHashMap;

use crate::{
    scene::model::{Node, Scene},
    value::hash,
};

pub fn join_fingerprints(scene: &mut Scene) {
    let size = scene.size().to_array().map(f32::to_bits);
    let of_scene = hash::key((scene.settings.seed, scene.is_linear(), size));
    // Parents come first.
    for id in 0..scene.nodes.len() {
        let node = &scene.nodes[id];
        let above = node.parent.map_or(of_scene, |parent| {
            scene.nodes[parent].fingerprints.placement
        });
        let written = node.own_fingerprints;
        let loop_length = node.lifespan.included_loop.map_or(0, f64::to_bits);
        let placement = [node.id, written.placement, loop_length]
            .into_iter()
            .fold(above, hash::mix);
        // A sheet's file may name a picture that no field does.
        let picture = node.picture().map_or(0, |picture| picture.key);
        let motion = hash::mix(hash::mix(placement, written.motion), picture);
        let own = &mut scene.nodes[id].fingerprints;
        own.placement = placement;
        own.motion = motion;
    }

    let with_named = |node: &Node| {
        let named = node.links.figure.into_iter().chain(node.links.seeks);
        named.fold(node.fingerprints.motion, |all, id| {
            hash::mix(all, scene.nodes[id].fingerprints.motion)
        })
    };
    let mut of_all_actors = 0;
    let mut on_every_emitter = 0;
    let mut on_named = FxHashMap::<&str, u64>::default();
    for (id, node) in scene.nodes.iter().enumerate() {
        let Some(targets) = node.particle_targets() else {
            continue;
        };
        // It goes with its ancestors, which last as long as their other children do.
        let ends = scene.lineage(id).map(|above| above.gone_at().to_bits());
        let own = ends.fold(with_named(node), hash::mix);
        of_all_actors = hash::mix(of_all_actors, own);
        if targets.is_empty() {
            on_every_emitter = hash::mix(on_every_emitter, own);
        }
        for target in targets {
            let so_far = on_named.entry(&target.path).or_default();
            *so_far = hash::mix(*so_far, own);
        }
    }
    let of_emitter = |node: &Node| {
        let of_named = on_named.get(&*node.path).copied().unwrap_or(0);
        hash::mix(hash::mix(with_named(node), on_every_emitter), of_named)
    };
    let emitters = scene
        .nodes
        .iter()
        .enumerate()
        .filter(|(_, node)| node.emitter().is_some());
    let joined: Vec<_> = emitters.map(|(id, node)| (id, of_emitter(node))).collect();
    for (id, motion) in joined {
        scene.nodes[id].fingerprints.motion = motion;
    }
    scene.actors_fingerprint = of_all_actors;
}
