//! What each pair of brackets in an outline holds, by the scene's declarations.

use std::{borrow::Cow, collections::HashMap, rc::Rc};

use super::{
    document::Document,
    outline::{Outline, Slot},
};
use crate::{
    AssetSource, FileSystem,
    assets::{Assets, File},
    effect::{Role, Shader},
    scene::{
        Config, Settings, animation_records, easings, path,
        record::{FieldInfo, Record, RecordInfo, Type},
        shader_info,
    },
};

#[derive(Clone, Default)]
pub enum Holds {
    #[default]
    Unknown,
    Fields(Rc<Vec<Cow<'static, RecordInfo>>>),
    /// Any number of one type.
    Items(Type),
    /// A list of tuples, and one such tuple: a place, a value and perhaps an easing.
    Entries(Type),
    Entry(Type),
    /// The list within `Keys(…)`.
    Keys(Type),
    ParamName,
}

pub struct Meaning<'a> {
    pub outline: Outline<'a>,
    pub holds: Vec<Holds>,
    document: &'a Document,
}

impl<'a> Meaning<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut meaning =
            Self { outline: Outline::new(&document.text), holds: vec![Holds::Items(Type::Record(Settings::info()))], document };
        // Looking a kind's fields up is the costly part, and a file has few kinds.
        let mut known = HashMap::new();
        for index in 1..meaning.outline.groups.len() {
            let (group, kind) = (&meaning.outline.groups[index], meaning.type_at(meaning.outline.groups[index].within));
            let holds = match (&meaning.holds[group.within.group], kind, group.name, group.bracket) {
                (.., Some("Param"), _) => Holds::ParamName,
                (Holds::Keys(kind), ..) => Holds::Entries(kind.clone()),
                (Holds::Entries(kind), ..) => Holds::Entry(kind.clone()),
                (_, Some(Type::List(item)), _, b'[') => Holds::Items(*item),
                (_, Some(Type::Stops(item)), _, b'[') => Holds::Entries(*item),
                (_, Some(Type::Map), ..) => {
                    meaning.declared_by_file(group.within).map_or(Holds::Unknown, |record| Holds::Fields(vec![Cow::Owned(record)].into()))
                }
                (_, Some(kind), Some("Keys" | "Loop"), _) if kind.is_animatable() => Holds::Keys(kind),
                (_, Some(kind), Some("Random"), _) if kind.is_animatable() => Holds::Items(kind),
                (_, Some(kind), None, b'(') if kind.is_animatable() => Holds::Items(Type::Number),
                (_, Some(kind), Some(name), _) if kind.is_animatable() => Holds::Fields(Rc::new(
                    animation_records(&kind).into_iter().filter(|record| record.name == name).map(Cow::Owned).collect(),
                )),
                (_, Some(kind @ (Type::Node | Type::Effect)), name, b'(') => Holds::Fields(
                    known.entry((matches!(kind, Type::Node), name)).or_insert_with(|| Rc::new(path::records_of(&kind, name))).clone(),
                ),
                (_, Some(kind), name, b'(') => Holds::Fields(path::records_of(&kind, name).into()),
                _ => Holds::Unknown,
            };
            meaning.holds.push(holds);
        }
        meaning
    }

    pub fn fields(&self, group: usize) -> impl Iterator<Item = &FieldInfo> {
        let records = if let Holds::Fields(records) = &self.holds[group] { &records[..] } else { &[] };
        records.iter().flat_map(|record| &record.fields)
    }

    /// The type of the value that is due.
    pub fn type_at(&self, slot: Slot) -> Option<Type> {
        match (&self.holds[slot.group], slot.index) {
            (Holds::Fields(_), _) => {
                self.fields(slot.group).find(|field| Some(field.name.as_str()) == slot.key).map(|field| field.kind.clone())
            }
            (Holds::Items(kind), _) | (Holds::Entry(kind), 1) => Some(kind.clone()),
            (Holds::Entry(_), 2) => Some(easings()),
            _ => None,
        }
    }

    /// The parameters of the shader or the scene that the `file` beside a `values` names.
    fn declared_by_file(&self, slot: Slot) -> Option<RecordInfo> {
        let (name, loader) = (self.outline.string_field(slot.group, "file")?, &self.document.loader);
        let config = || Config::nearest(&mut Assets::new(std::sync::Arc::new(FileSystem)), &loader.folder()).ok();
        let folders = [loader.folder()].into_iter().chain(std::iter::once_with(config).flatten().flat_map(|config| config.asset_dirs));
        let read = |path: std::path::PathBuf| {
            loader
                .assets
                .lent
                .get(&path)
                .map(|open| open.bytes.clone())
                .or(FileSystem.read(&path).ok())
                .map(|bytes| File::new(&path, bytes))
        };
        let source = folders.map(|folder| folder.join(name)).find_map(read)?.text().ok()?;
        if self.outline.groups[slot.group].name == Some("Include") {
            let field = |field: &crate::syntax::Field| FieldInfo {
                name: field.key.clone(),
                doc: format!("A parameter of {name}."),
                default: field.value.to_string(),
                rule: crate::scene::record::Rule::ANY,
                kind: Type::Number,
            };
            return Some(RecordInfo {
                name: name.into(),
                doc: String::new(),
                fields: crate::syntax::parse(&source).ok()?.get("params")?.fields().iter().map(field).collect(),
            });
        }
        let shader = Shader::new(source.clone(), Role::Effect).or_else(|_| Shader::new(source, Role::Material)).ok()?;
        let mut record = shader_info(name, &shader);
        record.fields.retain(|field| matches!(field.kind, Type::File(_)) == (slot.key == Some("textures")));
        Some(record)
    }
}
