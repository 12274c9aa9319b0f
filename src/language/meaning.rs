//! What each value in a tree is meant to be, by the scene's declarations.

use std::borrow::Cow;

use super::document::OpenFile;
use crate::{
    effect::{Role, Shader},
    scene::{
        Settings, path,
        record::{FieldInfo, Record, RecordInfo, Rule, Type},
        shader_info,
    },
    syntax::{self, Field, Kind, Token, Value},
};

/// What belongs in a place.
#[derive(Clone)]
pub enum Due {
    Unknown,
    Value(Type),
    /// A list of keys or stops, and one of them: a place, a value and perhaps an easing.
    Entries(Type),
    Entry(Type),
    ParamName,
}

/// A value, with what is known of where it stands.
#[derive(Clone)]
pub struct CursorPlace<'a> {
    pub value: &'a Value,
    pub due: Due,
    /// The innermost field that it is in, and the value that has that field.
    pub field: Option<FieldInfo>,
    pub holder: &'a Value,
}

/// What a token is.
pub enum Meaning<'a> {
    /// The name of a field of this value.
    FieldName(CursorPlace<'a>),
    Value(CursorPlace<'a>),
}

/// `None` for a token that the tree has no place for.
pub fn meaning_of<'a>(token: Token, tree: &'a Value, document: &OpenFile) -> Option<Meaning<'a>> {
    let mut place = CursorPlace::root(tree);
    while place.value.span.range.start != token.start {
        let is_field_name = place
            .value
            .fields()
            .iter()
            .any(|field| field.key_span.range == token.contents());
        // Until its colon is typed, a first field reads as an item.
        let is_first_field_name = place
            .value
            .items()
            .iter()
            .any(|item| item.span.range == token.range())
            && matches!(place.value.kind, Kind::Tuple(..))
            && !place.declared_fields(document).is_empty();
        if is_field_name || is_first_field_name {
            return Some(Meaning::FieldName(place));
        }
        place = place
            .children(document, |child| child.span.range.contains(&token.start))
            .pop()?;
    }
    Some(Meaning::Value(place))
}

impl<'a> CursorPlace<'a> {
    pub fn root(tree: &'a Value) -> Self {
        Self {
            value: tree,
            due: Due::Value(Type::Record(Settings::info())),
            field: None,
            holder: tree,
        }
    }

    /// The fields that its value may have.
    pub fn declared_fields(&self, document: &OpenFile) -> Vec<FieldInfo> {
        self.records(document)
            .iter()
            .flat_map(|record| record.fields.clone())
            .collect()
    }

    fn records(&self, document: &OpenFile) -> Vec<Cow<'static, RecordInfo>> {
        let name = self.value.name();
        match &self.due {
            _ if name == Some("Param") => Vec::new(),
            Due::Value(Type::Map) => self
                .declared_by_file(document)
                .into_iter()
                .map(Cow::Owned)
                .collect(),
            Due::Value(kind) => path::records_or_animation_of(kind, name),
            _ => Vec::new(),
        }
    }

    /// The values directly within it that are `wanted`.
    pub fn children(&self, document: &OpenFile, wanted: impl Fn(&Value) -> bool) -> Vec<Self> {
        if self.value.fields().is_empty() {
            let items = self
                .value
                .items()
                .iter()
                .enumerate()
                .filter(|(_, item)| wanted(item));
            return items
                .map(|(index, item)| Self {
                    value: item,
                    due: self.due_in_item(index),
                    ..self.clone()
                })
                .collect();
        }
        let records = self.records(document);
        let place = |written: &'a Field| {
            let field = records
                .iter()
                .find_map(|record| record.field(&written.key))
                .cloned();
            let due = field
                .as_ref()
                .map_or(Due::Unknown, |field| Due::Value(field.kind.clone()));
            Self {
                value: &written.value,
                due,
                field,
                holder: self.value,
            }
        };
        self.value
            .fields()
            .iter()
            .filter(|field| wanted(&field.value))
            .map(place)
            .collect()
    }

    fn due_in_item(&self, index: usize) -> Due {
        match (&self.due, self.value.name()) {
            (_, Some("Param")) => Due::ParamName,
            (Due::Entries(kind), _) => Due::Entry(kind.clone()),
            (Due::Entry(kind), _) if index == 1 => Due::Value(kind.clone()),
            (Due::Entry(_), _) if index == 2 => Due::Value(Type::Easing),
            (Due::Value(Type::List(item) | Type::OneOrList(item)), _) => {
                Due::Value((**item).clone())
            }
            (Due::Value(Type::Stops(item)), _) => Due::Entry((**item).clone()),
            (Due::Value(kind), Some("Keys" | "Loop")) if kind.is_animatable() => {
                Due::Entries(kind.clone())
            }
            (Due::Value(kind), Some("Random")) if kind.is_animatable() => Due::Value(kind.clone()),
            (Due::Value(kind), None) if kind.is_animatable() => Due::Value(Type::Number),
            _ => Due::Unknown,
        }
    }

    /// For a `values` or a `textures`: the parameters of the shader or the scene that the `file`
    /// beside it names.
    fn declared_by_file(&self, document: &OpenFile) -> Option<RecordInfo> {
        let file = self.holder.get("file")?;
        let name = file.text()?;
        let source = document.named_file(file)?;
        if self.holder.name() == Some("Include") {
            let parameter = |field: &Field| FieldInfo {
                name: field.key.clone(),
                doc: format!("A parameter of {name}."),
                default: field.value.to_string(),
                rule: Rule::ANY,
                kind: Type::Number,
            };
            let fields = syntax::parse_unfinished(&source)
                .get("params")?
                .fields()
                .iter()
                .map(parameter)
                .collect();
            return Some(RecordInfo {
                name: name.into(),
                doc: String::new(),
                fields,
            });
        }
        let role = Role::of_file(&source.text)?;
        let shader = Shader::new(source, role).ok()?;
        let wants_textures = self.field.as_ref()?.name == "textures";
        let mut record = shader_info(name, &shader);
        record
            .fields
            .retain(|field| matches!(field.kind, Type::File(_)) == wants_textures);
        Some(record)
    }
}
