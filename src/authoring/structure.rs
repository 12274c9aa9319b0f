//! Changes to the tree of nodes: copy, paste, duplicate, rename and move.

use std::sync::Arc;

use super::naming::numbered_names;
use super::{
    field::{prefix_of, written_at},
    numbers::value_of,
};
use crate::{
    Diagnostic, Error, Player, Source,
    effect::snake_case,
    language::{
        OpenFile,
        names::{self, Named},
    },
    live::{find, find_node},
    scene::{
        NodeId, Scene, Settings, name_mistake,
        path::{self, Edit, is_node, node_name},
        record::Record,
    },
    syntax::{self, Field, Kind, Value},
};

/// The parent of the top nodes, in commands.
pub const TOP: &str = "scene";

/// A place among the children of a node or of [`TOP`].
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub parent: String,
    /// A child; `None` is after the last.
    pub before: Option<String>,
}

impl Place {
    pub fn last_in(parent: &str) -> Self {
        Self {
            parent: parent.into(),
            before: None,
        }
    }

    pub fn before(scene: &Scene, id: NodeId) -> Self {
        let parent = scene.nodes[id].parent;
        Self {
            parent: parent.map_or(TOP.into(), |parent| scene.address(parent)),
            before: Some(scene.address(id)),
        }
    }

    pub fn after(scene: &Scene, id: NodeId) -> Self {
        let next = scene.subtree(id).end;
        let parent = scene.nodes[id].parent;
        let is_sibling = scene
            .nodes
            .get(next)
            .is_some_and(|own| own.parent == parent);
        Self {
            before: is_sibling.then(|| scene.address(next)),
            ..Self::before(scene, id)
        }
    }

    /// For a new node: into a group that is selected, and after any other node.
    pub fn beside(scene: &Scene, selected: Option<NodeId>) -> Self {
        let is_own = |id: &NodeId| !scene.nodes[*id].path.contains('/');
        match selected.filter(is_own) {
            Some(id) if scene.nodes[id].kind_name == "Group" => Self::last_in(&scene.address(id)),
            Some(id) => Self::after(scene, id),
            None => Self::last_in(TOP),
        }
    }

    /// The path of the parent's list.
    fn list(&self, scene: &Scene) -> Result<String, Diagnostic> {
        let parent = match &*self.parent {
            TOP => None,
            path => Some(own_node(scene, path)?),
        };
        if let Some(before) = &self.before
            && scene.nodes[own_node(scene, before)?].parent != parent
        {
            let message = format!("`{before}` is not a child of `{}`", self.parent);
            return Err(Diagnostic::error(message));
        }
        Ok(match parent {
            Some(_) => format!("{}.children", self.parent),
            None => "nodes".into(),
        })
    }
}

/// A node of the top file. A change to any other could not be frozen.
fn own_node(scene: &Scene, path: &str) -> Result<NodeId, Diagnostic> {
    let id = find_node(scene, path)?;
    if prefix_of(path).is_empty() {
        return Ok(id);
    }
    let file = scene.trees[prefix_of(path)].span.source.path.display();
    let message = format!("`{path}` belongs to the included file {file}");
    Err(Diagnostic::error(message).hint("open that file to change it"))
}

/// For the parameters of the shaders that a node names.
fn as_document(player: &Player) -> OpenFile {
    let loader = &player.document.loader;
    OpenFile::new(&loader.path, "", loader.assets.source().clone())
}

/// `wanted`, or that with a number, whichever is first to be neither in use nor in `taken`.
pub fn free_name(scene: &Scene, wanted: &str, taken: &[String]) -> String {
    let params = &scene.settings.params.0;
    let is_free = |name: &String| {
        !scene.by_path.contains_key(name.as_str())
            && !taken.contains(name)
            && !params.iter().any(|param| param.key == *name)
            && Settings::info().field(name).is_none()
            && name != TOP
    };
    let stem = match wanted.rsplit_once('_') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => wanted,
    };
    let numbered = numbered_names(stem).skip(1);
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    names.find(is_free).unwrap_or_default()
}

/// A node or an effect as RON, with its comments.
pub fn copy(scene: &Scene, path: &str) -> Result<String, Error> {
    find(scene, path)?;
    let value = written_at(scene, path);
    let value = value.ok_or_else(|| Error::Invalid(format!("`{path}` is not written anywhere")))?;
    Ok(syntax::excerpt(&value))
}

/// Puts a copy just after a node, and returns the copy's name.
pub fn duplicate(player: &mut Player, path: &str) -> Result<String, Error> {
    let place = Place::after(&player.scene, own_node(&player.scene, path)?);
    let ron = copy(&player.scene, path)?;
    paste(player, &ron, &place)
}

/// Adds one or more nodes, with new names where theirs are taken, or effects to the place's parent.
/// Returns the path of the first node, or of that parent.
pub fn paste(player: &mut Player, ron: &str, place: &Place) -> Result<String, Error> {
    let mut pasted = pasted_values(ron)?;
    let scene = player.scene.clone();
    let list = place.list(&scene)?;
    if !holds_nodes(ron) {
        let add = |effect| Edit::add(&place.parent, &on_own_line(effect), "paste");
        player.edit(pasted.items().iter().map(add).collect::<Result<_, _>>()?)?;
        return Ok(place.parent.clone());
    }
    make_names_unique(&mut pasted, &scene, &as_document(player));

    let mut edits = Vec::new();
    let mut names = Vec::new();
    for node in pasted.items() {
        edits.push(Edit::add(&list, &on_own_line(node), "paste")?);
        names.extend(node_name(node));
    }
    if let Some(before) = &place.before {
        // From the last, since a move shifts a node that is known only by its place.
        let mut next = before.as_str();
        for name in names.iter().rev() {
            edits.push(Edit::move_to(name, next));
            next = name;
        }
    }
    player.edit(edits)?;
    Ok(names.first().copied().unwrap_or_default().into())
}

/// False for effects, and for what cannot be pasted.
pub fn holds_nodes(ron: &str) -> bool {
    pasted_values(ron).is_ok_and(|pasted| pasted.items().iter().any(is_node))
}

fn on_own_line(item: &Value) -> String {
    format!("\n{}", syntax::excerpt(item))
}

/// A list of what the text holds: nodes or effects with commas between, or a list of them.
fn pasted_values(ron: &str) -> Result<Value, Diagnostic> {
    let all = syntax::parse(&Source::new("paste", format!("[\n{ron}\n]")))?;
    let all = match all.items() {
        [only] if matches!(only.kind, Kind::List(_)) => only.clone(),
        _ => all,
    };
    let is_named = |item: &Value| item.name().is_some();
    if all.items().is_empty() || !all.items().iter().all(is_named) {
        let message = "only nodes and effects can be pasted, such as `Emitter(rate: 50)`";
        return Err(Diagnostic::error(message));
    }
    Ok(all)
}

/// Names the top nodes that have none, and renames all whose names are in use.
fn make_names_unique(nodes: &mut Value, scene: &Scene, document: &OpenFile) {
    let of_node = |node| names::in_node(node, document);
    let mentions: Vec<_> = nodes.items().iter().flat_map(of_node).collect();
    let given = || mentions.iter().filter(|mention| mention.is_definition);
    let mut taken: Vec<_> = given().map(|mention| mention.name.clone()).collect();
    for old in given() {
        if free_name(scene, &old.name, &[]) == old.name {
            continue;
        }
        let name = free_name(scene, &old.name, &taken);
        for mention in mentions
            .iter()
            .filter(|own| own.is_of(Named::Node, &old.name))
        {
            path::replace_at(nodes, &mention.span, value_of(&mention.renamed(&name)));
        }
        taken.push(name);
    }
    let Kind::List(items) = &mut nodes.kind else {
        return;
    };
    for node in items.iter_mut().filter(|node| node.get("name").is_none()) {
        let name = free_name(scene, &snake_case(node.name().unwrap_or_default()), &taken);
        prepend_field(node, "name", &format!("{name:?}"));
        taken.push(name);
    }
}

pub fn prepend_field(record: &mut Value, key: &str, ron: &str) {
    let value = value_of(ron);
    if let Kind::Record(_, fields) = &mut record.kind {
        let field = Field {
            key: key.into(),
            key_span: value.span.clone(),
            value,
        };
        fields.insert(0, field);
    }
}

/// Gives a node a name, also wherever its old one is used.
pub fn rename(player: &mut Player, path: &str, name: &str) -> Result<(), Error> {
    let scene = player.scene.clone();
    let old = &scene.nodes[own_node(&scene, path)?].common.name;
    if old.as_deref() == Some(name) {
        return Ok(());
    }
    if let Some(mistake) = name_mistake(name) {
        return Err(mistake.into());
    }
    if free_name(&scene, name, &[]) != name {
        return Err(Diagnostic::error(format!("the name `{name}` is taken")).into());
    }
    let tree = scene.edited_trees[""].tree();
    let mut assignments = Vec::new();
    for mention in names::in_scene(tree, &as_document(player)) {
        let is_use = !mention.is_definition && mention.named == Named::Node;
        if is_use
            && Some(&mention.name) == old.as_ref()
            && let Some(hops) = path::hops_to(tree, &mention.span)
        {
            let path = path::path_of(tree, &hops);
            assignments.push(format!("{path}={}", mention.renamed(name)));
        }
    }
    // This comes last, since the paths before it may hold the old name.
    assignments.push(format!("{path}.name={name:?}"));
    player.set_all(&assignments)
}

/// Puts a node elsewhere in the tree, and returns the path that it then has.
pub fn move_node(player: &mut Player, path: &str, place: &Place) -> Result<String, Error> {
    let scene = player.scene.clone();
    let id = own_node(&scene, path)?;
    let list = place.list(&scene)?;
    if [Place::before(&scene, id), Place::after(&scene, id)].contains(place) {
        return Ok(path.into());
    }
    let destination = place.before.as_ref().unwrap_or(&list);
    player.edit(vec![Edit::move_to(path, destination)])?;

    let old = &scene.nodes[id].span;
    let moved = player.scene.nodes.iter().position(|node| {
        Arc::ptr_eq(&node.span.source, &old.source) && node.span.range == old.range
    });
    Ok(moved.map_or(path.into(), |id| player.scene.address(id)))
}
