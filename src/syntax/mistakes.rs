//! Turns what the parser stumbled on into the slip that caused it.

use std::{ops::Range, sync::Arc};

use super::{
    Kind,
    literal::literal,
    tokens::{Token, TokenKind},
    unreadable,
};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    limits,
};

/// Brackets are given as the indices of their tokens.
#[derive(Clone, Copy, PartialEq)]
pub enum Problem {
    /// A token that is no value.
    Unreadable,
    NoValue,
    NoKey,
    BadKey,
    FieldInList,
    NoComma,
    ExtraComma,
    Unclosed {
        opener: usize,
    },
    WrongBracket {
        opener: usize,
    },
    Unopened,
    TextAfterEnd,
    TooDeep,
}

#[derive(Clone, Copy)]
pub struct Mistake {
    pub problem: Problem,
    /// The index of the token at which it showed.
    pub token: usize,
}

/// The report on a text's first mistake. The later ones often follow from it.
pub fn explain(
    source: &Arc<Source>,
    tokens: &[Token],
    mut mistakes: Vec<Mistake>,
) -> Option<Diagnostic> {
    mistakes.sort_by_key(|mistake| mistake.token);
    let first = MistakeSite {
        source,
        tokens,
        mistake: *mistakes.first()?,
    };
    if let Some(report) = first.known_slip() {
        return Some(report);
    }
    // Where a bracket is left open, what follows lands in the wrong group, and is only a symptom.
    let is_symptom = |mistake: &Mistake| {
        matches!(
            mistake.problem,
            Problem::NoComma | Problem::NoKey | Problem::FieldInList
        )
    };
    let cause = mistakes.into_iter().find(|mistake| !is_symptom(mistake));
    if let Some(
        mistake @ Mistake {
            problem: Problem::Unclosed { opener },
            ..
        },
    ) = cause
    {
        let around_symptom = first
            .enclosing_bracket()
            .filter(|&around| tokens[around].text == tokens[opener].text);
        return Some(MistakeSite { mistake, ..first }.unclosed(around_symptom.unwrap_or(opener)));
    }
    Some(first.plain_report())
}

const FIELD_SYNTAX: &str = "fields are written `name: value`, inside parentheses";

/// A mistake among the tokens around it.
struct MistakeSite<'a> {
    source: &'a Arc<Source>,
    tokens: &'a [Token<'a>],
    mistake: Mistake,
}

impl<'a> MistakeSite<'a> {
    /// The token so many after the mistake's own. Beyond either end of the text it is
    /// [`TokenKind::End`].
    fn token(&self, offset: isize) -> Token<'a> {
        let found = self
            .mistake
            .token
            .checked_add_signed(offset)
            .and_then(|index| self.tokens.get(index));
        *found.unwrap_or(&self.tokens[self.tokens.len() - 1])
    }

    fn error(&self, message: impl Into<String>, range: Range<usize>) -> Diagnostic {
        Diagnostic::error(message).at(&Span::new(self.source, range))
    }

    fn line_of(&self, token: Token) -> usize {
        Span::new(self.source, token.range()).line_and_column().0
    }

    fn enclosing_bracket(&self) -> Option<usize> {
        let mut depth = 0;
        self.tokens[..self.mistake.token].iter().rposition(|token| {
            match token.kind {
                TokenKind::Close => depth += 1,
                TokenKind::Open => depth -= 1,
                _ => {}
            }
            depth < 0
        })
    }

    /// A slip that the neighbouring tokens give away.
    fn known_slip(&self) -> Option<Diagnostic> {
        if matches!(
            self.mistake.problem,
            Problem::TooDeep
                | Problem::Unclosed { .. }
                | Problem::WrongBracket { .. }
                | Problem::Unopened
        ) {
            return None;
        }
        let slips = [
            Self::last_separator,
            Self::lost_quote,
            Self::unreadable_token,
            Self::other_syntax,
            Self::loose_number,
            Self::loose_unit,
            Self::lost_colon,
        ];
        slips.into_iter().find_map(|slip| slip(self))
    }

    fn last_separator(&self) -> Option<Diagnostic> {
        let here = self.token(0);
        let is_last =
            self.mistake.problem == Problem::TextAfterEnd && self.token(1).kind == TokenKind::End;
        (is_last && matches!(here.text, "," | ";")).then(|| {
            self.error(format!("a `{}` follows the end", here.text), here.range())
                .hint("remove it")
        })
    }

    /// With one quote missing, strings and code change places from there on.
    fn lost_quote(&self) -> Option<Diagnostic> {
        let before = self.token(-1);
        let here = self.token(0);
        if before.end() != here.start || self.mistake.problem == Problem::NoValue {
            return None;
        }
        let has_odd_quotes = self
            .tokens
            .iter()
            .any(|token| token.kind == TokenKind::UnclosedText);
        let is_string =
            |token: Token| matches!(token.kind, TokenKind::Text | TokenKind::UnclosedText);
        match before.kind {
            TokenKind::Text if has_odd_quotes || before.text.contains('\n') => Some(
                unreadable::unclosed_string(before).at(&Span::new(self.source, before.range())),
            ),
            TokenKind::Text if here.kind == TokenKind::Atom && is_string(self.token(1)) => {
                let quote = here.start - 1..here.start;
                Some(
                    self.error("this `\"` ends the string early", quote)
                        .hint("a quote within a string is written `\\\"`"),
                )
            }
            TokenKind::Atom if has_odd_quotes && is_string(here) => {
                Some(self.error("this string has no opening `\"`", before.range()))
            }
            _ => None,
        }
    }

    fn unreadable_token(&self) -> Option<Diagnostic> {
        let here = self.token(0);
        let is_punctuation = matches!(
            here.kind,
            TokenKind::Open
                | TokenKind::Close
                | TokenKind::Comma
                | TokenKind::Colon
                | TokenKind::End
        );
        if is_punctuation || here.is_word() || literal(here).is_some() {
            return None;
        }
        let is_key = matches!(self.token(1).text, ":" | "=");
        let report = if is_key && here.kind == TokenKind::Atom {
            unreadable::key(here)
        } else {
            unreadable::value(here)
        };
        Some(report.at(&Span::new(self.source, here.range())))
    }

    /// Habits from Rust and JSON.
    fn other_syntax(&self) -> Option<Diagnostic> {
        let before = self.token(-1);
        let here = self.token(0);
        let is_kind = |token: Token| token.is_word() && token.text.starts_with(char::is_uppercase);
        if here.is_word() && self.token(1).text == ":" && self.token(2).text == ":" {
            let report = self.error(
                "a scene names things without `::`",
                here.start..self.token(2).end(),
            );
            let constructor = if self.token(3).text == "new" {
                "new"
            } else {
                ""
            };
            return Some(report.hint(format!("leave out `{}::{constructor}`", here.text)));
        }
        // `Emitter { … }` shows as a value without a key, or as a missing comma before the brace.
        let (name, bracket) = if is_kind(here) {
            (here, self.token(1))
        } else {
            (before, here)
        };
        if is_kind(name) && matches!(bracket.text, "{" | "[") {
            let report = self.error(
                format!("`{}` takes parentheses, not `{}`", name.text, bracket.text),
                bracket.range(),
            );
            let contents = if bracket.text == "[" && matches!(name.text, "Keys" | "Loop") {
                "[…]"
            } else {
                "…"
            };
            return Some(report.hint(format!("write `{}({contents})`", name.text)));
        }
        if self.mistake.problem == Problem::BadKey && here.kind == TokenKind::Text {
            let name = &self.source.text[here.contents()];
            return Some(
                self.error("a field's name has no quotes", here.range())
                    .hint(format!("write `{name}: …`")),
            );
        }
        None
    }

    /// `lifetime: 1,5` or `position: 10, 20`.
    fn loose_number(&self) -> Option<Diagnostic> {
        let first = self.token(-2);
        let second = self.token(0);
        if self.mistake.problem != Problem::NoKey
            || !is_number(first)
            || !is_number(second)
            || self.token(-1).text != ","
        {
            return None;
        }
        let one = first.text;
        let other = second.text;
        let mut report = self.error(
            "a field has one value, but here are two",
            first.start..second.end(),
        );
        let is_decimal = first.end() + 1 == second.start
            && one.parse::<i64>().is_ok()
            && other.parse::<u64>().is_ok();
        if is_decimal {
            report = report.hint(format!(
                "a number has a decimal point and no commas: `{one}.{other}` or `{one}{other}`"
            ));
        }
        Some(report.hint(format!(
            "a vector or a range goes in parentheses: `({one}, {other})`"
        )))
    }

    /// `lifetime: 2 s`.
    fn loose_unit(&self) -> Option<Diagnostic> {
        let amount = self.token(-1);
        let unit = self.token(0);
        let ends_entry = matches!(
            self.token(1).kind,
            TokenKind::Comma | TokenKind::Close | TokenKind::End
        );
        let advice = unreadable::without_unit(amount.text, unit.text).filter(|_| ends_entry)?;
        Some(
            self.error("a number has no unit", unit.range())
                .hint(advice),
        )
    }

    /// `rate 5` or `rate = 5`.
    fn lost_colon(&self) -> Option<Diagnostic> {
        let offset = match self.mistake.problem {
            Problem::NoKey => 0,
            Problem::NoComma => -1,
            _ => return None,
        };
        let name = self.token(offset);
        let next = self.token(offset + 1);
        let begins_entry = matches!(self.token(offset - 1).text, "(" | "{" | ",");
        let is_field_name =
            name.is_word() && name.text.starts_with(char::is_lowercase) && literal(name).is_none();
        let is_quoted_key = name.kind == TokenKind::Text && next.text == "=";
        if !begins_entry || !(is_field_name || is_quoted_key) {
            return None;
        }
        Some(match next.kind {
            TokenKind::Comma | TokenKind::Close | TokenKind::End => self
                .error(format!("`{}` has no value", name.text), name.range())
                .hint(FIELD_SYNTAX),
            _ if next.text == "=" => {
                unreadable::value(next).at(&Span::new(self.source, next.range()))
            }
            _ if next.is_word()
                && next.text.starts_with(char::is_lowercase)
                && self.token(offset + 2).text == ":" =>
            {
                let report = self.error("a field's name has no spaces", name.start..next.end());
                report.hint(format!("write `{}_{}`", name.text, next.text))
            }
            _ => self
                .error(format!("missing `:` after `{}`", name.text), name.range())
                .hint(FIELD_SYNTAX),
        })
    }

    fn plain_report(&self) -> Diagnostic {
        let here = self.token(0);
        let error = |message: &str| self.error(message, here.range());
        match self.mistake.problem {
            Problem::NoValue if self.token(-1).kind == TokenKind::Colon => {
                let key = self.token(-2);
                self.error(
                    format!("`{}` has no value", &self.source.text[key.contents()]),
                    key.range(),
                )
            }
            Problem::NoValue if here.kind == TokenKind::End => {
                error("there is nothing here to read")
            }
            Problem::NoValue | Problem::Unreadable | Problem::BadKey => {
                error(&format!("unexpected `{}`", here.text))
            }
            Problem::NoKey => error("this value has no field name")
                .hint(FIELD_SYNTAX)
                .hint("several values for one field go in a list: `name: [one, other]`"),
            Problem::FieldInList => error("a list holds values, but this is a field")
                .hint(FIELD_SYNTAX)
                .hint("if it belongs to the value before it, that has been closed too early"),
            Problem::NoComma if here.kind == TokenKind::Colon => {
                error("unexpected `:`").hint(FIELD_SYNTAX)
            }
            Problem::NoComma => error("missing comma").hint("add `,` after the value before this"),
            Problem::ExtraComma => error("this comma follows no value").hint("remove it"),
            Problem::Unclosed { opener } => self.unclosed(opener),
            Problem::WrongBracket { opener } => {
                let opener = self.tokens[opener];
                let message = format!(
                    "this `{}` does not match the `{}` on line {}",
                    here.text,
                    opener.text,
                    self.line_of(opener)
                );
                error(&message).hint(format!("write `{}`", partner(opener.text)))
            }
            Problem::Unopened => self.unopened(),
            Problem::TextAfterEnd => self.text_after_end(),
            Problem::TooDeep => error(&format!(
                "values nest deeper than the limit of {} brackets",
                limits::NESTING
            )),
        }
    }

    fn unopened(&self) -> Diagnostic {
        let here = self.token(0);
        self.error(
            format!(
                "this `{}` has no `{}` to close",
                here.text,
                partner(here.text)
            ),
            here.range(),
        )
    }

    fn text_after_end(&self) -> Diagnostic {
        let here = self.token(0);
        match here.kind {
            TokenKind::Close => self.unopened(),
            TokenKind::Colon => self
                .error(
                    "a field stands outside any parentheses",
                    self.token(-1).range(),
                )
                .hint("a scene file holds `Scene(…)`"),
            _ => {
                let message = format!(
                    "the outermost value ends on line {}, but more follows",
                    self.line_of(self.token(-1))
                );
                self.error(message, here.range())
                    .hint("a scene file holds one `Scene(…)`; is there a closing bracket too many?")
            }
        }
    }

    fn unclosed(&self, opener: usize) -> Diagnostic {
        let opener = self.robbed_of_its_partner(opener).unwrap_or(opener);
        let bracket = self.tokens[opener];
        let name = self.tokens[..opener]
            .last()
            .filter(|name| name.is_word() && bracket.text == "(");
        let written = format!("{}{}", name.map_or("", |name| name.text), bracket.text);
        let report = self.error(
            format!("this `{written}` has no closing bracket"),
            name.unwrap_or(&bracket).start..bracket.end(),
        );
        report.hint(format!(
            "add `{}` where it should end",
            partner(bracket.text)
        ))
    }

    /// A bracket that is left open takes the partner of the one around it. The indentation shows
    /// which one did.
    fn robbed_of_its_partner(&self, outer: usize) -> Option<usize> {
        let text = &self.source.text;
        let indent = |token: Token| {
            let line = &text[text[..token.start].rfind('\n').map_or(0, |at| at + 1)..];
            line.len() - line.trim_start_matches([' ', '\t']).len()
        };
        let mut open = Vec::new();
        for index in outer + 1..self.mistake.token {
            let token = self.tokens[index];
            if token.kind == TokenKind::Open {
                open.push(index);
            } else if token.kind == TokenKind::Close {
                let opener = open.pop()?;
                let begins_line = text[self.tokens[index - 1].end()..token.start].contains('\n');
                let is_alike = self.tokens[opener].text == self.tokens[outer].text;
                if begins_line && is_alike && indent(token) < indent(self.tokens[opener]) {
                    return Some(opener);
                }
            }
        }
        None
    }
}

fn is_number(token: Token) -> bool {
    matches!(literal(token), Some(Kind::Number(_)))
}

fn partner(bracket: &str) -> char {
    match bracket {
        "(" => ')',
        ")" => '(',
        "[" => ']',
        "]" => '[',
        "{" => '}',
        _ => '{',
    }
}
