//! Checks the open documents, and puts each report where an editor shows it.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, Range};

use super::{document::OpenFile, files::real_path, text::Text, uri};
use crate::{
    Diagnostic, Severity, Span,
    syntax::{self, Value},
};

/// Each file's reports, by its URI. An open file of fxrun's is listed even if it has none.
type Reports = BTreeMap<String, Vec<lsp_types::Diagnostic>>;

pub fn check(documents: &mut BTreeMap<PathBuf, OpenFile>) -> Reports {
    let checked: Vec<_> = documents.values_mut().map(OpenFile::check).collect();
    let mut reports = Reports::new();
    for (document, found) in documents.values().zip(checked) {
        let Some(found) = found else { continue };
        reports.entry(document.uri.to_string()).or_default();
        for (uri, report) in found
            .iter()
            .flat_map(|found| placed(found, document, documents))
        {
            // Two scenes may use the same broken shader.
            let list = reports.entry(uri).or_default();
            if !list.contains(&report) {
                list.push(report);
            }
        }
    }
    reports
}

/// What is wrong in another file shows there, and also where the document names that file.
fn placed(
    found: &Diagnostic,
    document: &OpenFile,
    open: &BTreeMap<PathBuf, OpenFile>,
) -> Vec<(String, lsp_types::Diagnostic)> {
    let own_uri = document.uri.to_string();
    let top = || first_line(&document.tree().name_span(), &document.text);
    let span = match &found.span {
        None => return vec![(own_uri, report(found, top()))],
        Some(span) if span.source.path == document.path() => {
            return vec![(own_uri, report(found, first_line(span, &document.text)))];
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
    let Some(location) = location(span, open) else {
        return vec![(own_uri, here)];
    };
    let there = (location.uri.to_string(), report(found, location.range));
    here.related_information = Some(vec![DiagnosticRelatedInformation {
        location,
        message: found.message.clone(),
    }]);
    vec![(own_uri, here), there]
}

fn report(found: &Diagnostic, range: Range) -> lsp_types::Diagnostic {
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

fn first_line(span: &Span, text: &Text) -> Range {
    text.range(span.first_line())
}

/// `None` for a text that is no file, such as a built-in default.
fn location(span: &Span, open: &BTreeMap<PathBuf, OpenFile>) -> Option<Location> {
    let path = real_path(&span.source.path);
    if let Some(document) = open
        .values()
        .find(|document| real_path(document.path()) == path)
    {
        return Some(Location::new(
            document.uri.clone(),
            first_line(span, &document.text),
        ));
    }
    let uri = uri::from_path(&path).filter(|_| path.is_file())?;
    Some(Location::new(
        uri,
        first_line(span, &Text::new(&path, &span.source.text)),
    ))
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
