//! Variants: named sets of values for a file's parameters.

use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    scene::path::{Change, Edit, TreeEditor},
    syntax::{Field, Kind, Value},
};

/// Writes a variant's values into the `params` of a file. A parameter that has been edited since the
/// file was `written` keeps its value.
pub fn apply(name: &str, written: &Value, editor: &mut TreeEditor) -> Result<(), Diagnostic> {
    let tree = editor.tree().clone();
    let all = tree.get("variants").map_or(&[][..], Value::fields);
    let Some(variant) = all.iter().find(|variant| variant.key == name) else {
        let file = written.span.source.path.display();
        let report = Diagnostic::error(format!("{file} has no variant `{name}`"));
        return Err(report.suggest(name, all.iter().map(|variant| &variant.key)));
    };
    for field in variant.value.fields() {
        let param_in = |tree: &Value| tree.get("params")?.get(&field.key).cloned();
        let both = param_in(written).zip(param_in(&tree));
        if both.is_some_and(|(before, now)| before.is(&now)) {
            editor.apply(&Edit {
                path: field.key.clone(),
                span: field.key_span.clone(),
                change: Change::Set(field.value.clone()),
            })?;
        }
    }
    Ok(())
}

/// Reports what is wrong with any variant, chosen or not, short of the values themselves.
pub fn check(variants: &[Field], params: &[Field], found: &mut Diagnostics) {
    for variant in variants {
        // It may become part of a file's name.
        let is_plain = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
        if variant.key.is_empty() || !variant.key.chars().all(is_plain) {
            let message = "a variant's name holds only letters, digits, `_` and `-`";
            found.push(Diagnostic::error(message).at(&variant.key_span));
        }
        if !matches!(variant.value.kind, Kind::Map(_) | Kind::Record(None, _)) {
            let message = "a variant must be a map of parameters, as in `{\"color\": \"red\"}`";
            found.push(Diagnostic::error(message).at(&variant.value.span));
        }
        let names = || params.iter().map(|param| &param.key);
        for Field { key, key_span, .. } in variant.value.fields() {
            if !names().any(|name| name == key) {
                let report = Diagnostic::error(format!("no parameter is named `{key}`"));
                found.push(report.at(key_span).suggest(key, names()));
            }
        }
    }
}
