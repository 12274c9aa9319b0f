//! The picture that a running scene shows, as a file.

use std::path::Path;

use anyhow::bail;

use super::{
    guard::Guard,
    output::{Format, OutputFile},
    still::Encoding,
};
use crate::{AlphaChoice, Image, Player};

/// Writes one 8-bit picture with straight alpha.
pub fn screenshot(image: Image, path: &Path, player: &Player) -> anyhow::Result<()> {
    let output = OutputFile::literal(path)?;
    if !matches!(output.format, Format::Png | Format::Other(_)) {
        bail!("a screenshot is a .png, .jpg or .webp; `fxrun render` writes the other formats");
    }
    Guard::new(player.document.loader.assets.paths()).check(path)?;
    Encoding {
        format: output.format,
        alpha: AlphaChoice::Straight,
        is_deep: false,
        is_hurried: false,
    }
    .write(image, path)
}
