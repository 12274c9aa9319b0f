//! Finds the pictures that an effect names, and chooses the names that they have beside its scene.

use std::{
    collections::HashMap,
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, ensure};
use glam::{DVec2, UVec2};
use image::{DynamicImage, ImageFormat, RgbaImage, imageops};

use crate::{
    AssetSource, Error, FileSystem,
    assets::{File, decode_image},
    authoring::textures::{name_beside, name_within},
    limits,
};

#[derive(Clone)]
pub struct Picture {
    /// The name that it would like, without an extension.
    pub stem: String,
    pub image: Arc<DynamicImage>,
    /// The file that holds just this, if there is one.
    file: Option<Arc<File>>,
}

/// What follows the last slash of either kind.
pub fn last_part(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name).trim()
}

/// Only letters that any system takes in a file's name.
fn safe_stem(name: &str) -> String {
    let name = last_part(name);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_safe = |letter: &char| letter.is_alphanumeric() || "-_ ".contains(*letter);
    let stem: String = stem.chars().filter(is_safe).take(60).collect();
    Some(stem.trim())
        .filter(|stem| !stem.is_empty())
        .unwrap_or("texture")
        .into()
}

impl Picture {
    pub fn made(name: &str, image: impl Into<DynamicImage>) -> Self {
        Self {
            stem: safe_stem(name),
            image: Arc::new(image.into()),
            file: None,
        }
    }

    /// Whatever its name says that it is.
    pub fn decode(name: &str, bytes: Vec<u8>) -> anyhow::Result<Self> {
        let image =
            decode_image(&File::new(Path::new(last_part(name)), bytes)).map_err(Error::from)?;
        Ok(Self::made(name, image))
    }

    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let bytes = FileSystem
            .read(path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path
            .extension()
            .is_some_and(|own| own.eq_ignore_ascii_case("svg"))
        {
            let image =
                rasterize(&bytes).with_context(|| format!("cannot read {}", path.display()))?;
            return Ok(Self::made(&name, image));
        }
        let is_named_rightly =
            image::guess_format(&bytes).ok() == ImageFormat::from_path(path).ok();
        let file = File::new(path, bytes);
        let image = decode_image(&file).map_err(Error::from)?;
        Ok(Self {
            file: is_named_rightly.then(|| Arc::new(file)),
            ..Self::made(&name, image)
        })
    }

    pub fn size(&self) -> DVec2 {
        UVec2::new(self.image.width(), self.image.height()).as_dvec2()
    }

    /// The frames in rows, each in the middle of a cell that fits them all. Returns it with the
    /// fields of a `sheet` that cut it up.
    pub fn sheet(name: &str, frames: &[Self]) -> anyhow::Result<(Self, String)> {
        let cell = frames
            .iter()
            .fold(DVec2::ONE, |cell, frame| cell.max(frame.size()))
            .as_uvec2();
        let count = frames.len() as u32;
        let columns = count.min(limits::PICTURE_SIDE / cell.x).max(1);
        let grid = UVec2::new(columns, count.div_ceil(columns));
        let fits = u64::from(grid.y) * u64::from(cell.y) <= limits::PICTURE_SIDE.into();
        ensure!(
            fits,
            "{count} frames of {}×{} pixels do not fit one picture",
            cell.x,
            cell.y
        );
        let mut sheet = RgbaImage::new(grid.x * cell.x, grid.y * cell.y);
        for (index, frame) in (0..).zip(frames) {
            let corner = UVec2::new(index % columns, index / columns) * cell
                + (cell - frame.size().as_uvec2()) / 2;
            imageops::replace(
                &mut sheet,
                &frame.image.to_rgba8(),
                corner.x.into(),
                corner.y.into(),
            );
        }
        let mut cells = format!("columns: {columns}");
        if grid.y > 1 {
            cells += &format!(", rows: {}, frames: (0, {})", grid.y, count - 1);
        }
        Ok((Self::made(name, sheet), cells))
    }
}

/// At its own size.
fn rasterize(svg: &[u8]) -> anyhow::Result<RgbaImage> {
    use resvg::{tiny_skia, usvg};
    // As a nested drawing, it cannot pull other files into the picture.
    let tree = usvg::Tree::from_data_nested(svg, &Default::default(), &Default::default())?;
    let size = tree.size().to_int_size();
    ensure!(
        size.width().max(size.height()) <= limits::PICTURE_SIDE,
        "it is over {} pixels a side",
        limits::PICTURE_SIDE
    );
    let mut pixels =
        tiny_skia::Pixmap::new(size.width(), size.height()).context("it has no size")?;
    resvg::render(
        &tree,
        tiny_skia::Transform::identity(),
        &mut pixels.as_mut(),
    );
    RgbaImage::from_raw(size.width(), size.height(), pixels.take_demultiplied())
        .context("it has no pixels")
}

/// The pictures of one effect.
pub struct Pictures<'a> {
    /// The effect's.
    pub folder: &'a Path,
    /// From `--texture`.
    pub given: &'a [PathBuf],
    /// The scene's.
    output: &'a Path,
    /// What is to be written there, by name.
    pub new_files: HashMap<String, Vec<u8>>,
    opened: HashMap<PathBuf, Picture>,
}

impl<'a> Pictures<'a> {
    pub fn new(folder: &'a Path, given: &'a [PathBuf], output: &'a Path) -> Self {
        Self {
            folder,
            given,
            output,
            new_files: HashMap::new(),
            opened: HashMap::new(),
        }
    }

    /// Each file is decoded once.
    pub fn open(&mut self, path: &Path) -> anyhow::Result<Picture> {
        if !self.opened.contains_key(path) {
            self.opened.insert(path.into(), Picture::open(path)?);
        }
        Ok(self.opened[path].clone())
    }

    /// A file of that name in any case: one that was given, or one near the effect. The folders of
    /// another machine count for nothing.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let wanted = last_part(name).to_lowercase();
        let has_name = |path: &PathBuf| {
            path.file_name()
                .is_some_and(|own| own.to_string_lossy().to_lowercase() == wanted)
        };
        let own_folder = name
            .rsplit(['/', '\\'])
            .nth(1)
            .filter(|own| !own.contains(['.', ':']));
        let below = own_folder
            .into_iter()
            .chain(["images"])
            .map(|own| self.folder.join(own));
        let in_folder = |folder: PathBuf| {
            let exact = Some(folder.join(last_part(name))).filter(|path| path.is_file());
            let names = || FileSystem.names_in(&folder).into_iter();
            exact.or_else(|| names().map(|own| folder.join(own)).find(has_name))
        };
        let given = self.given.iter().find(|path| has_name(path)).cloned();
        given.or_else(|| {
            [self.folder.into()]
                .into_iter()
                .chain(below)
                .find_map(in_folder)
        })
    }

    /// Those that were given, which stand in for what cannot be found.
    pub fn stand_ins(&mut self) -> anyhow::Result<Vec<Picture>> {
        let is_sheet = |path: &&PathBuf| {
            path.extension()
                .is_some_and(|own| own.eq_ignore_ascii_case("json"))
        };
        let given = self.given.iter().filter(|path| !is_sheet(path));
        given.map(|path| self.open(path)).collect()
    }

    /// The picture of that name, or else a stand-in, or else none.
    pub fn named(&mut self, name: &str) -> anyhow::Result<Option<Picture>> {
        match self.find(name) {
            Some(path) => self.open(&path).map(Some),
            None => Ok(self.stand_ins()?.into_iter().next()),
        }
    }

    /// Has it beside the scene, and returns the RON that names it there.
    pub fn place(&mut self, picture: &Picture) -> anyhow::Result<String> {
        let mut encoded = Cursor::new(Vec::new());
        let (bytes, extension) = match &picture.file {
            Some(file) => {
                if let Some(name) = name_within(&file.path, self.output) {
                    return Ok(format!("{name:?}"));
                }
                (
                    &file.bytes,
                    file.path.extension().unwrap_or_default().to_string_lossy(),
                )
            }
            None => {
                picture
                    .image
                    .to_rgba8()
                    .write_to(&mut encoded, ImageFormat::Png)?;
                (encoded.get_ref(), "png".into())
            }
        };
        let (name, is_new) = name_beside(
            self.output,
            &picture.stem,
            &extension,
            bytes,
            &self.new_files,
        );
        if is_new {
            self.new_files.insert(name.clone(), bytes.clone());
        }
        Ok(format!("{name:?}"))
    }

    /// The same for one or more, of which each particle takes one.
    pub fn place_all(&mut self, pictures: &[Picture]) -> anyhow::Result<String> {
        let names: Vec<_> = pictures
            .iter()
            .map(|own| self.place(own))
            .collect::<Result<_, _>>()?;
        Ok(match &names[..] {
            [] => "Soft".into(),
            [first, ..] if names.iter().all(|name| name == first) => first.clone(),
            _ => format!("[{}]", names.join(", ")),
        })
    }
}

pub fn missing_note(name: &str) -> String {
    format!(
        "the picture {}, which was not found; --texture gives it",
        last_part(name)
    )
}

/// The size in pixels of a soft dot that stands in for a picture.
const STAND_IN_SIZE: f64 = 32.0;

pub fn mean_size(pictures: &[Picture]) -> DVec2 {
    match pictures {
        [] => DVec2::splat(STAND_IN_SIZE),
        _ => pictures.iter().map(Picture::size).sum::<DVec2>() / pictures.len() as f64,
    }
}
