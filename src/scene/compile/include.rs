//! Opens an included file, and works out the values of its parameters.

use std::{collections::HashMap, path::Path};

use super::{edits::PendingEdits, variants};
use crate::{
    assets::File,
    diagnostic::Diagnostic,
    limits,
    scene::{
        decode::{Decoder, FileRef, Scope, ValueMap, driven::marked},
        model::{Include, Node},
        path::TreeEditor,
    },
    syntax::{self, Kind, Value},
    value::{Salt, SeedOwner},
};

type Params = HashMap<String, Value>;

pub fn parse_file(file: &File) -> Result<TreeEditor, Diagnostic> {
    syntax::parse(&file.text()?).map(TreeEditor::new)
}

pub fn params_of(tree: &Value) -> Params {
    let fields = tree.get("params").map_or(&[][..], Value::fields);
    let entry = |field: &syntax::Field| (field.key.clone(), field.value.clone());
    fields.iter().map(entry).collect()
}

/// The file's tree with its edits, and the scope to read it in. `include` is the node that names it.
pub fn open(
    file: &FileRef,
    fields: &Include,
    include: &Node,
    edits: &mut PendingEdits,
    decoder: &mut Decoder,
) -> Option<(Value, Scope)> {
    refuse_endless_nesting(file, decoder)?;
    let parsed = file.load(decoder, (), parse_file)?;
    let mut unedited = TreeEditor::clone(&parsed);
    if let Some(name) = &fields.variant
        && let Err(error) = variants::apply(name, parsed.tree(), &mut unedited)
    {
        decoder.found.push(error.at(&file.span));
    }
    let written = unedited.tree();
    let mut params = params_of(written);
    give_values(&fields.values, file, &mut params, decoder);

    let prefix = format!("{}/", include.path);
    let edited = edits.apply(&unedited, Some(include), &prefix, &mut decoder.found);
    // An edit to one of the part's parameters outranks the `Include`'s own value.
    if !edited.is(written) {
        for (name, value) in params_of(&edited) {
            let before = written.get("params").and_then(|all| all.get(&name));
            if before.is_none_or(|before| !before.is(&value)) {
                params.insert(name, value);
            }
        }
    }
    let of_part = Salt {
        owner: SeedOwner::Part,
        value: include.id,
    };
    let shared_salts = decoder.scope.shared_salts.clone().with(&params, of_part);
    decoder.driven.mark(&mut params, &prefix);
    let scope = Scope {
        prefix,
        seed: include.id,
        shared_salts,
        params,
        folder: file.file.path.parent().unwrap_or(Path::new("")).into(),
        chain: [&decoder.scope.chain[..], &[file.file.key]].concat(),
    };
    Some((edited, scope))
}

fn refuse_endless_nesting(file: &FileRef, decoder: &mut Decoder) -> Option<()> {
    let chain = &decoder.scope.chain;
    let message = if chain.contains(&file.file.key) {
        let path = file.file.path.display();
        format!("{path} includes itself: an include cycle")
    } else if chain.len() > limits::INCLUDE_DEPTH {
        let limit = limits::INCLUDE_DEPTH;
        format!("includes nest deeper than the limit of {limit}")
    } else {
        return Some(());
    };
    decoder.give_up(Diagnostic::error(message).at(&file.span))
}

fn give_values(values: &ValueMap, file: &FileRef, params: &mut Params, decoder: &mut Decoder) {
    for field in &values.0 {
        let key = &field.key;
        let mut value = field.value.clone();
        substitute(&mut value, decoder);
        if let Some(param) = params.get_mut(key) {
            *param = value;
            continue;
        }
        let message = format!("{} has no parameter `{key}`", file.file.path.display());
        let report = Diagnostic::error(message).at(&field.key_span);
        decoder.found.push(report.suggest(key, params.keys()));
    }
}

/// Replaces each `Param` in a value that is about to leave the file whose parameters it means.
fn substitute(value: &mut Value, decoder: &mut Decoder) {
    let replaced = decoder.resolved(value, |resolved, decoder| {
        let slots = decoder.driven.claim(resolved);
        let mut resolved = resolved.clone();
        match &mut resolved.kind {
            Kind::Tuple(_, items) | Kind::List(items) => {
                for item in items {
                    substitute(item, decoder);
                }
            }
            Kind::Record(_, fields) | Kind::Map(fields) => {
                for field in fields {
                    substitute(&mut field.value, decoder);
                }
            }
            _ => {}
        }
        Some(
            slots
                .into_iter()
                .fold(resolved, |value, slot| marked(slot, value)),
        )
    });
    if let Some(replaced) = replaced {
        *value = replaced;
    }
}
