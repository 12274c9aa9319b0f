//! An imported effect, and its text as a scene.

use std::fmt::Display;

use indexmap::{IndexMap, IndexSet};

use crate::{
    authoring::{naming::numbered_names, numbers::value_of},
    scene::{
        Settings, path,
        record::{Record, Type},
    },
    syntax,
};

/// The order in which a person tells of an emitter: where, when, how it moves and how it looks.
const LEADING_FIELDS: [&str; 8] = [
    "position", "rotation", "scale", "start", "opacity", "order", "prewarm", "looping",
];

#[derive(Clone)]
pub struct Node {
    kind: &'static str,
    pub name: String,
    /// As RON.
    fields: IndexMap<&'static str, String>,
    /// What of it could not be carried over.
    pub notes: IndexSet<String>,
}

impl Node {
    pub fn new(kind: &'static str, name: String) -> Self {
        Self {
            kind,
            name,
            fields: IndexMap::new(),
            notes: IndexSet::new(),
        }
    }

    pub fn set(&mut self, field: &'static str, ron: impl Display) {
        self.fields.insert(field, ron.to_string());
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.insert(note.into());
    }

    /// Without the fields that say only what their defaults do.
    fn ron(&self) -> String {
        let records = path::records_of(&Type::Node, Some(self.kind));
        let declared: Vec<_> = records.iter().flat_map(|record| &record.fields).collect();
        let is_default = |name: &str, ron: &str| {
            let info = declared.iter().find(|info| info.name == name);
            info.is_some_and(|info| {
                value_of(&info.default).same_as(&value_of(ron)) && !info.default.is_empty()
            })
        };
        let rank = |name: &str| {
            let leading = LEADING_FIELDS.iter().position(|own| *own == name);
            (
                leading.unwrap_or(usize::MAX),
                declared.iter().position(|info| info.name == name),
            )
        };
        let mut fields: Vec<_> = self
            .fields
            .iter()
            .filter(|(name, ron)| !is_default(name, ron))
            .collect();
        fields.sort_by_key(|(name, _)| rank(name));
        let fields: String = fields
            .iter()
            .map(|(name, ron)| format!(", {name}: {ron}"))
            .collect();
        format!("{}(name: {:?}{fields})", self.kind, self.name)
    }
}

pub struct Effect {
    /// The tool that it was made for.
    pub format: &'static str,
    pub nodes: Vec<Node>,
    /// What could not be carried over, of no node in particular.
    pub notes: IndexSet<String>,
    names: IndexSet<String>,
}

impl Effect {
    pub fn new(format: &'static str) -> Self {
        Self {
            format,
            nodes: Vec::new(),
            notes: IndexSet::new(),
            names: IndexSet::new(),
        }
    }

    /// A name in snake case that no other node has.
    pub fn new_name(&mut self, wanted: &str) -> String {
        let mut spaced = String::new();
        let mut follows_lower_case = false;
        for letter in wanted.chars().take(60) {
            if letter.is_uppercase() && follows_lower_case {
                spaced.push(' ');
            }
            follows_lower_case = letter.is_lowercase();
            spaced.extend(letter.to_lowercase());
        }
        let words = spaced.split(|letter: char| !letter.is_alphanumeric());
        let mut stem = words
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("_");
        if stem.is_empty() || Settings::info().field(&stem).is_some() || stem == "scene" {
            stem = format!("{stem}_particles").trim_start_matches('_').into();
        }
        let name = numbered_names(&stem)
            .find(|name| !self.names.contains(name))
            .unwrap_or_default();
        self.names.insert(name.clone());
        name
    }

    /// Each with the name of its node.
    pub fn all_notes(&self) -> Vec<String> {
        let of_nodes = self.nodes.iter().flat_map(|node| {
            let named = |note: &String| format!("{}: {note}", node.name);
            node.notes.iter().map(named)
        });
        let all = self.notes.iter().cloned().chain(of_nodes);
        all.map(|note| on_one_line(&note)).collect()
    }

    /// `origin` names the file that it came from, and `settings` are the scene's own fields.
    pub fn scene(&self, origin: &str, settings: &[String]) -> String {
        let comment = |note: &String| format!("// Not carried over: {}.\n", on_one_line(note));
        let mut text = format!(
            "// Imported from {} ({}).\n",
            on_one_line(origin),
            self.format
        );
        text.extend(self.notes.iter().map(comment));
        text += "Scene(\n";
        text.extend(settings.iter().map(|field| format!("{field},\n")));
        text += "blending: Srgb,\nnodes: [\n";
        for node in &self.nodes {
            text.extend(node.notes.iter().map(comment));
            text += &format!("{},\n", node.ron());
        }
        syntax::format(&value_of(&(text + "],\n)\n")))
    }
}

/// A file's own text must not end a comment, or steer a terminal.
fn on_one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control(), " ")
}
