//! Resolves the names by which nodes refer to each other.

use super::sub_emitters::link_sub_emitter;
use crate::{
    assets::ONLY_ON_THE_GPU,
    diagnostic::Diagnostic,
    scene::{
        decode::NodeName,
        model::{Collider, ForceField, Node, NodeId, NodeKind, Scene},
    },
};

/// What a name must be of.
#[derive(Clone, Copy)]
enum Wanted {
    Emitter,
    DrawnNode,
    Figure,
    AnyNode,
}

impl Wanted {
    fn suits(self, node: &Node) -> bool {
        let kind = &node.kind;
        match self {
            Self::Figure => node.can_be_a_figure(),
            Self::Emitter => matches!(kind, NodeKind::Emitter(..)),
            Self::DrawnNode => !matches!(
                kind,
                NodeKind::Light(_)
                    | NodeKind::ForceField(_)
                    | NodeKind::Collider(_)
                    | NodeKind::PostProcess(_)
            ),
            Self::AnyNode => true,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Emitter => "emitter",
            Self::DrawnNode => "drawn node",
            Self::Figure => "sprite, shape, text, mesh or strip",
            Self::AnyNode => "node",
        }
    }
}

/// Its reports join the scene's `warnings`.
pub fn link(scene: &mut Scene) {
    // After an error, a `burst_count` may be missing only because it could not be read.
    let warns_of_bursts = !scene.warnings.has_errors();
    for id in 0..scene.nodes.len() {
        link_figure(scene, id);
        match &scene.nodes[id].kind {
            NodeKind::Emitter(emitter, _) => {
                let subs = emitter.sub_emitters.clone();
                let sought = emitter.seek.as_ref().and_then(|seek| seek.node.clone());
                for sub in subs {
                    let name = sub.emitter.as_ref();
                    if let Some(child) = name.and_then(|name| find(scene, name, Wanted::Emitter)) {
                        link_sub_emitter(scene, id, child, &sub, warns_of_bursts);
                    }
                }
                if let Some(goal) = sought.and_then(|name| find(scene, &name, Wanted::AnyNode)) {
                    scene.nodes[id].links.seeks = Some(goal);
                    scene.nodes[goal].links.is_used_by_particles = true;
                }
            }
            NodeKind::ForceField(ForceField { targets, .. })
            | NodeKind::Collider(Collider { targets, .. }) => {
                for name in targets.clone() {
                    find(scene, &name, Wanted::Emitter);
                }
            }
            NodeKind::PostProcess(region) => {
                for name in region.targets.clone() {
                    if let Some(target) = find(scene, &name, Wanted::DrawnNode) {
                        scene.nodes[target].links.is_targeted = true;
                    }
                }
            }
            _ => {}
        }
    }
    link_read_nodes(scene);
    warn_of_random_colors(scene);
}

/// For an emitter or a collider whose shape is `From` a node.
fn link_figure(scene: &mut Scene, id: NodeId) {
    let Some(name) = scene.nodes[id].figure_name().cloned() else {
        return;
    };
    let Some(figure) = find(scene, &name, Wanted::Figure) else {
        return;
    };
    if scene.nodes[figure]
        .picture()
        .is_some_and(|picture| picture.host.is_some())
    {
        let message = format!(
            "no shape can be `From` the picture of `{}`: {ONLY_ON_THE_GPU}",
            name.path
        );
        return scene
            .warnings
            .push(Diagnostic::error(message).at(&name.span));
    }
    let is_ui = |id: NodeId| scene.lineage(id).any(|node| node.look.ui);
    if is_ui(id) != is_ui(figure) {
        let own = &scene.nodes[id].path;
        let message = format!(
            "`{own}` and `{}` must both have `ui: true`, or neither",
            name.path
        );
        return scene
            .warnings
            .push(Diagnostic::error(message).at(&name.span));
    }
    scene.nodes[id].links.figure = Some(figure);
    scene.nodes[figure].links.is_used_by_particles = true;
}

/// With one copy of an emitter, such a colour is hardly ever what is meant.
fn warn_of_random_colors(scene: &mut Scene) {
    for (id, node) in scene.nodes.iter().enumerate() {
        let Some(span) = node
            .random_color
            .as_ref()
            .filter(|_| node.emitter().is_some())
        else {
            continue;
        };
        let is_single = |node: &Node| node.common.copies == 1 && node.plays_on_start();
        if node.links.is_fired || scene.lineage(id).all(is_single) {
            let warning =
                Diagnostic::warning("`Random` gives all of this emitter's particles one colour")
                    .at(span)
                    .hint("`Vary(min, max)` gives each particle its own");
            scene.warnings.push(warning);
        }
    }
}

/// Marks the nodes whose pictures effects read, as a `Mask` does.
fn link_read_nodes(scene: &mut Scene) {
    let mut readings = Vec::new();
    for (id, node) in scene.nodes.iter().enumerate() {
        let effects = node
            .effects()
            .iter()
            .filter(|effect| effect.life.enabled && scene.is_enabled(id));
        let names = effects.flat_map(|effect| effect.material.nodes());
        readings.extend(names.map(|name| (id, name.clone())));
    }
    for (_, name) in &readings {
        if let Some(id) = find(scene, name, Wanted::DrawnNode) {
            scene.nodes[id].links.is_read_by_effect = true;
        }
    }
    // That rules out a picture which is made from itself.
    for (holder, name) in readings {
        let mut hosts = vec![holder];
        if let NodeKind::PostProcess(region) = &scene.nodes[holder].kind {
            let targets = region.targets.iter();
            hosts = targets
                .filter_map(|target| scene.by_path.get(&*target.path).copied())
                .collect();
        }
        let mut lineages = hosts.iter().flat_map(|&host| scene.lineage(host));
        if let Some(read) = lineages.find(|node| node.links.is_read_by_effect) {
            let message = format!(
                "an effect reads `{}`, so no effect within it can read a node",
                read.path
            );
            drop(lineages);
            scene
                .warnings
                .push(Diagnostic::error(message).at(&name.span));
        }
    }
}

/// Reports a name that nothing of that kind has.
fn find(scene: &mut Scene, name: &NodeName, wanted: Wanted) -> Option<NodeId> {
    if let Some(&id) = scene.by_path.get(&*name.path)
        && wanted.suits(&scene.nodes[id])
    {
        return Some(id);
    }
    let choices = scene
        .nodes
        .iter()
        .filter(|node| wanted.suits(node) && node.common.name.is_some())
        .map(|node| &*node.path);
    let report = Diagnostic::error(format!("no {} is named `{}`", wanted.noun(), name.path))
        .at(&name.span)
        .suggest(&name.path, choices);
    scene.warnings.push(report);
    None
}
