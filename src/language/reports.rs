//! Puts a report where an editor shows it.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use lsp_types::{DiagnosticSeverity, Range};

use super::{document::OpenFile, paths::real_path, text::Text};
use crate::{
    Diagnostic, Severity, Span,
    syntax::{self, Value},
};

/// What is wrong in another file shows where the document names that file.
pub fn report_in(document: &OpenFile, found: &Diagnostic) -> lsp_types::Diagnostic {
    let top = || first_line(&document.tree().name_span(), &document.text);
    let span = match &found.span {
        None => return report(found, top()),
        Some(span) if span.source.path == document.path() => {
            return report(found, first_line(span, &document.text));
        }
        Some(span) => span,
    };
    let mention = mention_of(
        &real_path(&span.source.path),
        document.tree(),
        document,
        &mut HashSet::new(),
    );
    let mut here = report(
        found,
        mention.map_or_else(top, |mention| first_line(&mention, &document.text)),
    );
    here.message = format!(
        "{}:{}: {}",
        span.source.path.display(),
        span.line_and_column().0,
        here.message
    );
    here
}

pub fn report(found: &Diagnostic, range: Range) -> lsp_types::Diagnostic {
    let severity = if found.severity == Severity::Error {
        DiagnosticSeverity::ERROR
    } else {
        DiagnosticSeverity::WARNING
    };
    let message = found
        .hints
        .iter()
        .fold(found.message.clone(), |all, hint| all + "\n" + hint);
    lsp_types::Diagnostic {
        range,
        severity: Some(severity),
        source: Some("fxrun".into()),
        message,
        ..Default::default()
    }
}

pub fn first_line(span: &Span, text: &Text) -> Range {
    text.range(span.first_line())
}

/// The first string within `value` that names the file `wanted`, or names a scene that leads to it.
fn mention_of(
    wanted: &Path,
    value: &Value,
    document: &OpenFile,
    searched: &mut HashSet<PathBuf>,
) -> Option<Span> {
    let Some(written) = value.text() else {
        let mut children = value
            .fields()
            .iter()
            .map(|field| &field.value)
            .chain(value.items());
        return children.find_map(|child| mention_of(wanted, child, document, searched));
    };
    // Only these kinds of file have lines to report on.
    if ![".ron", ".wgsl", ".cube"]
        .iter()
        .any(|extension| written.to_lowercase().ends_with(extension))
    {
        return None;
    }
    let source = document.named_file(value)?;
    let path = real_path(&source.path);
    if path != wanted {
        let is_new_scene = written.to_lowercase().ends_with(".ron") && searched.insert(path);
        let included = is_new_scene.then(|| syntax::parse_unfinished(&source))?;
        mention_of(wanted, &included, document, searched)?;
    }
    Some(value.span.clone())
}
