//! The brackets and words of a text that may be half typed. Unlike the parser, it never fails.

use std::ops::Range;

/// Where in a pair of brackets something stands.
#[derive(Clone, Copy, Default)]
pub struct Slot<'a> {
    /// Group 0 is the file itself.
    pub group: usize,
    /// The field whose value is due; `None` where a field's name or an item is.
    pub key: Option<&'a str>,
    pub index: usize,
}

pub struct Group<'a> {
    pub bracket: u8,
    /// The word before the bracket.
    pub name: Option<&'a str>,
    pub within: Slot<'a>,
    pub range: Range<usize>,
    /// Each field's name, with its value's first token.
    pub fields: Vec<(&'a str, &'a str)>,
}

pub struct Token<'a> {
    pub range: Range<usize>,
    pub slot: Slot<'a>,
    /// Where the next thing would stand.
    after: Slot<'a>,
}

pub struct Outline<'a> {
    pub text: &'a str,
    pub groups: Vec<Group<'a>>,
    /// Words, numbers, strings, comments and marks.
    pub tokens: Vec<Token<'a>>,
}

pub fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// An unclosed string ends with its line.
fn token_length(rest: &str, first: char) -> usize {
    let line = || rest.find(['\r', '\n']).unwrap_or(rest.len());
    match first {
        '/' if rest.starts_with("//") => line(),
        '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
        '#' if rest.starts_with("#!") => rest[..line()].find(']').map_or(line(), |end| end + 1),
        '"' => {
            let mut letters = rest.char_indices().skip(1);
            while let Some((at, letter)) = letters.next() {
                match letter {
                    '"' => return at + 1,
                    '\r' | '\n' => return at,
                    '\\' => _ = letters.next(),
                    _ => {}
                }
            }
            rest.len()
        }
        _ if is_word(first) || first == '-' || first == '.' => {
            rest.find(|letter| !is_word(letter) && letter != '.' && letter != '-').unwrap_or(rest.len())
        }
        _ => first.len_utf8(),
    }
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let file = Group { bracket: 0, name: None, within: Slot::default(), range: 0..text.len(), fields: Vec::new() };
        let (mut groups, mut tokens, mut at) = (vec![file], Vec::<Token>::new(), 0);
        // `previous` is the last word or string, with the slot that it stood in.
        let (mut slot, mut previous, mut depth) = (Slot::default(), None::<(usize, Slot)>, 0);
        while let Some((blank, first)) = text[at..].char_indices().find(|(_, letter)| !letter.is_whitespace()) {
            let start = at + blank;
            at = start + token_length(&text[start..], first);
            let (own, before) = (slot, previous.map(|(index, slot)| (&text[tokens[index].range.clone()], index, slot)));
            match first {
                '/' | '#' => {}
                '(' | '[' | '{' if depth < 4 * crate::limits::NESTING => {
                    let named = before.filter(|(word, ..)| first == '(' && word.starts_with(char::is_alphabetic));
                    let within = named.map_or(slot, |(.., slot)| slot);
                    groups.push(Group {
                        bracket: first as u8,
                        name: named.map(|(word, ..)| word),
                        within,
                        range: start..text.len(),
                        fields: Vec::new(),
                    });
                    (slot, previous, depth) = (Slot { group: groups.len() - 1, key: None, index: 0 }, None, depth + 1);
                }
                ')' | ']' | '}' if depth > 0 => {
                    groups[slot.group].range.end = at;
                    (slot, previous, depth) = (Slot { key: None, ..groups[slot.group].within }, None, depth - 1);
                }
                ',' => (slot, previous) = (Slot { key: None, index: slot.index + 1, ..slot }, None),
                ':' => {
                    slot.key = before.map(|(word, ..)| word.trim_matches('"'));
                    before.into_iter().for_each(|(_, index, _)| tokens[index].slot.key = None);
                    groups[slot.group].fields.extend(slot.key.map(|key| (key, "")));
                    previous = None;
                }
                _ => {
                    // Once a value has begun, a field's name is due again, even if the comma is still missing.
                    if let Some(field) = slot.key.take().and(groups[slot.group].fields.last_mut()) {
                        field.1 = &text[start..at];
                    }
                    previous = Some((tokens.len(), own));
                }
            }
            tokens.push(Token { range: start..at, slot: own, after: slot });
        }
        Self { text, groups, tokens }
    }

    /// The word, string or comment that the cursor is in or at the end of, and the slot there.
    pub fn at(&self, offset: usize) -> (Range<usize>, Slot<'a>) {
        let Some(token) = self.tokens[..self.tokens.partition_point(|token| token.range.start < offset)].last() else {
            return (offset..offset, Slot::default());
        };
        let text = &self.text[token.range.clone()];
        let is_closed = text.len() > 1 && (text.starts_with('"') && text.ends_with('"') || text.ends_with("*/"));
        let is_inside = offset < token.range.end
            || (offset == token.range.end && !is_closed && text.starts_with(|c| is_word(c) || c == '"' || c == '/'));
        if is_inside { (token.range.clone(), token.slot) } else { (offset..offset, token.after) }
    }

    /// The text of a group's field, if that is a string.
    pub fn string_field(&self, group: usize, key: &str) -> Option<&'a str> {
        self.groups[group].fields.iter().find(|field| field.0 == key)?.1.strip_prefix('"').map(|text| text.trim_end_matches('"'))
    }
}
