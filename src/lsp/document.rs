//! A file that is open in the editor.

use std::{cell::OnceCell, path::Path, sync::Arc};

use lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::{files::Files, recognise, text::Text, uri};
use crate::{
    AssetSource, Diagnostics, Source,
    assets::{Assets, File},
    scene::{Config, Loader, check_part},
    syntax::{self, Value},
};

pub struct OpenFile {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: Text,
    tree: OnceCell<Value>,
    files: Arc<Files>,
    /// Keeps decoded pictures and checked shaders from one check to the next.
    loader: Loader,
}

impl OpenFile {
    pub fn new(opened: TextDocumentItem, files: &Arc<Files>) -> Self {
        let path = uri::to_path(&opened.uri);
        Self {
            uri: opened.uri,
            version: opened.version,
            text: Text::new(&path, &opened.text),
            tree: OnceCell::new(),
            files: files.clone(),
            loader: Loader::new(files.clone(), &path),
        }
    }

    pub fn change(&mut self, changed: DidChangeTextDocumentParams) {
        for change in changed.content_changes {
            self.text = self.text.edited(change.range, &change.text);
        }
        self.version = changed.text_document.version;
        self.tree.take();
    }

    pub fn path(&self) -> &Path {
        &self.text.source.path
    }

    pub fn folder(&self) -> &Path {
        self.path().parent().unwrap_or(Path::new(""))
    }

    /// The text as RON, half typed or not.
    pub fn tree(&self) -> &Value {
        self.tree
            .get_or_init(|| syntax::parse_unfinished(&self.text.source))
    }

    pub fn is_scene(&self) -> bool {
        recognise::may_be_ron(self.path()) && recognise::is_scene(self.tree())
    }

    /// What is wrong with it and with the files that it uses. `None` if it is not fxrun's.
    pub fn check(&mut self) -> Option<Diagnostics> {
        if recognise::is_part(&self.text.source) {
            return check_part(&File::new(
                self.path(),
                self.text.source.text.clone().into(),
            ));
        }
        if !self.is_scene() {
            return None;
        }
        self.loader.assets.forget_files();
        self.loader.assets.age();
        Some(
            self.loader
                .load(&[])
                .map_or_else(|errors| errors, |scene| scene.warnings),
        )
    }

    /// The text of the file that a string in this scene, or in one that it includes, names.
    pub fn named_file(&self, name: &Value) -> Option<Arc<Source>> {
        let written = name.text()?.replace('\\', "/");
        let read_in = |folder: &Path| {
            let path = folder.join(&written);
            self.files
                .read(&path)
                .ok()
                .map(|bytes| File::new(&path, bytes))
        };
        let in_asset_dirs = || {
            let config =
                Config::nearest(&mut Assets::new(self.files.clone()), self.folder()).ok()?;
            config.asset_dirs.iter().find_map(|folder| read_in(folder))
        };
        name.span
            .source
            .path
            .parent()
            .and_then(read_in)
            .or_else(in_asset_dirs)?
            .text()
            .ok()
    }
}
