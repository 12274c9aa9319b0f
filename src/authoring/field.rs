//! A field as it is written, and the fields of a node that have keys.

use super::{
    keys::KeyList,
    numbers::{Layout, value_of},
};
use crate::{
    scene::{
        Scene,
        path::{self, include_prefix},
        record::{Rule, Type},
    },
    syntax::{Kind, Value},
};

/// Parameters that stand for each other are followed this far.
const MOST_PARAM_HOPS: usize = 8;

/// A value, and the path that sets it.
#[derive(Clone)]
pub struct Field {
    pub path: String,
    pub value: Value,
}

/// The includes that a path leads through.
pub fn prefix_of(path: &str) -> &str {
    include_prefix(path.split('.').next().unwrap_or_default())
}

pub fn joined(path: &str, part: impl std::fmt::Display) -> String {
    if path.is_empty() {
        part.to_string()
    } else {
        format!("{path}.{part}")
    }
}

/// What is written at a path, or its default. An empty path is the whole scene.
pub fn written_at(scene: &Scene, path: &str) -> Option<Value> {
    let prefix = prefix_of(path);
    let file = scene.edited_trees.get(prefix)?;
    match &path[prefix.len()..] {
        "" => Some(file.tree().clone()),
        local => file.get(local).ok(),
    }
}

impl Field {
    /// A value that comes from a parameter is that parameter, so that an edit leaves it one.
    pub fn new(scene: &Scene, path: &str, value: &Value) -> Self {
        let prefix = prefix_of(path);
        let file = scene.edited_trees.get(prefix);
        let params = file.and_then(|file| file.tree().get("params"));
        let mut path = path.to_owned();
        let mut value = value;
        for _ in 0..MOST_PARAM_HOPS {
            let Some(name) = value.param_name() else {
                break;
            };
            let Some(behind) = params.and_then(|params| params.get(name)) else {
                break;
            };
            path = format!("{prefix}{name}");
            value = behind;
        }
        Self {
            path,
            value: value.clone(),
        }
    }

    pub fn at(scene: &Scene, path: &str) -> Option<Self> {
        Some(Self::new(scene, path, &written_at(scene, path)?))
    }

    /// As `set` takes it.
    pub fn assignment(&self, ron: impl std::fmt::Display) -> String {
        format!("{}={ron}", self.path)
    }

    /// What a control shows at a time on the field's clock: a constant, or the value between keys.
    pub fn value_at(&self, time: f64, layout: Layout) -> Value {
        match KeyList::read_timed(&self.value) {
            Some(list) => list.value_at(list.time_within(time), layout),
            None => self.value.clone(),
        }
    }

    /// The assignment that gives it a value at a time. Where it has keys, that is a key.
    pub fn assignment_at(&self, time: f64, ron: &str) -> String {
        let Some(mut list) = KeyList::read_timed(&self.value) else {
            return self.assignment(ron);
        };
        list.put(list.time_within(time), value_of(ron));
        self.assignment(list)
    }

    /// The assignment that adds a key at a time, or takes away the one that is there.
    pub fn toggled_key(&self, time: f64, layout: Layout) -> String {
        let Some(list) = KeyList::read_timed(&self.value) else {
            return self.assignment(format!("Keys([({time}, {})])", self.value));
        };
        match list.index_at(list.time_within(time)) {
            Some(index) => self.assignment(list.without(index)),
            None => self.assignment_at(time, &self.value_at(time, layout).to_string()),
        }
    }
}

/// A field that has keys in time.
#[derive(Clone)]
pub struct Track {
    /// Its path from its node or its effect.
    pub label: String,
    pub field: Field,
    pub list: KeyList,
    pub layout: Layout,
    pub rule: Rule,
}

/// Those of a node, an effect or the scene, without its children's and its effects'.
pub fn tracks_of(scene: &Scene, path: &str, kind: &Type) -> Vec<Track> {
    let mut search = TrackSearch {
        scene,
        tracks: Vec::new(),
    };
    if let Some(value) = written_at(scene, path) {
        search.visit(path, "", &value, kind, Rule::ANY);
    }
    search.tracks
}

struct TrackSearch<'a> {
    scene: &'a Scene,
    tracks: Vec<Track>,
}

impl TrackSearch<'_> {
    fn visit(&mut self, path: &str, label: &str, value: &Value, kind: &Type, rule: Rule) {
        let field = Field::new(self.scene, path, value);
        if let Some(list) = KeyList::read_timed(&field.value) {
            let is_known = |track: &Track| track.field.path == field.path;
            if !self.tracks.iter().any(is_known) {
                self.tracks.push(Track {
                    label: label.into(),
                    layout: Layout::of(kind, self.scene.is_linear()),
                    field,
                    list,
                    rule,
                });
            }
            return;
        }
        let Field { path, value } = &field;
        for (index, item) in value.items().iter().enumerate() {
            let item_kind = match (kind, &value.kind) {
                (Type::List(item), _) => item,
                (Type::Stops(_), _) | (_, Kind::Tuple(Some(_), _)) => kind,
                _ => &Type::Number,
            };
            if may_hold_keys(item) {
                let (path, label) = (joined(path, index), joined(label, index));
                self.visit(&path, &label, item, item_kind, rule);
            }
        }
        for own in value.fields() {
            let has_own_rows = matches!(&*own.key, "children" | "nodes" | "effects" | "params");
            if has_own_rows || !may_hold_keys(&own.value) {
                continue;
            }
            let records = path::records_or_animation_of(kind, value.name());
            let info = records.iter().find_map(|record| record.field(&own.key));
            let (kind, rule) = info.map_or((&Type::Number, Rule::ANY), |own| (&own.kind, own.rule));
            let (path, label) = (joined(path, &own.key), joined(label, &own.key));
            self.visit(&path, &label, &own.value, kind, rule);
        }
    }
}

fn may_hold_keys(value: &Value) -> bool {
    matches!(value.name(), Some("Keys" | "Loop" | "Param")) || value.parts().any(may_hold_keys)
}
