//! Reads the colours of a palette: a GIMP `.gpl`, a `.hex` list, or any picture.

use glam::{Vec3, Vec4};
use indexmap::IndexSet;

use super::{File, Picture, decode::decode_picture};
use crate::{diagnostic::Diagnostic, limits};

/// A table of one row, with the sRGB-encoded colours.
pub fn read_palette(file: &File) -> Result<Picture, Diagnostic> {
    let extension = file.path.extension().unwrap_or_default();
    let codes = match extension.to_ascii_lowercase().to_str() {
        Some("gpl") => of_lines(file, gimp_line)?,
        Some("hex") => of_lines(file, hex_line)?,
        _ => of_picture(file)?,
    };
    let path = file.path.display();
    if codes.is_empty() {
        return Err(Diagnostic::error(format!("{path} has no colours")));
    }
    if codes.len() > limits::PALETTE_COLORS {
        let limit = limits::PALETTE_COLORS;
        let message = format!("{path} has more than the limit of {limit} colours for a palette");
        return Err(Diagnostic::error(message));
    }
    let color = |code: &[u8; 3]| (Vec3::from(code.map(f32::from)) / 255.0).extend(1.0);
    let colors: Vec<Vec4> = codes.iter().map(color).collect();
    Ok(Picture::row(&colors))
}

/// A line's colour, `None` if it holds none, or else what it should look like.
type ParsedLine = Result<Option<[u8; 3]>, &'static str>;

fn of_lines(file: &File, parse: fn(&str) -> ParsedLine) -> Result<IndexSet<[u8; 3]>, Diagnostic> {
    let mut codes = IndexSet::new();
    for (number, line) in (1..).zip(file.text()?.text.lines()) {
        let parsed = parse(line.trim()).map_err(|wanted| {
            let path = file.path.display();
            Diagnostic::error(format!("line {number} of {path} must be {wanted}"))
        })?;
        codes.extend(parsed);
    }
    Ok(codes)
}

fn gimp_line(line: &str) -> ParsedLine {
    const HEADINGS: [&str; 5] = ["GIMP Palette", "Name:", "Columns:", "Channels:", "#"];
    if line.is_empty() || HEADINGS.iter().any(|start| line.starts_with(start)) {
        return Ok(None);
    }
    let mut numbers = line.split_whitespace().map(|word| word.parse().ok());
    match [(); 3].map(|()| numbers.next().flatten()) {
        [Some(red), Some(green), Some(blue)] => Ok(Some([red, green, blue])),
        _ => Err("three numbers from 0 to 255, and perhaps a name"),
    }
}

fn hex_line(line: &str) -> ParsedLine {
    if line.is_empty() {
        return Ok(None);
    }
    let digits = line.strip_prefix('#').unwrap_or(line);
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 => Ok(Some([red, green, blue])),
        _ => Err("six hexadecimal digits, such as `ff8800`"),
    }
}

/// Each colour that shows, once. It stops just past the limit.
fn of_picture(file: &File) -> Result<IndexSet<[u8; 3]>, Diagnostic> {
    let mut codes = IndexSet::new();
    for pixel in decode_picture(file)?.image.into_rgba8().pixels() {
        let [red, green, blue, alpha] = pixel.0;
        if alpha > 0 && codes.insert([red, green, blue]) && codes.len() > limits::PALETTE_COLORS {
            break;
        }
    }
    Ok(codes)
}
