//! Checks the open documents, and puts each report where an editor shows it.

use std::{collections::BTreeMap, path::PathBuf};

use lsp_types::{DiagnosticRelatedInformation, Location};

use super::{document::EditorDocument, uri};
use crate::{
    Diagnostic, Span,
    language::{
        Text, real_path,
        reports::{first_line, report, report_in},
    },
};

/// Each file's reports, by its URI. An open file of fxrun's is listed even if it has none.
type Reports = BTreeMap<String, Vec<lsp_types::Diagnostic>>;

pub fn check(documents: &mut BTreeMap<PathBuf, EditorDocument>) -> Reports {
    let checked: Vec<_> = documents
        .values_mut()
        .map(|document| document.file.check())
        .collect();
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
    document: &EditorDocument,
    open: &BTreeMap<PathBuf, EditorDocument>,
) -> Vec<(String, lsp_types::Diagnostic)> {
    let own_uri = document.uri.to_string();
    let mut here = report_in(&document.file, found);
    let elsewhere = found
        .span
        .as_ref()
        .filter(|span| span.source.path != document.file.path());
    let Some(location) = elsewhere.and_then(|span| location(span, open)) else {
        return vec![(own_uri, here)];
    };
    let there = (location.uri.to_string(), report(found, location.range));
    here.related_information = Some(vec![DiagnosticRelatedInformation {
        location,
        message: found.message.clone(),
    }]);
    vec![(own_uri, here), there]
}

/// `None` for a text that is no file, such as a built-in default.
fn location(span: &Span, open: &BTreeMap<PathBuf, EditorDocument>) -> Option<Location> {
    let path = real_path(&span.source.path);
    if let Some(document) = open
        .values()
        .find(|document| real_path(document.file.path()) == path)
    {
        return Some(Location::new(
            document.uri.clone(),
            first_line(span, &document.file.text),
        ));
    }
    let uri = uri::from_path(&path).filter(|_| path.is_file())?;
    Some(Location::new(
        uri,
        first_line(span, &Text::new(&path, &span.source.text)),
    ))
}
