//! A file that is open in the editor.

use std::{cell::OnceCell, path::Path, sync::Arc};

use lsp_types::Range;

use super::{recognise, text::Text};
use crate::{
    AssetSource, Diagnostics, Source,
    assets::{Assets, File},
    scene::{Config, Loader, check_part},
    syntax::{self, Value},
};

pub struct OpenFile {
    pub text: Text,
    tree: OnceCell<Value>,
    pub files: Arc<dyn AssetSource>,
    /// Keeps decoded pictures and checked shaders from one check to the next.
    loader: Loader,
}

impl OpenFile {
    /// `files` must give this text for this path, and follow its changes.
    pub fn new(path: &Path, text: &str, files: Arc<dyn AssetSource>) -> Self {
        Self {
            text: Text::new(path, text),
            tree: OnceCell::new(),
            loader: Loader::new(files.clone(), path),
            files,
        }
    }

    /// Without a range, all of the text is replaced.
    pub fn change(&mut self, range: Option<Range>, new: &str) {
        self.text = self.text.edited(range, new);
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
        self.find_file(name)?.text().ok()
    }

    pub fn find_file(&self, name: &Value) -> Option<File> {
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
        let beside_its_file = name.span.source.path.parent().and_then(read_in);
        // A live edit has no file of its own.
        beside_its_file
            .or_else(|| read_in(self.folder()))
            .or_else(in_asset_dirs)
    }
}
