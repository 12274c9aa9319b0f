//! What an output path asks for.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use glam::UVec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Exr,
    /// Another still format, which the `image` crate writes.
    Other(image::ImageFormat),
    Gif,
    Apng,
    Video(Container),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Mp4,
    Mkv,
    Webm,
    Mov,
}

pub struct OutputFile {
    pub path: PathBuf,
    pub format: Format,
    numbering: Option<Numbering>,
}

/// A file name around its `%04d`.
struct Numbering {
    before: String,
    digits: usize,
    after: String,
}

pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

impl Format {
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        Ok(match extension(path).as_str() {
            "png" => Self::Png,
            "exr" => Self::Exr,
            "gif" => Self::Gif,
            "apng" => Self::Apng,
            "mp4" => Self::Video(Container::Mp4),
            "mkv" => Self::Video(Container::Mkv),
            "webm" => Self::Video(Container::Webm),
            "mov" => Self::Video(Container::Mov),
            "jpg" | "jpeg" | "webp" | "bmp" | "tga" => {
                Self::Other(image::ImageFormat::from_path(path)?)
            }
            _ => bail!(
                "cannot tell a format from {}; use .png, .exr, .jpg, .webp, .gif, .apng, .mp4, .mkv, .webm or .mov",
                path.display()
            ),
        })
    }

    pub fn has_alpha(self) -> bool {
        !matches!(
            self,
            Self::Video(Container::Mp4 | Container::Mkv) | Self::Other(image::ImageFormat::Jpeg)
        )
    }
}

impl Numbering {
    /// Finds the last `%d` or `%0Nd`. The `%d` of `50%done` or of an escaped URL is part of a word,
    /// and so is none.
    fn find(name: &str) -> Option<Self> {
        name.rmatch_indices('%').find_map(|(start, _)| {
            let (width, after) = name[start + 1..].split_once('d')?;
            let digits = match width {
                "" if after.starts_with(char::is_alphanumeric) => return None,
                "" => 0,
                _ => width.strip_prefix('0')?.parse::<u8>().ok()?,
            };
            Some(Self {
                before: name[..start].into(),
                digits: digits.into(),
                after: after.into(),
            })
        })
    }
}

impl OutputFile {
    /// A name that the user gave, which may ask for frame numbers.
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let numbering = Numbering::find(&path.file_name().unwrap_or_default().to_string_lossy());
        let output = Self {
            numbering,
            ..Self::literal(path)?
        };
        if output.is_numbered() && !output.is_still() {
            bail!(
                "{} holds many frames itself, so its name takes no frame number",
                path.display()
            );
        }
        Ok(output)
    }

    /// A name in which `%` means nothing, such as one that was taken from an input.
    pub fn literal(path: &Path) -> anyhow::Result<Self> {
        Ok(Self {
            path: path.into(),
            format: Format::of(path)?,
            numbering: None,
        })
    }

    pub fn is_numbered(&self) -> bool {
        self.numbering.is_some()
    }

    pub fn is_still(&self) -> bool {
        matches!(self.format, Format::Png | Format::Exr | Format::Other(_))
    }

    pub fn path_of(&self, frame: u64) -> PathBuf {
        match &self.numbering {
            Some(Numbering {
                before,
                digits,
                after,
            }) => self
                .path
                .with_file_name(format!("{before}{frame:0digits$}{after}")),
            None => self.path.clone(),
        }
    }
}

/// Parses `WxH`.
pub fn parse_size(text: &str) -> anyhow::Result<UVec2> {
    let (width, height) = text
        .split_once(['x', 'X', '×'])
        .context("expected two numbers, as in 8x8 or 1920x1080")?;
    let size = UVec2::new(width.parse()?, height.parse()?);
    if size.min_element() == 0 {
        bail!("both numbers must be at least 1")
    } else {
        Ok(size)
    }
}
