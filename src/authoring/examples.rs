//! What there is to start from: whole examples, parts of them, and a preset for each kind of node.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use anyhow::ensure;

use super::{
    numbers::{round_step, value_of},
    structure::prepend_field,
};
use crate::{
    AssetSource, Diagnostic, Error, Examples, FileSystem, Player,
    atomic::Pending,
    language::{
        OpenFile,
        names::{self, Mention, Named},
    },
    scene::path::node_name,
    syntax::{self, Kind, Value},
};

const EMPTY_SCENE: &str =
    "Scene(\n    display: (curve: Neutral),\n    duration: 2,\n    nodes: [],\n)\n";
/// The units from the bottom of the view to its top that the presets are made for.
const PRESET_HEIGHT: f32 = 720.0;

/// Writes a new scene: an example with its assets, or else an empty one. No file is replaced.
pub fn create(scene: &Path, example: Option<&str>) -> anyhow::Result<()> {
    let files = match example {
        Some(example) => files_of(example, scene)?,
        None => vec![(scene.into(), EMPTY_SCENE.into())],
    };
    let mut pending = Vec::new();
    for (path, bytes) in files {
        let is_shared = path != scene && FileSystem.read(&path).is_ok_and(|own| own == bytes);
        if !is_shared {
            ensure!(
                path.symlink_metadata().is_err(),
                "{} already exists, so nothing was written",
                path.display()
            );
            pending.push((path, bytes));
        }
    }
    let hold = |(path, bytes): &(PathBuf, Vec<u8>)| Pending::holding(path, bytes);
    let pending: Vec<_> = pending.iter().map(hold).collect::<Result<_, _>>()?;
    Ok(pending.into_iter().try_for_each(Pending::commit)?)
}

/// An example's files, where they go when it is saved as `scene`.
fn files_of(example: &str, scene: &Path) -> anyhow::Result<Vec<(PathBuf, Vec<u8>)>> {
    let names: Vec<_> = Examples::list().into_iter().map(|(name, _)| name).collect();
    if !names.contains(&example) {
        let unknown = Diagnostic::error(format!("no example is named `{example}`"));
        return Err(Error::from(unknown.suggest(example, names)).into());
    }
    let top = PathBuf::from(format!("{example}.ron"));
    let player = Player::from_source(Examples, &top)?;
    let mut files = Vec::new();
    for used in player.document.loader.assets.paths() {
        let Ok(bytes) = Examples.read(used) else {
            continue;
        };
        if used == top {
            files.push((scene.into(), bytes));
            continue;
        }
        let path = scene.with_file_name(used);
        ensure!(
            path != scene,
            "the example has a part named {}; choose another name",
            used.display()
        );
        files.push((path, bytes));
    }
    Ok(files)
}

/// A node that can be added to any scene.
pub struct Part {
    /// The example that it is from; empty for a preset.
    pub example: &'static str,
    pub about: String,
    /// Whether it is all of that example.
    pub is_whole: bool,
    node: Value,
}

impl Part {
    pub fn name(&self) -> &str {
        node_name(&self.node).unwrap_or_default()
    }

    pub fn kind(&self) -> &str {
        self.node.name().unwrap_or_default()
    }

    /// To paste into a scene that has so many units from the bottom of its view to the top.
    pub fn ron(&self, view_height: f32) -> String {
        let mut node = self.node.clone();
        let scale = f64::from(view_height / PRESET_HEIGHT);
        let is_of_another_size = !(0.4..2.5).contains(&scale);
        let takes_scale = !matches!(self.kind(), "Group" | "PostProcess") || self.is_whole;
        if is_of_another_size
            && takes_scale
            && node.get("scale").is_none()
            && let Kind::Record(_, fields) = &mut node.kind
        {
            // It would be out of view.
            fields.retain(|field| field.key != "position");
            let name = fields.remove(0);
            prepend_field(&mut node, "scale", &(round_step(scale) as f32).to_string());
            prepend_field(&mut node, &name.key, &name.value.to_string());
        }
        let excerpt = syntax::excerpt(&node);
        // A preset's comment is for the menu.
        let own_text = excerpt.find(&format!("{}(", self.kind()));
        let from = own_text.filter(|_| self.example.is_empty());
        excerpt[from.unwrap_or(0)..].into()
    }
}

/// The presets, and then the examples and their parts.
pub fn parts() -> &'static [Part] {
    static PARTS: LazyLock<Vec<Part>> = LazyLock::new(|| {
        let examples = Examples::list().into_iter();
        let of_examples = examples.flat_map(|(name, about)| parts_of(name, about));
        presets().into_iter().chain(of_examples).collect()
    });
    &PARTS
}

fn top_nodes(scene: &Value) -> &[Value] {
    scene.get("nodes").map_or(&[], Value::items)
}

fn presets() -> Vec<Part> {
    let preset = |node: &Value| {
        let excerpt = syntax::excerpt(node);
        let comment = excerpt.lines().next().unwrap_or_default();
        Part {
            example: "",
            about: comment.trim_start_matches(['/', ' ']).into(),
            is_whole: false,
            node: node.clone(),
        }
    };
    let scene = value_of(include_str!("presets.ron"));
    top_nodes(&scene).iter().map(preset).collect()
}

fn parts_of(example: &'static str, about: &str) -> Vec<Part> {
    let path = PathBuf::from(format!("{example}.ron"));
    let bytes = Examples.read(&path).unwrap_or_default();
    let document = OpenFile::new(&path, &String::from_utf8_lossy(&bytes), Arc::new(Examples));
    let scene = document.tree();
    let is_effect = |node: &&Value| {
        let switch = node.get("enabled").and_then(Value::param_name);
        switch != Some("preview") && node.name() != Some("PostProcess")
    };
    let without_params = |node: &Value| with_values_of(scene.get("params"), node);
    let nodes = top_nodes(scene).iter().filter(is_effect);
    let nodes: Vec<_> = nodes.map(without_params).collect();

    let part = |node: &Value, is_whole: bool| Part {
        example,
        about: about.into(),
        is_whole,
        node: node.clone(),
    };
    let mut parts = Vec::from_iter(grouped(example, &nodes).map(|node| part(&node, true)));
    let mut waiting: Vec<_> = nodes.iter().rev().collect();
    while let Some(node) = waiting.pop() {
        match node.get("children") {
            Some(children) => waiting.extend(children.items().iter().rev()),
            None if node_name(node).is_some() => parts.push(part(node, false)),
            None => {}
        }
    }
    parts.retain(|part| stands_alone(&names::in_node(&part.node, &document)));
    parts
}

/// One node that holds them all.
fn grouped(name: &str, nodes: &[Value]) -> Option<Value> {
    if let [only] = nodes {
        return Some(only.clone()).filter(|node| node_name(node).is_some());
    }
    let mut inner_names = Vec::new();
    let mut waiting: Vec<_> = nodes.iter().collect();
    while let Some(node) = waiting.pop() {
        inner_names.extend(node_name(node));
        waiting.extend(node.get("children").map_or(&[][..], Value::items));
    }
    let suffix = if inner_names.contains(&name) {
        "_group"
    } else {
        ""
    };
    let mut group = value_of(&format!("Group(name: \"{name}{suffix}\", children: [])"));
    if let Kind::Record(_, fields) = &mut group.kind {
        fields[1].value.kind = Kind::List(nodes.into());
    }
    (!nodes.is_empty()).then_some(group)
}

/// Whether it names no file, and no node outside itself.
fn stands_alone(mentions: &[Mention]) -> bool {
    mentions.iter().all(|used| {
        let defines_it = |own: &Mention| own.is_definition && own.is_of(Named::Node, &used.name);
        used.named == Named::Node && mentions.iter().any(defines_it)
    })
}

/// With each `Param` replaced by its value.
fn with_values_of(params: Option<&Value>, value: &Value) -> Value {
    if let Some(behind) = value.param_name().and_then(|name| params?.get(name)) {
        return with_values_of(params, behind);
    }
    let mut value = value.clone();
    match &mut value.kind {
        Kind::Tuple(_, items) | Kind::List(items) => {
            for item in items {
                *item = with_values_of(params, item);
            }
        }
        Kind::Record(_, fields) | Kind::Map(fields) => {
            for field in fields {
                field.value = with_values_of(params, &field.value);
            }
        }
        _ => {}
    }
    value
}
