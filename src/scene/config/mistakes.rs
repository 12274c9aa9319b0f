//! Says what is wrong with an `fxrun.toml` in terms of its own keys, where the TOML reader speaks
//! of Rust's types.

use std::sync::Arc;

use toml::de::{DeTable, Error};

use super::{
    keys::{SettingType, Table},
    settings::{TABLES, TOP_TABLE},
};
use crate::diagnostic::{Diagnostic, Source, Span, debris, suggest};

pub fn explain(source: &Arc<Source>, error: &Error) -> Diagnostic {
    let span = Span::new(source, error.span().unwrap_or(0..0));
    let explained = match DeTable::parse(&source.text) {
        Ok(document) => wrong_entry(document.get_ref(), TOP_TABLE, &span),
        Err(_) => debris::old_line_ends(source).or_else(|| wrong_syntax(error, &span)),
    };
    explained
        .unwrap_or_else(|| Diagnostic::error(error.message()))
        .or_at(&span)
}

/// The report on the key or the value at `span`, in a file that is good TOML.
fn wrong_entry(entries: &DeTable, table: Table, span: &Span) -> Option<Diagnostic> {
    entries.iter().find_map(|(key, value)| {
        let Some(setting) = table.setting(key.get_ref()) else {
            return key
                .span()
                .contains(&span.range.start)
                .then(|| unknown_key(key.get_ref(), table));
        };
        if let (SettingType::Table(inner), Some(entries)) =
            (&setting.kind, value.get_ref().as_table())
        {
            return wrong_entry(entries, *inner, span);
        }
        let written = Span::new(&span.source, value.span());
        let message = format!(
            "`{}` must be {}, but is `{}`",
            setting.path(),
            setting.wanted(),
            written.text().lines().next()?
        );
        written
            .range
            .contains(&span.range.start)
            .then(|| Diagnostic::error(message).at(&written))
    })
}

fn unknown_key(key: &str, table: Table) -> Diagnostic {
    let place = if table.name.is_empty() {
        "the top of the file".into()
    } else {
        format!("`[{}]`", table.name)
    };
    let report = Diagnostic::error(format!("{place} has no key `{key}`"));
    let names = |table: Table| {
        table
            .settings()
            .map(|setting| setting.name)
            .collect::<Vec<_>>()
    };
    if let Some(hint) = suggest::likely(key, &names(table)) {
        return report.hint(hint);
    }
    let home = |other: Table| {
        let name = suggest::meant(key, &names(other))?;
        let place = if other.name.is_empty() {
            "above the first table".into()
        } else {
            format!("under `[{}]`", other.name)
        };
        Some(format!("`{name}` goes {place}"))
    };
    let homes: Vec<_> = TABLES.into_iter().filter_map(home).collect();
    if homes.is_empty() {
        report.suggest(key, names(table))
    } else {
        homes.into_iter().fold(report, Diagnostic::hint)
    }
}

/// Goes by the line that the TOML reader stopped in.
fn wrong_syntax(error: &Error, span: &Span) -> Option<Diagnostic> {
    let (line_number, _) = span.line_and_column();
    let line = span.source.text.lines().nth(line_number - 1)?.trim_ascii();
    let before_strings = line.split(['"', '\'', '#']).next()?;
    if let Some(report) = debris::in_text(before_strings) {
        return Some(report);
    }
    if error.message().starts_with("duplicate key") {
        return Some(Diagnostic::error(format!(
            "`{}` is given twice",
            span.text()
        )));
    }
    if line.starts_with(['/', ';']) || line.contains(" //") {
        return Some(Diagnostic::error("comments in TOML start with `#`"));
    }
    let (key, value) = line.split_at(line.find(['=', ':'])?);
    let key = key.trim();
    if let Some(value) = value.strip_prefix(':') {
        return Some(
            Diagnostic::error("TOML puts `=` after a key, not `:`")
                .hint(format!("write `{key} = {}`", value.trim())),
        );
    }
    if value.contains('\\') && value.contains('"') {
        let report = Diagnostic::error("a `\\` in this string begins no valid escape");
        return Some(report.hint("write the path with `/`, or put it in single quotes"));
    }
    let setting = TABLES.into_iter().find_map(|table| table.setting(key))?;
    Some(
        Diagnostic::error(format!("the value of `{key}` is not valid TOML"))
            .hint(format!("it must be {}", setting.wanted())),
    )
}
