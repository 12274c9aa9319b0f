//! Reads a path one part at a time, through what is written and the defaults of what is not.

use std::borrow::Cow;

use super::hops::{DEFAULT_ORIGIN, Hop};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    scene::{
        Effect, Life, animation_records,
        model::effect_name,
        node_records,
        record::{Record, RecordInfo, Type},
    },
    syntax::{self, Field, Kind, Value},
};

/// The names of a vector's, a colour's or a range's components, by their place.
const COMPONENT_NAMES: [&[&str]; 4] = [&["x", "r", "min"], &["y", "g", "max"], &["z", "b"], &["a"]];

/// The declarations of the fields that a value of this type, beginning with `name`, may have.
pub fn records_of(kind: &Type, name: Option<&str>) -> Vec<Cow<'static, RecordInfo>> {
    let is_named = |info: &RecordInfo| Some(info.name.as_str()) == name;
    match kind {
        Type::Record(info) => vec![Cow::Borrowed(*info)],
        Type::OneOf(choices) => choices
            .iter()
            .filter(|info| is_named(info))
            .map(|info| Cow::Borrowed(*info))
            .collect(),
        Type::Node => node_records()
            .into_iter()
            .filter(|all| is_named(all[0]))
            .flatten()
            .map(Cow::Borrowed)
            .collect(),
        Type::Effect => name.and_then(Effect::info).map_or(Vec::new(), |own| {
            vec![Cow::Owned(own), Cow::Borrowed(Life::info())]
        }),
        _ => Vec::new(),
    }
}

/// The same, for a value that may also be an animation such as `Sine`.
pub fn records_or_animation_of(kind: &Type, name: Option<&str>) -> Vec<Cow<'static, RecordInfo>> {
    if !kind.is_animatable() {
        return records_of(kind, name);
    }
    let animations = name.map_or(Vec::new(), |_| animation_records(kind));
    let is_named = |record: &RecordInfo| Some(record.name.as_str()) == name;
    let named = animations.into_iter().filter(is_named);
    named.map(Cow::Owned).collect()
}

/// A hop, with what must be written before it can be taken.
pub(super) struct PathStep {
    hop: Hop,
    /// The value that the hop leaves, in the longer form that has this part: `(8, 8)` for a size of
    /// `8`.
    written_out: Option<Value>,
    /// The field that the hop enters, if it is not written.
    default: Option<Field>,
}

/// The way to a value. Finding it changes nothing.
pub struct PathWalk<'a> {
    pub value: Cow<'a, Value>,
    kind: Option<Type>,
    steps: Vec<PathStep>,
}

impl<'a> PathWalk<'a> {
    /// A route that has come along `hops` to a written value of this type.
    pub(super) fn starting_at(value: &'a Value, kind: Option<Type>, hops: Vec<Hop>) -> Self {
        let steps = hops
            .into_iter()
            .map(|hop| PathStep {
                hop,
                written_out: None,
                default: None,
            })
            .collect();
        Self {
            value: Cow::Borrowed(value),
            kind,
            steps,
        }
    }

    pub fn hops(&self) -> Vec<Hop> {
        self.steps.iter().map(|step| step.hop.clone()).collect()
    }

    pub(super) fn into_steps(self) -> Vec<PathStep> {
        self.steps
    }

    /// Goes on to `part`. `span` is the whole path's, for messages.
    pub(super) fn step(mut self, part: &str, span: &Span) -> Result<Self, Diagnostic> {
        let missing = |names: Vec<String>| {
            let message = format!("`{}` has no part `{part}`", span.text());
            Diagnostic::error(message).at(span).suggest(part, names)
        };
        let component = COMPONENT_NAMES
            .iter()
            .position(|names| names.contains(&part));
        let index = part.parse().ok().or(component);
        let written_out = self.written_out(index)?;
        if let Some(longer) = &written_out {
            self.value = Cow::Owned(longer.clone());
        }
        let records = self
            .kind
            .as_ref()
            .map_or(Vec::new(), |kind| records_of(kind, self.value.name()));
        let declared = records.iter().find_map(|record| record.field(part));
        let is_shader = records
            .first()
            .is_some_and(|record| record.name == "Shader");
        match &self.value.kind {
            // A user's parameters are reached like a built-in effect's.
            Kind::Record(..) if is_shader && declared.is_none() => {
                let is_texture = self
                    .value
                    .get("textures")
                    .is_some_and(|all| all.get(part).is_some());
                self.step(if is_texture { "textures" } else { "values" }, span)?
                    .step(part, span)
            }
            Kind::Record(..) if declared.is_none() && !records.is_empty() => Err(missing(
                records
                    .iter()
                    .flat_map(|record| &record.fields)
                    .map(|field| field.name.clone())
                    .collect(),
            )),
            Kind::Record(..) | Kind::Map(_) => {
                let mut step = PathStep {
                    hop: Hop::field(part),
                    written_out,
                    default: None,
                };
                if self.value.get(part).is_none() {
                    let value = match declared.filter(|field| !field.default.is_empty()) {
                        Some(field) => parse_default(&field.default)?,
                        None => {
                            Value::new(span.clone(), Kind::Record(Some("None".into()), Vec::new()))
                        }
                    };
                    step.default = Some(Field {
                        key: part.into(),
                        key_span: span.clone(),
                        value,
                    });
                }
                Ok(self.take(step, declared.map(|field| field.kind.clone())))
            }
            Kind::Tuple(_, items) | Kind::List(items) => {
                let name_of = |item: &Value| item.name().map(|_| effect_name(item));
                // A number is always a place, so the items' names need not be read.
                let is_place = part.parse().is_ok_and(|place: usize| place < items.len());
                let named = if is_place {
                    None
                } else {
                    items
                        .iter()
                        .position(|item| name_of(item).as_deref() == Some(part))
                };
                let Some(index) = named.or(index).filter(|&index| index < items.len()) else {
                    return Err(missing(items.iter().filter_map(name_of).collect()));
                };
                let item_kind = match &self.kind {
                    Some(Type::List(item) | Type::OneOrList(item)) => Some(Type::clone(item)),
                    _ => None,
                };
                Ok(self.take(
                    PathStep {
                        hop: Hop::Item(index),
                        written_out,
                        default: None,
                    },
                    item_kind,
                ))
            }
            _ => Err(missing(Vec::new())),
        }
    }

    /// The value in a longer form, where its short one lacks the part at `index`.
    fn written_out(&self, index: Option<usize>) -> Result<Option<Value>, Diagnostic> {
        let tuple =
            |items: Vec<Value>| Value::new(self.value.span.clone(), Kind::Tuple(None, items));
        Ok(match (&self.kind, &self.value.kind) {
            (Some(Type::Range | Type::Size), Kind::Number(_)) => {
                Some(tuple(vec![Value::clone(&self.value); 2]))
            }
            (Some(Type::Vector), Kind::Tuple(None, items))
                if index == Some(2) && items.len() == 2 =>
            {
                Some(tuple([&items[..], &[parse_default("0")?]].concat()))
            }
            (Some(Type::Record(_)), Kind::Record(Some(name), _)) if name == "None" => {
                Some(parse_default("()")?)
            }
            _ => None,
        })
    }

    fn take(mut self, step: PathStep, kind: Option<Type>) -> Self {
        const FOUND: &str = "the step was made for this value";
        self.value = match (&step.default, &self.value) {
            (Some(field), _) => Cow::Owned(field.value.clone()),
            (None, Cow::Borrowed(value)) => Cow::Borrowed(step.hop.part_of(value).expect(FOUND)),
            (None, Cow::Owned(value)) => Cow::Owned(step.hop.part_of(value).expect(FOUND).clone()),
        };
        self.kind = kind;
        self.steps.push(step);
        self
    }
}

/// Takes the steps of a route through the tree that it was found in, writing the defaults on its
/// way.
pub(super) fn write_along(tree: &mut Value, steps: Vec<PathStep>) -> &mut Value {
    let mut value = tree;
    for step in steps {
        if let Some(longer) = step.written_out {
            *value = longer;
        }
        if let (Some(field), Kind::Record(_, fields) | Kind::Map(fields)) =
            (step.default, &mut value.kind)
        {
            let place = place_for(&field, fields);
            fields.insert(place, field);
        }
        value = step
            .hop
            .part_of_mut(value)
            .expect("the route was found in this tree");
    }
    value
}

/// A name comes first, and the nodes within come last.
fn place_for(new: &Field, fields: &[Field]) -> usize {
    match fields.last().map(|last| last.key.as_str()) {
        _ if new.key == "name" => 0,
        Some("nodes" | "children") => fields.len() - 1,
        _ => fields.len(),
    }
}

fn parse_default(ron: &str) -> Result<Value, Diagnostic> {
    syntax::parse(&Source::new(DEFAULT_ORIGIN, ron))
}
