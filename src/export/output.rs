//! What an output path asks for.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use glam::UVec2;

use super::still::Encoding;
use crate::{AlphaChoice, Image, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Exr,
    /// Another still format, which the `image` crate writes.
    Other(image::ImageFormat),
    Gif,
    Apng,
    Video(&'static str),
}

pub struct Output {
    pub path: PathBuf,
    pub format: Format,
    /// The file name around `%04d`, and the digits that it asks for.
    numbering: Option<(String, usize, String)>,
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Output {
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let format = match extension(path).as_str() {
            "png" => Format::Png,
            "exr" => Format::Exr,
            "gif" => Format::Gif,
            "apng" => Format::Apng,
            "mp4" => Format::Video("mp4"),
            "webm" => Format::Video("webm"),
            "mov" => Format::Video("mov"),
            "jpg" | "jpeg" | "webp" | "bmp" | "tga" => Format::Other(image::ImageFormat::from_path(path)?),
            _ => bail!("cannot tell a format from {}; use .png, .exr, .jpg, .webp, .gif, .apng, .mp4, .webm or .mov", path.display()),
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let numbering = name.match_indices('%').rev().find_map(|(start, _)| {
            let (digits, after) = name[start + 1..].split_once('d')?;
            let width = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok().filter(|_| digits.starts_with('0'))? };
            Some((name[..start].to_owned(), width.into(), after.to_owned()))
        });
        let output = Self { path: path.into(), format, numbering };
        if output.is_numbered() && !output.is_still() {
            bail!("{} holds many frames itself, so its name takes no frame number", path.display());
        }
        Ok(output)
    }

    pub fn is_numbered(&self) -> bool {
        self.numbering.is_some()
    }

    pub fn is_still(&self) -> bool {
        matches!(self.format, Format::Png | Format::Exr | Format::Other(_))
    }

    pub fn path_of(&self, frame: u64) -> PathBuf {
        self.numbering
            .as_ref()
            .map_or(self.path.clone(), |(before, width, after)| self.path.with_file_name(format!("{before}{frame:0width$}{after}")))
    }
}

/// Refuses to write over a file that is being read.
pub fn spare_inputs(outputs: impl IntoIterator<Item = PathBuf>, player: &Player, inputs: &[PathBuf]) -> anyhow::Result<()> {
    let read = player.loader.assets.paths().chain(inputs.iter().map(PathBuf::as_path));
    let read: std::collections::HashSet<_> = read.filter_map(|path| path.canonicalize().ok()).collect();
    match outputs.into_iter().find(|path| path.canonicalize().is_ok_and(|path| read.contains(&path))) {
        Some(path) => bail!("{} is one of the inputs; choose another name, or pass --overwrite", path.display()),
        None => Ok(()),
    }
}

/// Parses `WxH`.
pub fn parse_size(text: &str) -> anyhow::Result<UVec2> {
    let (width, height) = text.split_once(['x', 'X', '×']).context("expected two numbers, as in 8x8 or 1920x1080")?;
    let size = UVec2::new(width.parse()?, height.parse()?);
    if size.min_element() == 0 { bail!("both numbers must be at least 1") } else { Ok(size) }
}

/// Writes one 8-bit picture with straight alpha.
pub fn screenshot(image: Image, path: &Path, player: &Player) -> anyhow::Result<()> {
    let output = Output::new(path)?;
    if !matches!(output.format, Format::Png | Format::Other(_)) {
        bail!("a screenshot is a .png, .jpg or .webp; `fxrun render` writes the other formats");
    }
    spare_inputs([path.to_owned()], player, &[])?;
    Encoding { format: output.format, alpha: AlphaChoice::Straight, is_deep: false, is_hurried: false }.write(image, path)
}
