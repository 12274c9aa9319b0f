//! Finds the node or the effect that a live command names.

use crate::{
    diagnostic::Diagnostic,
    scene::{NodeId, Scene},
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
    let has_name = |id: &NodeId| scene.nodes[*id].common.name.is_some();
    let mut unnamed = (0..scene.nodes.len()).filter(|id| !has_name(id));
    if path.contains('.')
        && let Some(id) = unnamed.find(|&id| scene.address(id) == path)
    {
        return Ok(id);
    }
    let named = (0..scene.nodes.len()).filter(has_name);
    let names = named.map(|id| &*scene.nodes[id].path);
    Err(Diagnostic::error(format!("no node is named `{path}`")).suggest(path, names))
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
