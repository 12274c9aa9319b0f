//! The files of a stage: a scene that includes each of its assets, and those assets' own files.

use std::{
    collections::BTreeMap,
    fmt::Write,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bevy::prelude::*;
use fxrun::AssetSource;

use crate::EffectScene;

pub const ROOT_SCENE: &str = "bevy.ron";

#[derive(Clone)]
pub struct Include {
    pub id: AssetId<EffectScene>,
    pub scene: EffectScene,
    /// RON for its parameters.
    pub written: BTreeMap<String, String>,
}

#[derive(Clone, Default)]
pub struct Contents {
    /// By their nodes' names, which are also the folders that their files appear in.
    pub includes: BTreeMap<String, Include>,
    /// Effects such as blurs count in pixels of this size. It is fxrun's default until there is a camera.
    pub view_size: Option<UVec2>,
}

/// Clones share them.
#[derive(Clone, Default)]
pub struct StageFiles(Arc<Mutex<Contents>>);

impl StageFiles {
    pub fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Contents {
    /// Rust's quoting of a string is also RON's.
    fn root_scene(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::from("Scene(");
        if let Some(UVec2 { x, y }) = self.view_size {
            write!(text, "size: ({x}, {y}), ")?;
        }
        writeln!(text, "nodes: [")?;
        for (name, include) in &self.includes {
            let file = Path::new(name).join(&include.scene.path);
            write!(
                text,
                "Include(name: {name:?}, file: {file:?}, play_on_start: false, values: {{"
            )?;
            for (param, ron) in &include.written {
                write!(text, "{param:?}: {ron}, ")?;
            }
            writeln!(text, "}}),")?;
        }
        Ok(text + "])")
    }

    fn config(&self) -> String {
        let mut folders: Vec<PathBuf> = Vec::new();
        for (name, include) in &self.includes {
            let own = include.scene.asset_dirs.iter();
            folders.extend(own.map(|folder| Path::new(name).join(folder)));
        }
        format!("asset_dirs = {folders:?}")
    }

    fn read_included(&self, path: &Path) -> Option<Vec<u8>> {
        let mut parts = path.components();
        let include = self.includes.get(parts.next()?.as_os_str().to_str()?)?;
        include.scene.files.read(parts.as_path()).ok()
    }
}

impl AssetSource for StageFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let contents = self.contents();
        match path.to_str() {
            Some(ROOT_SCENE) => Ok(contents.root_scene().map_err(io::Error::other)?.into()),
            Some("fxrun.toml") => Ok(contents.config().into()),
            _ => contents
                .read_included(path)
                .ok_or(io::ErrorKind::NotFound.into()),
        }
    }
}
