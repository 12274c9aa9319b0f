//! Completion. What is typed at the cursor is made a whole word or string, and the parser says
//! where that stands.

use std::{ops::Range, sync::Arc};

use lsp_types::{CompletionItem, CompletionItemKind, Documentation, Position, TextEdit};

use super::{
    document::OpenFile,
    hover::markdown,
    meaning::meaning_of,
    offers::{Offer, offers},
    recognise,
};
use crate::{
    Source,
    syntax::{self, Token, TokenKind},
};

/// Stands in for the word that is about to be typed. The spaces keep it apart from its neighbours.
const PLACEHOLDER: &str = " _ ";

/// The text with a whole token at the cursor.
struct Draft {
    source: Arc<Source>,
    token_start: usize,
    /// The bytes of the document that a completion replaces.
    replaced: Range<usize>,
}

impl Draft {
    /// `None` where no word can stand, as in a comment or a number.
    fn new(source: &Arc<Source>, cursor: usize) -> Option<Self> {
        let text = &source.text;
        let with_inserted = |inserted: &str| {
            Source::new(
                &source.path,
                [&text[..cursor], inserted, &text[cursor..]].concat(),
            )
        };
        let all = || syntax::tokens(text, 0..text.len());
        let before = all().take_while(|token| token.start < cursor).last();
        let Some(token) = before.filter(|token| holds(token, cursor)) else {
            return Some(Self {
                source: with_inserted(PLACEHOLDER),
                token_start: cursor + 1,
                replaced: cursor..cursor,
            });
        };
        let contents = token.contents();
        let is_string = matches!(token.kind, TokenKind::Text | TokenKind::UnclosedText);
        let is_within_quotes = is_string && (contents.start..=contents.end).contains(&cursor);
        if !token.is_word() && !is_within_quotes {
            return None;
        }
        // A string that has just been opened ends at the next one's opening quote, which leaves the
        // last of all unclosed.
        let lacks_quote = is_string && all().any(|token| token.kind == TokenKind::UnclosedText);
        Some(match lacks_quote {
            true => Self {
                source: with_inserted(&token.closing_quote()),
                token_start: token.start,
                replaced: contents.start..cursor,
            },
            false => Self {
                source: source.clone(),
                token_start: token.start,
                replaced: contents,
            },
        })
    }
}

/// Whether typing at the cursor goes into this token, which begins before it.
fn holds(token: &Token, cursor: usize) -> bool {
    let is_open_ended = match token.kind {
        TokenKind::Atom | TokenKind::UnclosedText | TokenKind::UnclosedComment => true,
        TokenKind::Comment => token.text.starts_with("//"),
        _ => false,
    };
    cursor < token.end() || (cursor == token.end() && is_open_ended)
}

pub fn complete(document: &OpenFile, position: Position) -> Option<Vec<CompletionItem>> {
    let text = &document.text.source.text;
    let draft = Draft::new(&document.text.source, document.text.offset(position))?;
    let tree = syntax::parse_unfinished(&draft.source);
    let token = syntax::tokens(
        &draft.source.text,
        draft.token_start..draft.source.text.len(),
    )
    .next()?;
    let begins_new_file =
        tree.span.range == token.range() && recognise::may_be_ron(document.path());
    let typed = &text[draft.replaced.clone()];
    // The protocol keeps a completion's edit within one line.
    if typed.contains(['\n', '\r']) || !(begins_new_file || document.is_scene()) {
        return None;
    }
    let is_in_string = token.kind == TokenKind::Text;
    let has_colon = text[draft.replaced.end..]
        .trim_start_matches(' ')
        .starts_with(':');
    let range = document.text.range(draft.replaced);
    let item = |offer: Offer| {
        let mut new_text = if offer.is_quoted && !is_in_string {
            format!("{:?}", offer.label)
        } else {
            offer.label.clone()
        };
        if offer.kind == CompletionItemKind::FIELD && !has_colon && !is_in_string {
            new_text += ": ";
        }
        CompletionItem {
            label: offer.label,
            kind: Some(offer.kind),
            documentation: (!offer.doc.is_empty())
                .then(|| Documentation::MarkupContent(markdown(offer.doc))),
            text_edit: Some(TextEdit { range, new_text }.into()),
            ..Default::default()
        }
    };
    let offered = offers(&meaning_of(token, &tree, document)?, typed, &tree, document);
    Some(
        offered
            .into_iter()
            .filter(|offer| offer.is_quoted || !is_in_string)
            .map(item)
            .collect(),
    )
}
