//! Lays RON out. The author's line breaks and comments stay; spacing, indentation and trailing
//! commas are set, nodes get lines of their own, and long lines are wrapped.

use std::ops::Range;

use super::{Token, TokenKind, Value, tokens};

const LINE_WIDTH: usize = 140;
const INDENT: &str = "    ";

/// The text of a whole file, laid out.
pub fn format(root: &Value) -> String {
    let text = &root.span.source.text;
    let formatted = format_ranges(text, std::slice::from_ref(&root.span.range));
    format!("{}{}", formatted.trim_end(), line_end_of(text))
}

/// Lays out only what lies within these ranges, which rise. The text must parse.
pub(super) fn format_ranges(text: &str, ranges: &[Range<usize>]) -> String {
    let mut words = words_of(text, ranges);
    break_blocks(&mut words);
    let mut printer = Printer {
        line_end: line_end_of(text),
        ..Printer::default()
    };
    for index in 0..words.len() {
        printer.print(&words, index);
    }
    let end = words.last().map_or(0, |last| last.token.end());
    printer.text + &text[end..]
}

pub(super) fn line_end_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// A token, with the space before it.
struct Word<'a> {
    token: Token<'a>,
    gap: &'a str,
    /// Whether the gap may be changed.
    is_free: bool,
    /// 1 if it begins a line, and 2 after an empty one.
    line_breaks: usize,
    /// The brackets around it. A bracket does not count itself.
    depth: usize,
    begins_entry: bool,
    gains_comma: bool,
    is_dropped: bool,
}

impl Word<'_> {
    fn is(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    fn is_line_comment(&self) -> bool {
        self.is(TokenKind::Comment) && self.token.text.starts_with("//")
    }

    /// What parts it from the word before, on one line.
    fn space_after(&self, before: &Self) -> &str {
        use TokenKind::{Atom, Close, Colon, Comma, Comment, Open};
        match (before.token.kind, self.token.kind) {
            _ if !self.is_free => self.gap,
            // Comments at the ends of lines may have been aligned.
            (_, Comment) if !self.gap.is_empty() => self.gap,
            (_, Comment) if self.is_line_comment() => " ",
            (Open, _) | (_, Close | Comma | Colon) | (Atom, Open) => "",
            _ => " ",
        }
    }
}

fn words_of<'a>(text: &'a str, ranges: &[Range<usize>]) -> Vec<Word<'a>> {
    let mut words: Vec<Word> = Vec::new();
    let mut depth = 0_usize;
    let mut awaits_entry = false;
    for mut token in tokens(text, 0..text.len()) {
        if token.kind == TokenKind::Comment {
            token.text = token.text.trim_end();
        }
        let gap = words.last().map_or(0, |last| last.token.end())..token.start;
        let is_free = depth > 0 && lies_within(&gap, ranges);
        if token.kind == TokenKind::Close {
            depth = depth.saturating_sub(1);
        }
        let is_in_entry = !matches!(token.kind, TokenKind::Comment | TokenKind::Close);
        let mut word = Word {
            token,
            gap: &text[gap],
            is_free,
            line_breaks: 0,
            depth,
            begins_entry: awaits_entry && is_in_entry,
            gains_comma: false,
            is_dropped: false,
        };
        word.line_breaks = kept_line_breaks(&word, words.last());
        words.push(word);
        if token.kind == TokenKind::Open {
            depth += 1;
        }
        if token.kind != TokenKind::Comment {
            awaits_entry = matches!(token.kind, TokenKind::Open | TokenKind::Comma);
        }
    }
    words
}

/// An empty gap at the very edge of a range does not.
fn lies_within(gap: &Range<usize>, ranges: &[Range<usize>]) -> bool {
    let first_to_reach = ranges.partition_point(|range| range.end < gap.end);
    ranges.get(first_to_reach).is_some_and(|range| {
        let is_at_edge = gap.end == range.start || gap.start == range.end;
        range.start <= gap.start && !is_at_edge
    })
}

fn kept_line_breaks(word: &Word, before: Option<&Word>) -> usize {
    use TokenKind::{Atom, Close, Colon, Comma, Comment, Open};
    let written = word.gap.matches('\n').count().min(2);
    let Some(before) = before.filter(|_| word.is_free) else {
        return written;
    };
    match (before.token.kind, word.token.kind) {
        (Open, Close) => 0,
        (Open, _) | (_, Close) => written.min(1),
        (Comment, _) | (_, Comment) => written,
        (Colon, _) | (_, Comma | Colon) | (Atom, Open) => 0,
        _ => written,
    }
}

/// A pair of brackets, as indices of words.
struct Brackets {
    open: usize,
    entries: Vec<usize>,
    holds_nodes: bool,
}

/// Gives nodes and the scene's own fields lines of their own, and sets the trailing commas.
fn break_blocks(words: &mut [Word]) {
    let mut enclosing: Vec<Brackets> = Vec::new();
    for index in 0..words.len() {
        if let Some(brackets) = enclosing.last_mut().filter(|_| words[index].begins_entry) {
            brackets.entries.push(index);
        }
        if words[index].is(TokenKind::Open) {
            enclosing.push(Brackets {
                open: index,
                entries: Vec::new(),
                holds_nodes: false,
            });
        } else if words[index].is(TokenKind::Close)
            && let Some(brackets) = enclosing.pop()
            && let Some(&first) = brackets.entries.first()
            && words[index].is_free
        {
            let lists_nodes = opens_list_of_nodes(words, brackets.open);
            if let Some(outer) = enclosing.last_mut() {
                outer.holds_nodes |= lists_nodes;
            }
            let is_crowded_scene = enclosing.is_empty()
                && words[brackets.open.saturating_sub(1)].token.text == "Scene"
                && brackets.holds_nodes
                && brackets.entries.len() > 1
                && words[first].line_breaks == 0;
            if words[first].is_free && (lists_nodes || is_crowded_scene) {
                for &line_start in brackets.entries.iter().chain([&index]) {
                    words[line_start].line_breaks = words[line_start].line_breaks.max(1);
                }
            }
            set_trailing_comma(words, index);
        }
    }
}

fn opens_list_of_nodes(words: &[Word], open: usize) -> bool {
    let [key, _colon, bracket] = &words[open.saturating_sub(2)..=open] else {
        return false;
    };
    matches!(key.token.text, "nodes" | "children") && bracket.token.text == "["
}

/// A bracket that begins a line has a comma before it, and no other has.
fn set_trailing_comma(words: &mut [Word], close: usize) {
    let begins_line = words[close].line_breaks > 0;
    let mut before = words[..close].iter_mut().rev();
    if let Some(last) = before.find(|word| !word.is(TokenKind::Comment)) {
        let is_comma = last.is(TokenKind::Comma);
        last.gains_comma = begins_line && !is_comma;
        last.is_dropped = !begins_line && is_comma && last.line_breaks == 0;
    }
}

/// A bracket that the printer has opened and not yet closed.
struct Level {
    /// Of the line that it is on.
    indent: String,
    /// Of the lines that begin within it.
    inner_indent: String,
    /// The printer's count of wrapped lines, when the last entry began.
    wraps_at_entry: usize,
    /// False among nodes that the author keeps on one line.
    may_wrap: bool,
    /// Whether its entries run on from the bracket like a paragraph.
    is_paragraph: bool,
    /// Whether this line holds what the line before had no room for.
    has_overflow: bool,
}

#[derive(Default)]
struct Printer {
    text: String,
    line_end: &'static str,
    column: usize,
    /// Of the line that is being printed.
    indent: String,
    levels: Vec<Level>,
    wraps: usize,
}

impl Printer {
    fn print(&mut self, words: &[Word], index: usize) {
        let word = &words[index];
        if word.is_dropped {
            return;
        }
        if !word.is_free {
            self.keep_gap(word);
        } else if word.line_breaks > 0 && !self.joins_overflow(words, index) {
            self.begin_line(word, word.line_breaks, false);
        } else if word.begins_entry && self.should_wrap(words, index) {
            self.wraps += 1;
            self.begin_line(word, 1, true);
        } else {
            self.write(word.space_after(&words[index - 1]));
        }
        if let Some(level) = self.levels.last_mut().filter(|_| word.begins_entry) {
            level.wraps_at_entry = self.wraps;
        }
        self.write(word.token.text);
        if word.gains_comma {
            self.write(",");
        }
        if word.is(TokenKind::Open) {
            self.open(words, index);
        } else if word.is(TokenKind::Close) {
            self.levels.pop();
        }
    }

    fn open(&mut self, words: &[Word], bracket: usize) {
        let first = words.get(bracket + 1);
        let is_paragraph = first.is_some_and(|first| first.line_breaks == 0);
        let has_nodes_inline = is_paragraph
            && opens_list_of_nodes(words, bracket)
            && first.is_some_and(|first| !first.is_free);
        let outer_may_wrap = self.levels.last().is_none_or(|outer| outer.may_wrap);
        self.levels.push(Level {
            indent: self.indent.clone(),
            inner_indent: format!("{}{INDENT}", self.indent),
            wraps_at_entry: self.wraps,
            may_wrap: outer_may_wrap && !has_nodes_inline,
            is_paragraph,
            has_overflow: false,
        });
    }

    /// What is wrapped goes in front of the next line, and is not left on a short one of its own.
    fn joins_overflow(&self, words: &[Word], index: usize) -> bool {
        let (before, word) = (&words[index - 1], &words[index]);
        let level = self.levels.last();
        level.is_some_and(|level| level.is_paragraph && level.has_overflow)
            && word.begins_entry
            && word.line_breaks == 1
            && before.is(TokenKind::Comma)
    }

    /// Lines that are added later follow the author's own indentation.
    fn keep_gap(&mut self, word: &Word) {
        self.write(word.gap);
        let Some((_, indent)) = word.gap.rsplit_once('\n') else {
            return;
        };
        self.indent = indent.into();
        if let Some(level) = self.levels.last_mut() {
            level.inner_indent = indent.into();
        }
    }

    fn begin_line(&mut self, word: &Word, line_breaks: usize, is_overflow: bool) {
        if let Some(level) = self.levels.last_mut() {
            level.has_overflow = is_overflow && word.line_breaks == 0;
        }
        self.indent = match self.levels.last() {
            Some(level) if word.is(TokenKind::Close) => level.indent.clone(),
            Some(level) => level.inner_indent.clone(),
            None => String::new(),
        };
        let gap = self.line_end.repeat(line_breaks) + &self.indent;
        self.write(&gap);
    }

    fn should_wrap(&self, words: &[Word], entry: usize) -> bool {
        // `Keys([(0, 1), …` stays together.
        let is_first = words[entry - 1].is(TokenKind::Open);
        if is_first && !words[entry].token.is_word() {
            return false;
        }
        let Some(level) = self.levels.last().filter(|level| level.may_wrap) else {
            return false;
        };
        let follows_wrapped_entry = level.wraps_at_entry < self.wraps;
        follows_wrapped_entry || !self.fits(words, entry)
    }

    /// Whether an entry, with the brackets and the comma after it, fits on this line.
    fn fits(&self, words: &[Word], entry: usize) -> bool {
        let mut column = self.column;
        for (index, pair) in words[entry - 1..].windows(2).enumerate() {
            let [before, word] = pair else { break };
            if (index > 0 && word.line_breaks > 0) || word.is_line_comment() {
                break;
            }
            if word.is_dropped {
                continue;
            }
            let first_line = word.token.text.lines().next().unwrap_or_default();
            column += word.space_after(before).len() + first_line.chars().count();
            column += usize::from(word.gains_comma);
            if column > LINE_WIDTH {
                return false;
            }
            if word.is(TokenKind::Comma) && word.depth <= words[entry].depth {
                break;
            }
        }
        true
    }

    fn write(&mut self, text: &str) {
        self.text += text;
        match text.rsplit_once('\n') {
            Some((_, last_line)) => self.column = last_line.chars().count(),
            None => self.column += text.chars().count(),
        }
    }
}
