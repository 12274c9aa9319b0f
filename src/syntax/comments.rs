//! The comments that belong to an item of a list, and so go where it goes.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::{TokenKind, tokens};
use crate::diagnostic::Span;

#[derive(Default)]
pub struct OwnComments {
    /// Those on the lines just above it, from the top.
    pub above: Vec<Range<usize>>,
    /// The one at the end of its last line.
    pub beside: Option<Range<usize>>,
}

/// Reads each text once.
#[derive(Default)]
pub struct CommentFinder {
    /// By the address of a source that outlives this.
    by_source: HashMap<usize, Vec<Range<usize>>>,
}

impl CommentFinder {
    /// An item that does not begin a line has none.
    pub fn of(&mut self, item: &Span) -> OwnComments {
        let text = item.source.text.as_str();
        let mut own = OwnComments::default();
        if indent_before(text, item.range.start).is_none() {
            return own;
        }
        let address = Arc::as_ptr(&item.source).addr();
        let all = self
            .by_source
            .entry(address)
            .or_insert_with(|| all_comments(text));

        let mut top = item.range.start;
        let earlier = all.partition_point(|comment| comment.start < top);
        for comment in all[..earlier].iter().rev() {
            let between = &text[comment.end..top];
            let is_just_above = between.trim().is_empty() && between.matches('\n').count() == 1;
            if !is_just_above || indent_before(text, comment.start).is_none() {
                break;
            }
            top = comment.start;
            own.above.push(comment.clone());
        }
        own.above.reverse();

        let next = all.partition_point(|comment| comment.start < item.range.end);
        let is_beside = |comment: &&Range<usize>| {
            let between = &text[item.range.end..comment.start];
            between.trim_matches([' ', '\t', ',']).is_empty() && ends_line(text, comment.end)
        };
        own.beside = all.get(next).filter(is_beside).cloned();
        own
    }
}

fn all_comments(text: &str) -> Vec<Range<usize>> {
    tokens(text, 0..text.len())
        .filter(|token| token.kind == TokenKind::Comment)
        .map(|token| token.start..token.start + token.text.trim_end().len())
        .collect()
}

/// The blanks before `offset` on its line, if there is nothing else.
pub fn indent_before(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.ends_with('\n').then(|| &text[before.len()..offset])
}

/// Whether only blanks follow `offset` on its line.
pub fn ends_line(text: &str, offset: usize) -> bool {
    let rest = text[offset..].trim_start_matches([' ', '\t', '\r']);
    rest.is_empty() || rest.starts_with('\n')
}
