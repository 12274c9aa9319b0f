//! An open file, and the protocol's positions: lines, and UTF-16 units within them.

use std::{ops::Range, path::PathBuf, sync::Arc};

use serde_json::{Value, json};

use crate::{FileSystem, scene::Loader};

pub struct Document {
    pub text: String,
    pub loader: Loader,
    line_starts: Vec<usize>,
    /// 1 if the editor's text begins with a byte-order mark, which [`Self::text`] lacks.
    mark: usize,
}

fn path_of(uri: &str) -> PathBuf {
    let path = percent_encoding::percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
    // On Windows the drive's letter follows a slash.
    path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path).into()
}

impl Document {
    pub fn new(uri: &str) -> Self {
        Self { text: String::new(), loader: Loader::new(Arc::new(FileSystem), &path_of(uri)), line_starts: vec![0], mark: 0 }
    }

    pub fn is_scene(&self) -> bool {
        !self
            .loader
            .path
            .extension()
            .is_some_and(|extension| ["wgsl", "cube", "toml"].iter().any(|other| extension.eq_ignore_ascii_case(other)))
    }

    pub fn set_text(&mut self, text: &str) {
        (self.text, self.mark) = (text.trim_start_matches('\u{feff}').into(), text.starts_with('\u{feff}').into());
        self.line_starts = [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    }

    pub fn offset(&self, position: &Value) -> usize {
        let [line, units] = ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
        let Some(&start) = self.line_starts.get(line) else { return self.text.len() };
        let mut passed = if line == 0 { self.mark } else { 0 };
        let reached = |&(_, letter): &(usize, char)| {
            passed += letter.len_utf16();
            passed > units || letter == '\n' || letter == '\r'
        };
        self.text[start..].char_indices().find(reached).map_or(self.text.len(), |(at, _)| start + at)
    }

    pub fn range(&self, bytes: Range<usize>) -> Value {
        let [start, end] = [bytes.start, bytes.end].map(|offset| {
            let offset = self.text.floor_char_boundary(offset);
            let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
            json!({"line": line, "character": self.text[self.line_starts[line]..offset].encode_utf16().count() + if line == 0 { self.mark } else { 0 }})
        });
        json!({"start": start, "end": end})
    }
}
