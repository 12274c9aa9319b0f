//! Keeps an output from replacing an input, or a file of another kind.

use std::{
    collections::HashMap,
    fs,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{bail, ensure};
use same_file::Handle;

use super::{
    output::{Format, OutputFile, extension},
    still::added_light_path,
};
use crate::{AlphaChoice, AssetSource, FileSystem, atomic::destination, value::hash};

pub struct Guard {
    /// The files being read, by identity.
    inputs: HashMap<u64, PathBuf>,
    /// Whether `--overwrite` was passed; `None` for a command that has no such option.
    overwrite: Option<bool>,
}

/// The same for every name of one file: through links, `..`, or another case on a disk that ignores
/// it. It is a hash, since a handle holds its file open and there may be thousands.
pub fn identity(path: &Path) -> Option<u64> {
    let path = destination(path);
    // Opening a named pipe would wait for its writer.
    path.is_file()
        .then(|| Handle::from_path(&path).ok().map(hash::key))?
}

impl Guard {
    pub fn new<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        let inputs = inputs
            .into_iter()
            .filter_map(|path| Some((identity(path)?, path.to_owned())));
        Self {
            inputs: inputs.collect(),
            overwrite: None,
        }
    }

    /// `--overwrite` gives up the inputs, but never a file of another kind.
    pub fn with_overwrite(self, overwrite: bool) -> Self {
        Self {
            overwrite: Some(overwrite),
            ..self
        }
    }

    /// Checks a file that the user named.
    pub fn check(&self, path: &Path) -> anyhow::Result<()> {
        let real = destination(path);
        if !real.is_file() {
            return Ok(());
        }
        let is_same_kind = extension(&real) == extension(path)
            || Format::of(&real)
                .ok()
                .is_some_and(|real| Format::of(path).ok() == Some(real));
        ensure!(
            is_same_kind,
            "{} is a link to {}, a file of another kind; choose another name",
            path.display(),
            real.display()
        );
        let Some(input) = identity(path).and_then(|identity| self.inputs.get(&identity)) else {
            return Ok(());
        };
        let advice = match self.overwrite {
            Some(true) => return Ok(()),
            Some(false) => "choose another name, or pass --overwrite",
            None => "choose another name",
        };
        let other_name = if input == path {
            String::new()
        } else {
            format!(" ({})", input.display())
        };
        bail!(
            "{} is one of the inputs{other_name}; {advice}",
            path.display()
        )
    }

    /// Checks a file that is written beside the named one. The user may not think of it, so its
    /// contents must show its kind.
    pub fn check_sidecar(&self, path: &Path) -> anyhow::Result<()> {
        self.check(path)?;
        let real = destination(path);
        if !real
            .metadata()
            .is_ok_and(|existing| existing.is_file() && existing.len() > 0)
        {
            return Ok(());
        }
        let (kind, is_that_kind) = match extension(path).as_str() {
            "json" => (
                "the description of a flipbook that fxrun baked",
                describes_a_flipbook(&real),
            ),
            "tres" => (
                "the Godot resource of a flipbook that fxrun baked",
                is_a_flipbook_resource(&real),
            ),
            _ => ("a PNG picture", is_png(&real)),
        };
        ensure!(
            is_that_kind,
            "{} would be replaced, but it is not {kind}; move it, or choose another name",
            path.display()
        );
        Ok(())
    }

    /// Checks each file that holds these frames, with the added light beside it.
    pub fn check_frames(
        &self,
        output: &OutputFile,
        frames: Range<u64>,
        alpha: AlphaChoice,
    ) -> anyhow::Result<()> {
        for frame in if output.is_numbered() { frames } else { 0..1 } {
            let path = output.path_of(frame);
            self.check(&path)?;
            if alpha == AlphaChoice::Split {
                self.check_sidecar(&added_light_path(&path))?;
            }
        }
        Ok(())
    }
}

/// A file's text, or none if it cannot be read.
fn text(path: &Path) -> String {
    let bytes = FileSystem.read(path).unwrap_or_default();
    String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .to_owned()
}

fn describes_a_flipbook(path: &Path) -> bool {
    serde_json::from_str::<serde_json::Value>(&text(path))
        .is_ok_and(|json| json["meta"]["app"] == "fxrun" && json["frames"].is_object())
}

/// Godot keeps the cells' names when it saves the resource anew. A second animation in it is the
/// user's own work.
fn is_a_flipbook_resource(path: &Path) -> bool {
    let text = text(path);
    text.starts_with("[gd_resource type=\"SpriteFrames\"")
        && text.contains("id=\"cell_0\"")
        && text.matches("\"frames\":").count() == 1
}

fn is_png(path: &Path) -> bool {
    let mut signature = [0; 8];
    let read = fs::File::open(path).and_then(|mut file| file.read_exact(&mut signature));
    read.is_ok()
        && image::guess_format(&signature).is_ok_and(|format| format == image::ImageFormat::Png)
}
