//! Builds the spanned tree with `ron`.
//!
//! A borrowed `RawValue` is a slice of the source, so its address is its span. Each group is read
//! as raw children, and each child again in turn.

use std::{fmt, ops::Range, sync::Arc};

use ron::{error::SpannedError, value::RawValue};
use serde::de::{self, Deserialize, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Field, Kind, Value};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    limits,
};

/// Parses a whole text. Syntax errors come one at a time.
pub fn parse(source: &Arc<Source>) -> Result<Value, Diagnostic> {
    let has_bare_returns = source.text.contains('\r') && !source.text.contains('\n');
    let old_line_ends =
        || Diagnostic::error(format!("the lines of {} end in CR alone", source.path.display())).hint("save it with LF or CRLF");
    // A comment would run to the end of such a file.
    parse_part(source, &source.text).map_err(|error| if has_bare_returns && source.text.contains("//") { old_line_ends() } else { error })
}

/// Parses `text`, which is a slice of the source.
pub fn parse_part(source: &Arc<Source>, text: &str) -> Result<Value, Diagnostic> {
    let parser = Parser { source };
    // ron counts three levels for each struct. A newline may be missing after a last comment.
    let options = ron::Options::default().with_recursion_limit(3 * limits::NESTING + 8);
    let ended = format!("{text}\n");
    options.from_str::<IgnoredAny>(&ended).map_err(|error| parser.syntax_error(text, &error))?;
    let raw: &RawValue = options.from_str(&ended).map_err(|error| parser.syntax_error(text, &error))?;
    let value = without_trivia(raw);
    let start = value.as_ptr() as usize - ended.as_ptr() as usize;
    parser.value(&text[start..start + value.len()], 0)
}

/// Where each of a container's values is written, with any `Some(…)` around it, which the tree leaves out.
pub fn written_children(container: &Value) -> Vec<Range<usize>> {
    let body = &container.span.text()[container.name().map_or(0, str::len)..];
    let children = match ron::from_str(body) {
        Ok(Level::Items(items)) => items,
        Ok(Level::Fields(fields)) => fields.into_iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    };
    children.into_iter().map(|child| Span::of(&container.span.source, child).range).collect()
}

fn without_trivia(raw: &RawValue) -> &str {
    raw.trim().get_ron()
}

struct Parser<'a> {
    source: &'a Arc<Source>,
}

impl Parser<'_> {
    fn value(&self, text: &str, depth: usize) -> Result<Value, Diagnostic> {
        let span = Span::of(self.source, text);
        if depth > limits::NESTING {
            return Err(too_deep().at(&span));
        }
        let name_end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let (name, rest) = text.split_at(name_end);
        let is_literal = name.starts_with(|c: char| c.is_ascii_digit())
            || matches!(name, "true" | "false" | "inf" | "NaN")
            || rest.starts_with(['"', '#', '\'', '.', '+', '-']);
        let (name, body) = if is_literal || name.is_empty() { (None, text) } else { (Some(name.to_owned()), rest) };
        if body.is_empty() {
            return Ok(Value { span, kind: Kind::Record(name, Vec::new()) });
        }
        let kind = match ron::from_str(body).map_err(|error| self.syntax_error(body, &error))? {
            Level::Leaf(kind) => kind,
            Level::Items(items) => {
                let mut items = items.into_iter().map(|item| self.value(item, depth + 1)).collect::<Result<Vec<_>, _>>()?;
                match name.as_deref() {
                    None if body.starts_with('[') => Kind::List(items),
                    _ if items.is_empty() => Kind::Record(name, Vec::new()),
                    Some("Some") if items.len() == 1 => return Ok(items.remove(0)),
                    _ => Kind::Tuple(name, items),
                }
            }
            Level::Fields(fields) => {
                let fields = fields.into_iter().map(|(key, value)| self.field(key, value, depth)).collect::<Result<_, _>>()?;
                if body.starts_with('{') { Kind::Map(fields) } else { Kind::Record(name, fields) }
            }
        };
        Ok(Value { span, kind })
    }

    fn field(&self, key: Key, value: &str, depth: usize) -> Result<Field, Diagnostic> {
        let value = self.value(value, depth + 1)?;
        Ok(match key {
            Key::InSource(key) => Field { key: key.into(), key_span: Span::of(self.source, key), value },
            Key::Escaped(key) => Field { key, key_span: value.span.clone(), value },
        })
    }

    fn syntax_error(&self, text: &str, error: &SpannedError) -> Diagnostic {
        use ron::Error as E;
        let end = error.span.end;
        let line_start: usize = text.split_inclusive('\n').take(end.line - 1).map(str::len).sum();
        let line = &text[line_start..];
        let offset = line_start + line.char_indices().nth(end.col - 1).map_or(line.len(), |(at, _)| at);
        let (before, after) = text.split_at(offset);
        let next = after.chars().next();
        let here = Span::of(self.source, &after[..next.map_or(0, char::len_utf8)]);
        let last = before.trim_end();
        let after_last = Span::of(self.source, &last[last.len()..]);
        let wants_separator = matches!(error.code, E::ExpectedComma | E::ExpectedStructLikeEnd | E::ExpectedArrayEnd | E::ExpectedMapEnd);
        match (&error.code, next) {
            (E::ExceededRecursionLimit, _) => too_deep().at(&here),
            (E::Eof, _) if text.trim().is_empty() => Diagnostic::error("there is nothing here to read").at(&after_last),
            (E::ExpectedStringEnd, _) => Diagnostic::error("this string has no closing `\"`").at(&here),
            (E::UnclosedBlockComment, _) => Diagnostic::error("a comment has no closing `*/`").at(&after_last),
            (_, None) => Diagnostic::error("the text ends before a closing bracket").at(&after_last),
            (_, Some(found @ (')' | ']' | '}'))) if wants_separator => {
                Diagnostic::error(format!("this `{found}` does not match the bracket that is open")).at(&here)
            }
            (_, Some(':' | '=')) if wants_separator => {
                Diagnostic::error("unexpected field").at(&here).hint("fields are written `name: value`, inside parentheses")
            }
            _ if wants_separator => Diagnostic::error("missing comma").at(&here).hint("add `,` after the value before this"),
            (E::ExpectedMapColon, _) => Diagnostic::error("expected `:` after the field's name").at(&here),
            (E::UnexpectedChar('#'), _) => {
                Diagnostic::error("unexpected `#`").at(&here).hint("colours go in quotes, and comments start with `//`")
            }
            (code, _) => Diagnostic::error(code.to_string()).at(&here),
        }
    }
}

fn too_deep() -> Diagnostic {
    Diagnostic::error(format!("values nest deeper than the limit of {} brackets", limits::NESTING))
}

/// One level of a value, its children still unread.
enum Level<'a> {
    Leaf(Kind),
    Items(Vec<&'a str>),
    Fields(Vec<(Key<'a>, &'a str)>),
}

#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "a key must be a string")]
enum Key<'a> {
    InSource(&'a str),
    Escaped(String),
}

impl<'de> Deserialize<'de> for Level<'de> {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LevelVisitor)
    }
}

struct LevelVisitor;

impl<'de> Visitor<'de> for LevelVisitor {
    type Value = Level<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, a string in double quotes, a keyword or brackets")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(Level::Leaf(Kind::Bool(value)))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
        Ok(Level::Leaf(Kind::Number(value as f64)))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
        Ok(Level::Leaf(Kind::Number(value as f64)))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        Ok(Level::Leaf(Kind::Number(value)))
    }

    fn visit_char<E: de::Error>(self, value: char) -> Result<Self::Value, E> {
        Err(E::invalid_type(de::Unexpected::Char(value), &self))
    }

    fn visit_str<E>(self, value: &str) -> Result<Self::Value, E> {
        Ok(Level::Leaf(Kind::Text(value.into())))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Level::Items(Vec::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element()? {
            items.push(without_trivia(item));
        }
        Ok(Level::Items(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::new();
        while let Some((key, value)) = map.next_entry()? {
            fields.push((key, without_trivia(value)));
        }
        Ok(Level::Fields(fields))
    }
}
