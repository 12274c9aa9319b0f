//! Finds the node or the effect that a live command names.

use crate::{
    diagnostic::Diagnostic,
    scene::{NodeId, NodeKind, Scene, path::include_prefix},
    world::{EventTrack, NodeEvents},
};

/// What a live event is for.
#[derive(Clone, Copy)]
pub struct Addressee {
    pub node: NodeId,
    /// The index of one of the node's effects.
    pub effect: Option<usize>,
}

/// By its name, or if it has none by its place, such as `nodes.2`.
pub fn find_node(scene: &Scene, path: &str) -> Result<NodeId, Diagnostic> {
    if let Some(&id) = scene.by_path.get(path) {
        return Ok(id);
    }
    if let Some(id) = find_by_place(scene, path) {
        return Ok(id);
    }
    let has_name = |id: &NodeId| scene.nodes[*id].common.name.is_some();
    let named = (0..scene.nodes.len()).filter(has_name);
    let names = named.map(|id| &*scene.nodes[id].path);
    Err(Diagnostic::error(format!("no node is named `{path}`")).suggest(path, names))
}

/// For a path that ends in `nodes.I` or `children.I`.
fn find_by_place(scene: &Scene, path: &str) -> Option<NodeId> {
    let (list, index) = path.rsplit_once('.')?;
    let prefix = include_prefix(list);
    let siblings = match list.strip_suffix(".children") {
        Some(parent) => &scene.nodes[find_node(scene, parent).ok()?].children,
        None if list == "nodes" => &scene.roots,
        None if list[prefix.len()..] == *"nodes" => {
            let include = scene.by_path.get(prefix.trim_end_matches('/'))?;
            &scene.nodes[*include].children
        }
        None => return None,
    };
    // An `Include`'s children are those of its file, then its own.
    let is_in_same_file = |id: &NodeId| include_prefix(&scene.nodes[*id].path) == prefix;
    let mut in_same_file = siblings.iter().copied().filter(is_in_same_file);
    in_same_file.nth(index.parse().ok()?)
}

pub fn find(scene: &Scene, path: &str) -> Result<Addressee, Diagnostic> {
    let Some((node_path, name)) = path.rsplit_once(".effects.") else {
        let node = find_node(scene, path)?;
        return Ok(Addressee { node, effect: None });
    };
    let node = find_node(scene, node_path)?;
    let effects = scene.nodes[node].effects();
    let by_name = effects.iter().position(|effect| *effect.name == *name);
    let by_place = name.parse().ok().filter(|&index| index < effects.len());
    let effect = by_name.or(by_place);
    if effect.is_none() {
        let names = effects.iter().map(|effect| &*effect.name);
        let message = format!("`{node_path}` has no effect `{name}`");
        return Err(Diagnostic::error(message).suggest(name, names));
    }
    Ok(Addressee { node, effect })
}

/// Something of an instance of `root`: that node itself if `name` is empty, or else a node within it, an
/// effect by its path, or the first effect of that name.
pub fn find_within(scene: &Scene, root: NodeId, name: &str) -> Result<Addressee, Diagnostic> {
    let own = &scene.nodes[root];
    if name.is_empty() {
        return Ok(Addressee {
            node: root,
            effect: None,
        });
    }
    let within = scene.subtree(root);
    let node_name = name.split('.').next().unwrap_or(name);
    for prefix in [&format!("{}/", own.path), include_prefix(&own.path)] {
        if scene
            .by_path
            .get(&*format!("{prefix}{node_name}"))
            .is_some_and(|id| within.contains(id))
        {
            return find(scene, &format!("{prefix}{name}"));
        }
    }
    for node in within.clone() {
        let effect = scene.nodes[node]
            .effects()
            .iter()
            .position(|effect| *effect.name == *name);
        if effect.is_some() {
            return Ok(Addressee { node, effect });
        }
    }
    let names = scene.nodes[within].iter().flat_map(|node| {
        let effects = node.effects().iter().map(|effect| &*effect.name);
        effects.chain(node.common.name.as_deref())
    });
    Err(
        Diagnostic::error(format!("`{}` has no node or effect `{name}`", own.path))
            .suggest(name, names),
    )
}

impl Addressee {
    /// Those that a trigger is for. A region that is always there is not doubled: its effects begin anew.
    pub fn triggered(self, scene: &Scene) -> Vec<Self> {
        let node = &scene.nodes[self.node];
        let is_steady_region =
            matches!(node.kind, NodeKind::PostProcess(_)) && node.plays_on_start();
        if self.effect.is_some() || !is_steady_region {
            return vec![self];
        }
        (0..node.effects().len())
            .map(|index| Self {
                effect: Some(index),
                ..self
            })
            .collect()
    }

    pub fn track_in<'e>(self, scene: &Scene, events: &'e mut NodeEvents) -> &'e mut EventTrack {
        let node = &scene.nodes[self.node];
        match self.effect {
            Some(index) => events
                .effects
                .entry((node.id, node.effects()[index].id))
                .or_default(),
            None => events.nodes.entry(node.id).or_default(),
        }
    }
}
