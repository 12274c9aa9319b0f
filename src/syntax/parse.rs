//! Builds the spanned tree, for loading and for the language server alike.
//!
//! `ron` reads the numbers, the strings and the attributes. The brackets are read here, since `ron`
//! keeps no spans and stops at the first mistake. This parser notes a mistake and reads on, so that
//! a half-typed file still has a tree.

use std::{ops::Range, sync::Arc};

use super::{
    Field, Kind, Value,
    literal::literal,
    mistakes::{self, Mistake, Problem},
    tokens::{Token, TokenKind, tokens},
};
use crate::{
    diagnostic::{Diagnostic, Source, Span, debris},
    limits,
};

/// A text with so many is not RON at all, and is not read further.
const MOST_MISTAKES: usize = 1000;

/// Parses a whole text. Syntax errors come one at a time.
pub fn parse(source: &Arc<Source>) -> Result<Value, Diagnostic> {
    // RON takes CR for a blank, so such line ends harm only comments.
    parse_part(source, &source.text).map_err(|error| {
        debris::old_line_ends(source)
            .filter(|_| source.text.contains("//"))
            .unwrap_or(error)
    })
}

/// Parses `text`, which is a slice of the source.
pub fn parse_part(source: &Arc<Source>, text: &str) -> Result<Value, Diagnostic> {
    let mut parser = Parser::new(source, Span::of(source, text).range);
    let value = parser.whole();
    match mistakes::explain(source, &parser.tokens, parser.mistakes) {
        Some(error) => Err(error),
        None => Ok(value),
    }
}

/// Whether a text parses, and means the same as a tree.
pub fn reads_as(text: &str, tree: &Value) -> bool {
    parse(&Source::new("", text)).is_ok_and(|reread| reread.same_as(tree))
}

/// As much of a tree as a text holds, whatever its mistakes. A missing value is `()` with an empty
/// span.
pub fn parse_unfinished(source: &Arc<Source>) -> Value {
    Parser::new(source, 0..source.text.len()).whole()
}

/// Where each of a container's fields or items is written, with any `Some(…)` around its value,
/// which the tree leaves out.
pub fn written_entries(container: &Value) -> Vec<Range<usize>> {
    let mut parser = Parser::new(&container.span.source, container.span.range.clone());
    if parser.peek(0).is_word() {
        parser.take();
    }
    if parser.peek(0).kind != TokenKind::Open {
        return Vec::new();
    }
    let entries = parser.entries(0);
    entries
        .iter()
        .map(|entry| parser.tokens[entry.first].start..entry.written.end)
        .collect()
}

/// What stands between two commas.
struct ParsedEntry {
    /// The index of its first token.
    first: usize,
    has_key: bool,
    value: Value,
    /// The value's bytes, with any `Some(…)`.
    written: Range<usize>,
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    /// Without comments. The last is [`TokenKind::End`].
    tokens: Vec<Token<'a>>,
    next: usize,
    /// For each kind of bracket, how many more the text opens than closes. It tells a missing
    /// bracket from one too many.
    unclosed: [isize; 3],
    mistakes: Vec<Mistake>,
}

/// The same index for a bracket and its partner.
fn bracket_kind(bracket: Token) -> usize {
    match bracket.text {
        "(" | ")" => 0,
        "[" | "]" => 1,
        _ => 2,
    }
}

impl<'a> Parser<'a> {
    fn new(source: &'a Arc<Source>, range: Range<usize>) -> Self {
        let mut tokens: Vec<_> = tokens(&source.text, range.clone())
            .filter(|token| token.kind != TokenKind::Comment)
            .collect();
        tokens.push(Token {
            kind: TokenKind::End,
            text: "",
            start: range.end,
        });
        let mut unclosed = [0; 3];
        for &token in &tokens {
            match token.kind {
                TokenKind::Open => unclosed[bracket_kind(token)] += 1,
                TokenKind::Close => unclosed[bracket_kind(token)] -= 1,
                _ => {}
            }
        }
        Self {
            source,
            tokens,
            next: 0,
            unclosed,
            mistakes: Vec::new(),
        }
    }

    fn last(&self) -> usize {
        self.tokens.len() - 1
    }

    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.next + ahead).min(self.last())]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek(0);
        self.next = (self.next + 1).min(self.last());
        token
    }

    /// Notes a problem at the next token. Past a limit, the rest of the text is skipped.
    fn note(&mut self, problem: Problem) {
        self.mistakes.push(Mistake {
            problem,
            token: self.next,
        });
        if problem == Problem::TooDeep || self.mistakes.len() >= MOST_MISTAKES {
            self.next = self.last();
        }
    }

    /// From `start` to the end of the last token taken.
    fn span_from(&self, start: usize) -> Span {
        let end = self.tokens[..self.next].last().map_or(start, Token::end);
        Span::new(self.source, start..end.max(start))
    }

    fn nothing_at(&self, offset: usize) -> Value {
        Value::new(
            Span::new(self.source, offset..offset),
            Kind::Record(None, Vec::new()),
        )
    }

    fn whole(&mut self) -> Value {
        self.skip_attributes();
        let value = self.value(0);
        if self.peek(0).kind != TokenKind::End {
            self.note(Problem::TextAfterEnd);
        }
        value
    }

    /// Passes over `#![enable(implicit_some)]` and the like, which change nothing for a scene.
    fn skip_attributes(&mut self) {
        let end = self.tokens[self.last()].start;
        let text = &self.source.text[self.peek(0).start..end];
        if !text.starts_with('#') {
            return;
        }
        if let Ok(reader) = ron::Deserializer::from_str(text) {
            let value_start = end - reader.remainder().len();
            self.next = self
                .tokens
                .partition_point(|token| token.start < value_start);
        }
    }

    fn value(&mut self, depth: usize) -> Value {
        let token = self.peek(0);
        if depth > limits::NESTING {
            self.note(Problem::TooDeep);
            return self.nothing_at(token.start);
        }
        // In `blend: rate: 1`, `rate` begins the next field.
        let is_next_key = depth > 0 && token.is_word() && self.peek(1).kind == TokenKind::Colon;
        if is_next_key
            || matches!(
                token.kind,
                TokenKind::Comma | TokenKind::Close | TokenKind::End
            )
        {
            self.note(Problem::NoValue);
            return self.nothing_at(token.start);
        }
        if token.kind == TokenKind::Open {
            return self.group(None, depth);
        }
        let kind = match literal(token) {
            Some(kind) => kind,
            None if token.is_word() && self.peek(1).text == "(" => {
                self.take();
                return self.group(Some(token), depth);
            }
            None if token.is_word() => Kind::Record(Some(token.text.into()), Vec::new()),
            None => {
                self.note(Problem::Unreadable);
                Kind::Record(None, Vec::new())
            }
        };
        self.take();
        Value::new(self.span_from(token.start), kind)
    }

    /// A pair of brackets and what is in them.
    fn group(&mut self, name: Option<Token>, depth: usize) -> Value {
        let opener = self.peek(0);
        let mut entries = self.entries(depth);
        let span = self.span_from(name.unwrap_or(opener).start);
        let name = name.map(|name| name.text.to_owned());
        let has_fields = entries.is_empty() || entries.iter().any(|entry| entry.has_key);
        let kind = match opener.text {
            "[" => Kind::List(self.items(entries)),
            "{" => Kind::Map(self.fields(entries, true)),
            _ if has_fields => Kind::Record(name, self.fields(entries, false)),
            _ if name.as_deref() == Some("Some") && entries.len() == 1 => {
                return entries.remove(0).value;
            }
            _ => Kind::Tuple(name, self.items(entries)),
        };
        Value::new(span, kind)
    }

    /// Reads from an opening bracket to its partner.
    fn entries(&mut self, depth: usize) -> Vec<ParsedEntry> {
        let opener = self.next;
        self.take();
        let mut entries = Vec::new();
        let mut wants_comma = false;
        loop {
            match self.peek(0).kind {
                TokenKind::End => {
                    self.note(Problem::Unclosed { opener });
                    return entries;
                }
                TokenKind::Close => {
                    if self.close(opener) {
                        return entries;
                    }
                }
                TokenKind::Comma => {
                    if !wants_comma {
                        self.note(Problem::ExtraComma);
                    }
                    self.take();
                    wants_comma = false;
                }
                _ => {
                    if wants_comma {
                        self.note(Problem::NoComma);
                    }
                    entries.push(self.entry(depth + 1));
                    wants_comma = true;
                }
            }
        }
    }

    /// Deals with a closing bracket, and returns whether the group of `opener` ends there.
    fn close(&mut self, opener: usize) -> bool {
        let wanted = bracket_kind(self.tokens[opener]);
        let found = bracket_kind(self.peek(0));
        if wanted == found {
            self.take();
            return true;
        }
        let is_spare = self.unclosed[found] < 0;
        if !is_spare {
            // It belongs to a group further out.
            self.note(Problem::Unclosed { opener });
            self.unclosed[wanted] -= 1;
            return true;
        }
        self.unclosed[found] += 1;
        let is_mistyped = self.unclosed[wanted] > 0;
        if is_mistyped {
            self.note(Problem::WrongBracket { opener });
            self.unclosed[wanted] -= 1;
        } else {
            self.note(Problem::Unopened);
        }
        self.take();
        is_mistyped
    }

    fn entry(&mut self, depth: usize) -> ParsedEntry {
        let first = self.next;
        let has_key = matches!(self.peek(0).kind, TokenKind::Atom | TokenKind::Text)
            && self.peek(1).kind == TokenKind::Colon;
        if has_key {
            self.take();
            self.take();
        }
        let start = self.peek(0).start;
        let value = self.value(depth);
        ParsedEntry {
            first,
            has_key,
            value,
            written: self.span_from(start).range,
        }
    }

    fn items(&mut self, entries: Vec<ParsedEntry>) -> Vec<Value> {
        let fields = entries.iter().filter(|entry| entry.has_key);
        self.mistakes.extend(fields.map(|entry| Mistake {
            problem: Problem::FieldInList,
            token: entry.first,
        }));
        entries.into_iter().map(|entry| entry.value).collect()
    }

    fn fields(&mut self, entries: Vec<ParsedEntry>, is_map: bool) -> Vec<Field> {
        entries
            .into_iter()
            .filter_map(|entry| self.field(entry, is_map))
            .collect()
    }

    /// A word or a string by itself counts as a field that is still being typed.
    fn field(&mut self, entry: ParsedEntry, is_map: bool) -> Option<Field> {
        let token = self.tokens[entry.first];
        let key = match token.kind {
            TokenKind::Text => ron::from_str(token.text).ok(),
            _ => token
                .is_word()
                .then(|| token.text.trim_start_matches("r#").to_owned()),
        };
        let is_wrongly_quoted = token.kind == TokenKind::Text && !is_map;
        if !entry.has_key {
            self.mistakes.push(Mistake {
                problem: Problem::NoKey,
                token: entry.first,
            });
        } else if key.is_none() || is_wrongly_quoted {
            self.mistakes.push(Mistake {
                problem: Problem::BadKey,
                token: entry.first,
            });
        }
        let value = if entry.has_key {
            entry.value
        } else {
            self.nothing_at(token.end())
        };
        Some(Field {
            key: key?,
            key_span: Span::new(self.source, token.contents()),
            value,
        })
    }
}
