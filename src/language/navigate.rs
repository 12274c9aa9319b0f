//! Goes to where a name is given, and changes it wherever it is used.

use std::path::PathBuf;

use lsp_types::{Position, Range, TextEdit};

use super::{
    document::OpenFile,
    names::{self, Mention, Named},
    text::Text,
};
use crate::{
    Diagnostic,
    scene::{Settings, name_mistake, record::Record},
    syntax::{self, Value},
};

/// All the mentions in a scene, and which of them is at the position.
fn mentions_at(document: &OpenFile, position: Position) -> Option<(Vec<Mention>, usize)> {
    let offset = document.text.offset(position);
    let all = names::in_scene(document.tree(), document);
    let index = all
        .iter()
        .position(|mention| mention.span.range.contains(&offset))?;
    Some((all, index))
}

fn definition_in<'a>(all: &'a [Mention], named: Named, name: &str) -> Option<&'a Mention> {
    all.iter()
        .find(|mention| mention.is_definition && mention.is_of(named, name))
}

/// The file and the place where the node, the parameter or the file at a position is.
pub fn definition(document: &OpenFile, position: Position) -> Option<(PathBuf, Range)> {
    let (mut all, index) = mentions_at(document, position)?;
    let wanted = &all[index];
    if wanted.named == Named::File {
        return Some((document.find_file(&wanted.value)?.path, Range::default()));
    }
    let mut span = definition_in(&all, wanted.named, &wanted.name)?
        .span
        .clone();
    let mut tree = document.tree().clone();
    // `torch/flame` goes on into the file that `torch` includes.
    for name in wanted.rest.clone().split('/').skip(1) {
        let file = holder_of(&tree, span.range.start)?.get("file")?;
        tree = syntax::parse_unfinished(&document.named_file(file)?);
        all = names::in_scene(&tree, document);
        span = definition_in(&all, Named::Node, name)?.span.clone();
    }
    let path = span.source.path.clone();
    let range = if path == document.path() {
        document.text.range(span.range)
    } else {
        Text::new(&path, &span.source.text).range(span.range)
    };
    Some((path, range))
}

/// The value that has a field whose value begins at `offset`.
fn holder_of(value: &Value, offset: usize) -> Option<&Value> {
    let mut parts = value.parts();
    let part = parts.find(|part| part.span.range.contains(&offset))?;
    if part.span.range.start == offset {
        return Some(value);
    }
    holder_of(part, offset)
}

/// The place and the name of what can be renamed at a position.
pub fn renamable(document: &OpenFile, position: Position) -> Option<(Range, String)> {
    let (all, index) = mentions_at(document, position)?;
    let mention = Some(&all[index]).filter(|mention| mention.named != Named::File)?;
    let range = document.text.range(mention.span.range.clone());
    Some((range, mention.name.clone()))
}

/// The changes to this file that give the node or the parameter at a position a new name.
pub fn rename(
    document: &OpenFile,
    position: Position,
    name: &str,
) -> Result<Vec<TextEdit>, Diagnostic> {
    let (all, index) = mentions_at(document, position)
        .filter(|(all, index)| all[*index].named != Named::File)
        .ok_or_else(|| Diagnostic::error("only nodes and parameters can be renamed"))?;
    let old = &all[index];
    if let Some(mistake) = name_mistake(name) {
        return Err(mistake);
    }
    let has_it = |mention: &Mention| mention.is_definition && mention.name == name;
    if name != old.name && (all.iter().any(has_it) || Settings::info().field(name).is_some()) {
        return Err(Diagnostic::error(format!("the name `{name}` is taken")));
    }
    let change = |mention: &Mention| TextEdit {
        range: document.text.range(mention.span.range.clone()),
        new_text: mention.renamed(name),
    };
    let same = all.iter().filter(|other| other.is_of(old.named, &old.name));
    Ok(same.map(change).collect())
}
