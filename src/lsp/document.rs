//! A file under the name and the version that the editor has for it.

use std::sync::Arc;

use lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::{files::Files, uri};
use crate::language::OpenFile;

pub struct EditorDocument {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub file: OpenFile,
}

impl EditorDocument {
    pub fn new(opened: TextDocumentItem, files: &Arc<Files>) -> Self {
        Self {
            file: OpenFile::new(&uri::to_path(&opened.uri), &opened.text, files.clone()),
            uri: opened.uri,
            version: opened.version,
        }
    }

    pub fn change(&mut self, changed: DidChangeTextDocumentParams) {
        for change in changed.content_changes {
            self.file.change(change.range, &change.text);
        }
        self.version = changed.text_document.version;
    }
}
