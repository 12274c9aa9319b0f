//! Changes RON text in place: replaces a value, and takes entries out of brackets or puts them in.

use std::ops::Range;

use super::{
    TokenKind, Value,
    comments::{OwnComments, ends_line, indent_before},
    format::line_end_of,
    parse::written_entries,
    tokens,
};

/// Text that takes the place of a range of the old text.
struct Splice {
    range: Range<usize>,
    text: String,
}

/// A field or an item to write.
#[derive(Default)]
pub struct NewEntry {
    pub comments_above: Vec<String>,
    pub text: String,
    pub comment_beside: Option<String>,
}

/// The fields or items that one container loses and gains. Places are among its old entries, and
/// rise.
#[derive(Default)]
pub struct Changes {
    /// Each with the comments that go with it.
    pub removed: Vec<(usize, OwnComments)>,
    /// Each with the place that it comes before.
    pub inserted: Vec<(usize, NewEntry)>,
}

pub struct Splicer<'a> {
    text: &'a str,
    line_end: &'static str,
    splices: Vec<Splice>,
}

impl<'a> Splicer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            line_end: line_end_of(text),
            splices: Vec::new(),
        }
    }

    /// What `whole` has become, and the ranges of that which are new.
    pub fn finish(mut self, whole: Range<usize>) -> (String, Vec<Range<usize>>) {
        self.splices
            .sort_by_key(|splice| (splice.range.start, splice.range.end));
        let mut text = String::with_capacity(whole.len());
        let mut new_ranges = Vec::new();
        let mut copied = whole.start;
        // Removals may overlap.
        for splice in self.splices {
            text += &self.text[copied..splice.range.start.max(copied)];
            if !splice.text.is_empty() {
                new_ranges.push(text.len()..text.len() + splice.text.len());
            }
            text += &splice.text;
            copied = splice.range.end.max(copied);
        }
        (text + &self.text[copied..whole.end], new_ranges)
    }

    fn splice(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.splices.push(Splice {
            range,
            text: text.into(),
        });
    }

    fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.splice(offset..offset, text);
    }

    /// The offset of the comma that follows an entry, past any blanks and comments.
    fn comma_after(&self, entry: &Range<usize>) -> Option<usize> {
        let next = tokens(self.text, entry.end..self.text.len())
            .find(|token| token.kind != TokenKind::Comment)?;
        (next.kind == TokenKind::Comma).then_some(next.start)
    }

    /// Whether the range holds no comment and no line end.
    fn is_blank(&self, range: Range<usize>) -> bool {
        self.text[range].trim_matches([' ', '\t', ',']).is_empty()
    }

    /// A line break with the indent of an entry that begins a line, and else a space.
    fn gap_like_that_before(&self, offset: usize) -> String {
        match indent_before(self.text, offset) {
            Some(indent) => format!("{}{indent}", self.line_end),
            None => " ".into(),
        }
    }

    /// Comments inside the old value are kept, in front of the new one.
    pub fn replace(&mut self, old: &Value, new: &str) {
        let comments = tokens(self.text, old.span.range.clone())
            .filter(|token| token.kind == TokenKind::Comment);
        let mut text = String::new();
        for comment in comments.map(|token| token.text.trim_end_matches('\r')) {
            text += comment;
            text += if comment.starts_with("//") {
                self.line_end
            } else {
                " "
            };
        }
        self.splice(old.span.range.clone(), text + new);
    }

    /// `top_of` gives where the comments above an old entry begin.
    pub fn change_entries(
        &mut self,
        container: &Value,
        changes: Changes,
        mut top_of: impl FnMut(usize) -> Option<usize>,
    ) {
        if changes.removed.is_empty() && changes.inserted.is_empty() {
            return;
        }
        let entries = written_entries(container);
        let mut is_kept = vec![true; entries.len()];
        for (place, _) in &changes.removed {
            is_kept[*place] = false;
        }
        let mut appended = Vec::new();
        for (place, new) in changes.inserted {
            match (place..entries.len()).find(|&later| is_kept[later]) {
                Some(next) => self.insert_before(top_of(next).unwrap_or(entries[next].start), new),
                None => appended.push(new),
            }
        }
        if entries.is_empty() {
            return self.fill_empty(container, &appended);
        }
        self.remove_entries(&entries, &changes.removed);
        let last_kept = is_kept.iter().rposition(|&is_kept| is_kept);
        self.end_entries(container, &entries, last_kept, &appended);
    }

    fn insert_before(&mut self, offset: usize, new: NewEntry) {
        let gap = self.gap_like_that_before(offset);
        let ends_in_comment = new.comment_beside.is_some();
        let spelled = spell(&[new], &gap, self.line_end, true);
        let own = spelled.strip_prefix(&gap).unwrap_or(&spelled);
        let after = if ends_in_comment && gap == " " {
            self.line_end
        } else {
            &gap
        };
        self.insert(offset, format!("{own}{after}"));
    }

    /// Writes what follows the last entry that stays.
    fn end_entries(
        &mut self,
        container: &Value,
        entries: &[Range<usize>],
        last_kept: Option<usize>,
        appended: &[NewEntry],
    ) {
        let last = &entries[entries.len() - 1];
        let ends_with_comma = self.comma_after(last).is_some();
        // New entries get lines of their own if the last one has one, unless that is only the end of
        // a paragraph of fields.
        let gap = self.gap_like_that_before(last.start);
        let begins_line = |offset: usize| indent_before(self.text, offset).is_some();
        let is_paragraph = !container.fields().is_empty()
            && !begins_line(entries[0].start)
            && !begins_line(container.span.range.end - 1);
        if gap != " " && !is_paragraph && !appended.is_empty() {
            if !ends_with_comma && last_kept == Some(entries.len() - 1) {
                self.insert(last.end, ",");
            }
            let after_comments = self.end_of_contents(container);
            let lines = spell(appended, &gap, self.line_end, ends_with_comma);
            let lines = self.closed(lines, appended, after_comments);
            return self.insert(after_comments, lines);
        }
        let spelled = spell(appended, " ", self.line_end, false);
        let Some(last_kept) = last_kept else {
            let offset = entries[0].start;
            let spelled = self.closed(spelled, appended, offset);
            return self.insert(offset, spelled.trim_start_matches(' '));
        };
        let end = entries[last_kept].end;
        if !appended.is_empty() {
            let spelled = self.closed(spelled, appended, end);
            self.insert(end, format!(",{spelled}"));
        }
        // Where the last entries are gone, so is the comma that led to them.
        if let Some(first_gone) = entries.get(last_kept + 1)
            && !ends_with_comma
            && self.is_blank(end..first_gone.start)
        {
            self.splice(end..first_gone.start, "");
        }
    }

    /// With a line break, if its last comment would swallow what follows `offset`.
    fn closed(&self, spelled: String, entries: &[NewEntry], offset: usize) -> String {
        if ends_in_comment(entries) && !ends_line(self.text, offset) {
            spelled + self.line_end
        } else {
            spelled
        }
    }

    /// Before the blanks that lead to its closing bracket.
    fn end_of_contents(&self, container: &Value) -> usize {
        self.text[..container.span.range.end - 1].trim_end().len()
    }

    fn fill_empty(&mut self, container: &Value, entries: &[NewEntry]) {
        let end = container.span.range.end;
        let has_lines = container.span.text().contains('\n');
        let gap = if has_lines { self.line_end } else { " " };
        let filling = padded(entries, gap, self.line_end);
        if container.span.text().ends_with([')', ']', '}']) {
            self.splice(self.end_of_contents(container)..end - 1, filling);
        } else {
            self.insert(end, format!("({filling})"));
        }
    }

    /// Each goes with its comma, and a line that is left empty goes too.
    fn remove_entries(&mut self, entries: &[Range<usize>], removed: &[(usize, OwnComments)]) {
        let mut cuts: Vec<Range<usize>> = Vec::new();
        for (place, comments) in removed {
            let entry = &entries[*place];
            let mut cut = entry.clone();
            match self.comma_after(entry) {
                Some(comma) if self.is_blank(entry.end..comma) => {
                    let rest = self.text[comma + 1..].trim_start_matches([' ', '\t']);
                    cut.end = self.text.len() - rest.len();
                }
                Some(comma) => self.splice(comma..comma + 1, ""),
                None => {}
            }
            cut.start = comments.above.first().map_or(cut.start, |top| top.start);
            cut.end = comments.beside.as_ref().map_or(cut.end, |own| own.end);
            match cuts.last_mut() {
                Some(before) if before.end == cut.start => before.end = cut.end,
                _ => cuts.push(cut),
            }
        }
        for mut cut in cuts {
            if let Some(indent) = indent_before(self.text, cut.start)
                && self.text[cut.end..].starts_with(self.line_end)
                && let Some(line_before) =
                    self.text[..cut.start - indent.len()].strip_suffix(self.line_end)
            {
                cut.start = line_before.len();
            }
            self.splice(cut, "");
        }
    }
}

fn ends_in_comment(entries: &[NewEntry]) -> bool {
    let last = entries.last();
    last.is_some_and(|last| last.comment_beside.is_some())
}

/// All that goes between two brackets, with `gap` at both ends for the formatter to set.
pub fn padded(entries: &[NewEntry], gap: &str, line_end: &str) -> String {
    let end = if ends_in_comment(entries) {
        line_end
    } else {
        gap
    };
    spell(entries, gap, line_end, false) + end
}

/// Each entry after `gap`, or after a line break where a comment needs one.
pub fn spell(entries: &[NewEntry], gap: &str, line_end: &str, ends_with_comma: bool) -> String {
    let line_break = if gap.contains('\n') { gap } else { line_end };
    let mut text = String::new();
    for (index, entry) in entries.iter().enumerate() {
        let begins_line = ends_in_comment(&entries[..index]) || !entry.comments_above.is_empty();
        text += if begins_line { line_break } else { gap };
        for comment in &entry.comments_above {
            text += comment;
            text += line_break;
        }
        text += &entry.text;
        if ends_with_comma || index + 1 < entries.len() {
            text += ",";
        }
        if let Some(comment) = &entry.comment_beside {
            text += " ";
            text += comment;
        }
    }
    text
}
