//! A text with the protocol's positions: lines, and UTF-16 units within them.

use std::{path::Path, sync::Arc};

use lsp_types::{Position, Range};

use crate::Source;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Text {
    pub source: Arc<Source>,
    line_starts: Vec<usize>,
    /// Whether the editor's text begins with a byte-order mark, which the source lacks.
    has_mark: bool,
}

impl Text {
    pub fn new(path: &Path, text: &str) -> Self {
        let source = Source::new(path, text.trim_start_matches(BYTE_ORDER_MARK));
        // A line ends in LF, CRLF or CR.
        let ends_line = |&(at, letter): &(usize, &str)| {
            letter == "\n" || !source.text[at..].starts_with("\r\n")
        };
        let later_starts = source
            .text
            .match_indices(['\n', '\r'])
            .filter(ends_line)
            .map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(later_starts).collect();
        Self {
            source,
            line_starts,
            has_mark: text.starts_with(BYTE_ORDER_MARK),
        }
    }

    /// The text after an edit. Without a range, all of it is replaced.
    pub fn edited(&self, range: Option<Range>, new: &str) -> Self {
        let Some(range) = range else {
            return Self::new(&self.source.path, new);
        };
        let start = self.offset(range.start);
        let mut text = self.source.text.clone();
        text.replace_range(start..self.offset(range.end).max(start), new);
        Self {
            has_mark: self.has_mark,
            ..Self::new(&self.source.path, &text)
        }
    }

    /// The units that the editor counts before the line's first letter.
    fn hidden_units(&self, line: usize) -> usize {
        usize::from(line == 0 && self.has_mark)
    }

    /// A position beyond its line's end is at that end.
    pub fn offset(&self, position: Position) -> usize {
        let text = &self.source.text;
        let line = position.line as usize;
        let Some(&start) = self.line_starts.get(line) else {
            return text.len();
        };
        let mut units = self.hidden_units(line);
        for (at, letter) in text[start..].char_indices() {
            units += letter.len_utf16();
            if units > position.character as usize || letter == '\n' || letter == '\r' {
                return start + at;
            }
        }
        text.len()
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.source.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let units = self.source.text[self.line_starts[line]..offset]
            .encode_utf16()
            .count()
            + self.hidden_units(line);
        Position::new(line as u32, units as u32)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }
}
