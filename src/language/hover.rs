//! Says what the word under the pointer means.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::{
    document::OpenFile,
    meaning::{Meaning, meaning_of},
    offers::offers,
};
use crate::{
    reference,
    syntax::{self, TokenKind},
};

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent {
        kind: MarkupKind::Markdown,
        value,
    }
}

pub fn hover(document: &OpenFile, position: Position) -> Option<Hover> {
    let text = &document.text.source.text;
    // The letter after the position is the one under the pointer.
    let offset = document.text.offset(position);
    let token =
        syntax::tokens(text, 0..text.len()).find(|token| token.range().contains(&offset))?;
    if !matches!(token.kind, TokenKind::Atom | TokenKind::Text) {
        return None;
    }
    let word = &text[token.contents()];
    let meaning = meaning_of(token, document.tree(), document)?;
    let own = offers(&meaning, word, document.tree(), document)
        .into_iter()
        .find(|offer| offer.label == word && !offer.doc.is_empty());
    let (title, doc) = match (own, meaning) {
        (Some(offer), _) => (offer.label, offer.doc),
        (None, Meaning::Value(place)) => place
            .field
            .map(|field| (field.name.clone(), reference::describe(&field)))?,
        (None, Meaning::FieldName(_)) => return None,
    };
    let contents = HoverContents::Markup(markdown(format!("**{title}**\n\n{doc}")));
    Some(Hover {
        contents,
        range: Some(document.text.range(token.range())),
    })
}
