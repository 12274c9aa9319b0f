//! The scenes that come with fxrun.

use std::{io, path::Path};

use include_dir::{Dir, include_dir};

use super::source::{AssetSource, without_dots};

/// The example scenes built into fxrun, such as `campfire.ron`.
#[derive(Clone, Copy, Debug)]
pub struct Examples;

static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

impl Examples {
    /// Each example's name, with the first line of its opening comment.
    pub fn list() -> Vec<(&'static str, &'static str)> {
        let described = SCENES.files().filter_map(|file| {
            let name = file.path().to_str()?.strip_suffix(".ron")?;
            Some((
                name,
                file.contents_utf8()?
                    .lines()
                    .next()?
                    .trim_start_matches(['/', ' ']),
            ))
        });
        let mut examples: Vec<_> = described.collect();
        examples.sort_unstable();
        examples
    }
}

impl AssetSource for Examples {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        SCENES
            .get_file(without_dots(path))
            .map(|file| file.contents().to_vec())
            .ok_or(io::ErrorKind::NotFound.into())
    }
}
