//! The scenes that come with fxrun.

use std::{collections::BTreeMap, io, path::Path};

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

    /// The same in groups, by the `// Kind:` line of each one's opening comment.
    pub fn by_kind() -> BTreeMap<&'static str, Vec<(&'static str, &'static str)>> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (name, about) in Self::list() {
            let file = SCENES.get_file(format!("{name}.ron"));
            let text = file
                .and_then(|file| file.contents_utf8())
                .unwrap_or_default();
            let kind = text.lines().find_map(|line| line.strip_prefix("// Kind: "));
            groups
                .entry(kind.unwrap_or_default())
                .or_default()
                .push((name, about));
        }
        groups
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
