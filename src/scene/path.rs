//! Paths such as `look.effects.bloom.threshold`, and edits to what they name.

use std::{borrow::Cow, sync::Arc};

use super::{
    Effect, Life, Settings,
    effect::effect_name,
    node_records,
    record::{FieldInfo, Record, RecordInfo, Type},
};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    syntax::{self, Field, Kind, Value},
};

/// The name under which effects added to `scene` gather.
pub const LIVE_REGION: &str = "live";

#[derive(Clone, Debug)]
pub enum Change {
    Set(Value),
    /// Appends an effect or a node to the list that suits it.
    Add(Value),
    Remove,
}

/// A change that acts as if it were written in the file.
#[derive(Clone, Debug)]
pub struct Edit {
    pub path: String,
    /// Where the path was given.
    pub span: Span,
    pub change: Change,
}

/// One step from a value to a part of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Hop {
    Field(String),
    Item(usize),
}

impl Edit {
    /// Parses `PATH=VALUE`. `origin` names it in messages.
    pub fn parse(assignment: &str, origin: &str) -> Result<Self, Diagnostic> {
        let source = Source::new(origin, assignment);
        let Some((path, value)) = source.text.split_once('=') else {
            return Err(Diagnostic::error("expected `PATH=VALUE`").at(&Span::of(&source, &source.text)));
        };
        let value = syntax::parse_part(&source, value)
            .map_err(|error| error.hint("the value is RON: strings and CSS colours need double quotes"))?;
        Ok(Self { path: path.trim().into(), span: Span::of(&source, path.trim()), change: Change::Set(value) })
    }

    pub fn add(target: &str, ron: &str, origin: &str) -> Result<Self, Diagnostic> {
        let source = Source::new(origin, format!("{target} {ron}"));
        let value = syntax::parse_part(&source, &source.text[target.len()..])?;
        Ok(Self { path: target.into(), span: Span::new(&source, 0..target.len()), change: Change::Add(value) })
    }

    pub fn remove(path: &str, origin: &str) -> Self {
        Self { path: path.into(), span: Span::new(&Source::new(origin, path), 0..path.len()), change: Change::Remove }
    }

    /// The node, parameter or scene field that the path starts with.
    pub fn target(&self) -> &str {
        self.path.split('.').next().unwrap_or_default()
    }

    /// The includes that the path leads through, such as `torch/`.
    pub fn prefix(&self) -> &str {
        &self.path[..self.target().rfind('/').map_or(0, |slash| slash + 1)]
    }

    /// Changes the tree of the file that the path leads into.
    pub fn apply(&self, tree: &mut Value) -> Result<(), Diagnostic> {
        let path = &self.path[self.prefix().len()..];
        match &self.change {
            Change::Set(value) => {
                let place = Walk::along(tree, path, &self.span)?;
                *place.value = value.clone();
            }
            Change::Add(value) => {
                let is_node = node_records().iter().any(|records| Some(records[0].name.as_str()) == value.name());
                let list = match (path, is_node) {
                    ("scene", true) => "nodes".into(),
                    ("scene", false) => {
                        if find_node(tree, LIVE_REGION).is_none() {
                            Self::add("scene", &format!("PostProcess(name: \"{LIVE_REGION}\")"), "add")?.apply(tree)?;
                        }
                        format!("{LIVE_REGION}.effects")
                    }
                    _ if ["nodes", "children", "effects", "sub_emitters", "tints", "points", "targets"]
                        .contains(&path.rsplit('.').next().unwrap_or(path)) =>
                    {
                        path.into()
                    }
                    (_, true) => format!("{path}.children"),
                    (_, false) => format!("{path}.effects"),
                };
                match &mut Walk::along(tree, &list, &self.span)?.value.kind {
                    Kind::List(items) => items.push(value.clone()),
                    _ => return Err(Diagnostic::error(format!("`{list}` is not a list")).at(&self.span)),
                }
            }
            Change::Remove => {
                let mut hops = Walk::along(&mut tree.clone(), path, &self.span)?.hops;
                let written = follow(tree, &hops).is_some();
                match (hops.pop(), follow_mut(tree, &hops).map(|parent| &mut parent.kind)) {
                    (Some(Hop::Item(index)), Some(Kind::List(items))) if written => drop(items.remove(index)),
                    (Some(Hop::Field(key)), Some(Kind::Record(_, fields) | Kind::Map(fields))) if written => {
                        fields.retain(|field| field.key != key)
                    }
                    _ => return Err(Diagnostic::error(format!("`{path}` is not written, so it cannot be removed")).at(&self.span)),
                }
            }
        }
        Ok(())
    }
}

/// Sets a field of an effect that stands by itself.
pub fn set_in_effect(effect: &mut Value, edit: &Edit) -> Result<(), Diagnostic> {
    let start = Walk { value: effect, kind: Some(Type::Effect), hops: Vec::new() };
    let place = edit.path.split('.').try_fold(start, |walk, part| walk.step(part, &edit.span))?;
    if let Change::Set(value) = &edit.change {
        *place.value = value.clone();
    }
    Ok(())
}

/// The value at `path` in one file's tree, or its default; with the hops that lead there.
pub fn get(tree: &Value, path: &str) -> Result<(Value, Vec<Hop>), Diagnostic> {
    let span = Span::new(&Source::new("path", path), 0..path.len());
    let mut tree = tree.clone();
    Walk::along(&mut tree, path, &span).map(|place| (place.value.clone(), place.hops))
}

pub fn follow<'a>(value: &'a Value, hops: &[Hop]) -> Option<&'a Value> {
    hops.iter().try_fold(value, |value, hop| match hop {
        Hop::Field(key) => value.get(key),
        Hop::Item(index) => value.items().get(*index),
    })
}

fn follow_mut<'a>(value: &'a mut Value, hops: &[Hop]) -> Option<&'a mut Value> {
    hops.iter().try_fold(value, |value, hop| match (hop, &mut value.kind) {
        (Hop::Field(key), Kind::Record(_, fields) | Kind::Map(fields)) => fields.iter_mut().find(|f| f.key == *key).map(|f| &mut f.value),
        (Hop::Item(index), Kind::Tuple(_, items) | Kind::List(items)) => items.get_mut(*index),
        _ => None,
    })
}

/// Calls `visit` with every node under `holder` and the hops to it, until it returns true.
pub fn any_node<'a>(holder: &'a Value, hops: &mut Vec<Hop>, visit: &mut impl FnMut(&'a Value, &[Hop]) -> bool) -> bool {
    let key = if hops.is_empty() { "nodes" } else { "children" };
    hops.push(Hop::Field(key.into()));
    for (index, node) in holder.get(key).map_or(&[][..], Value::items).iter().enumerate() {
        hops.push(Hop::Item(index));
        if visit(node, hops) || any_node(node, hops, visit) {
            return true;
        }
        hops.pop();
    }
    hops.pop();
    false
}

fn find_node(tree: &Value, name: &str) -> Option<Vec<Hop>> {
    let mut hops = Vec::new();
    any_node(tree, &mut hops, &mut |node, _| node.get("name").and_then(Value::text) == Some(name)).then_some(hops)
}

/// The declarations of the fields that a value of this type, beginning with `name`, may have.
pub fn records_of(kind: &Type, name: Option<&str>) -> Vec<Cow<'static, RecordInfo>> {
    let is_named = |info: &RecordInfo| Some(info.name.as_str()) == name;
    match kind {
        Type::Record(info) => vec![Cow::Borrowed(*info)],
        Type::OneOf(choices) => choices.iter().filter(|info| is_named(info)).map(|info| Cow::Borrowed(*info)).collect(),
        Type::Node => node_records().into_iter().filter(|all| is_named(all[0])).flatten().map(Cow::Borrowed).collect(),
        Type::Effect => name.and_then(Effect::info).map_or(Vec::new(), |own| vec![Cow::Owned(own), Cow::Borrowed(Life::info())]),
        _ => Vec::new(),
    }
}

/// A place in a tree. Walking to a field that is not written writes its default there.
struct Walk<'a> {
    value: &'a mut Value,
    kind: Option<Type>,
    hops: Vec<Hop>,
}

impl<'a> Walk<'a> {
    fn along(tree: &'a mut Value, path: &str, span: &Span) -> Result<Self, Diagnostic> {
        let mut parts = path.split('.');
        let head = parts.next().unwrap_or_default();
        let (hops, kind) = if let Some(hops) = find_node(tree, head) {
            (hops, Some(Type::Node))
        } else if tree.get("params").is_some_and(|params| params.get(head).is_some()) {
            (vec![Hop::Field("params".into()), Hop::Field(head.into())], None)
        } else if Settings::info().field(head).is_some() {
            parts = path.split('.');
            (Vec::new(), Some(Type::Record(Settings::info())))
        } else {
            let mut names = super::decode::field_names(&[Settings::info()]);
            names.extend(tree.get("params").iter().flat_map(|params| params.fields()).map(|field| field.key.clone()));
            any_node(tree, &mut Vec::new(), &mut |node, _| {
                names.extend(node.get("name").and_then(Value::text).map(Into::into));
                false
            });
            return Err(Diagnostic::error(format!("no node, parameter or scene field is named `{head}`")).at(span).suggest(head, names));
        };
        let value = follow_mut(tree, &hops).expect("these hops were just found");
        parts.try_fold(Self { value, kind, hops }, |walk, part| walk.step(part, span))
    }

    fn step(self, part: &str, span: &Span) -> Result<Self, Diagnostic> {
        let missing =
            |names: Vec<String>| Diagnostic::error(format!("`{}` has no part `{part}`", span.text())).at(span).suggest(part, names);
        let parse = |ron: &str| syntax::parse(&Source::new("default", ron));
        let lane = [&["x", "r", "min"][..], &["y", "g", "max"], &["z", "b"], &["a"]].iter().position(|names| names.contains(&part));
        let index = part.parse().ok().or(lane);
        match (&self.kind, &self.value.kind) {
            // One number for a whole range or size is written out, so that half of it can change.
            (Some(Type::Range | Type::Size), Kind::Number(_)) => self.value.kind = Kind::Tuple(None, vec![self.value.clone(); 2]),
            (Some(Type::Vector), Kind::Tuple(None, items)) if index == Some(2) && items.len() == 2 => {
                self.value.kind = Kind::Tuple(None, [&items[..], &[parse("0")?]].concat());
            }
            (Some(Type::Record(_)), Kind::Record(Some(name), _)) if name == "None" => *self.value = parse("()")?,
            _ => {}
        }
        let records = self.kind.as_ref().map_or(Vec::new(), |kind| records_of(kind, self.value.name()));
        let declared: Option<&FieldInfo> = records.iter().find_map(|record| record.field(part));
        let is_shader = records.first().is_some_and(|record| record.name == "Shader");
        let (hop, kind) = match &mut self.value.kind {
            // A user's parameters are reached like a built-in effect's.
            Kind::Record(..) if is_shader && declared.is_none() => {
                let list = if self.value.get("textures").is_some_and(|all| all.get(part).is_some()) { "textures" } else { "values" };
                return self.step(list, span)?.step(part, span);
            }
            Kind::Record(..) if declared.is_none() && !records.is_empty() => {
                return Err(missing(records.iter().flat_map(|record| &record.fields).map(|field| field.name.clone()).collect()));
            }
            Kind::Record(_, fields) | Kind::Map(fields) => {
                if !fields.iter().any(|field| field.key == part) {
                    let default = declared.map(|field| field.default.as_str()).filter(|default| !default.is_empty());
                    let value = default.map_or_else(|| Ok(nothing(span)), parse)?;
                    fields.push(Field { key: part.into(), key_span: span.clone(), value });
                }
                (Hop::Field(part.into()), declared.map(|field| field.kind.clone()))
            }
            Kind::Tuple(_, items) | Kind::List(items) => {
                let name_of = |item: &Value| item.name().map(|_| effect_name(item));
                let named = items.iter().position(|item| name_of(item).as_deref() == Some(part));
                let found = named.or(index).filter(|&index| index < items.len());
                let item_kind = if let Some(Type::List(item)) = &self.kind { Some((**item).clone()) } else { None };
                (Hop::Item(found.ok_or_else(|| missing(items.iter().filter_map(name_of).collect()))?), item_kind)
            }
            _ => return Err(missing(Vec::new())),
        };
        let value = follow_mut(self.value, std::slice::from_ref(&hop)).expect("this hop was just found");
        Ok(Self { value, kind, hops: [self.hops, vec![hop]].concat() })
    }
}

fn nothing(span: &Span) -> Value {
    Value { span: Span::new(&Arc::clone(&span.source), span.range.clone()), kind: Kind::Record(Some("None".into()), Vec::new()) }
}
