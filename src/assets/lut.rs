//! `.cube` colour tables, in the Iridas and Resolve dialects.

use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};

use super::Picture;
use crate::diagnostic::{Diagnostic, Source, Span};

/// Texels in a row of the packed table.
const WIDTH: usize = 1024;
const LARGEST_1D: f32 = 65536.0;
const LARGEST_3D: f32 = 129.0;

#[derive(Clone, Copy)]
struct Table {
    size: usize,
    min: Vec3,
    max: Vec3,
}

/// Packs a table into a picture, as `shaders/lib/lut.wgsl` reads it: the 1D part's
/// `(min, size)` and `max`, the same for the 3D part, then the rows of both in file order.
pub fn parse_cube(source: &Arc<Source>) -> Result<Picture, Diagnostic> {
    let mut tables = [Table { size: 0, min: Vec3::ZERO, max: Vec3::ONE }; 2];
    let mut texels = vec![Vec4::ZERO; 4];
    let mut last_line = &source.text[..0];
    let rows = |tables: &[Table; 2]| tables[0].size + tables[1].size.pow(3);
    for line in source.text.split(['\n', '\r']) {
        let line = line.split('#').next().unwrap_or_default().trim();
        let Some(first) = line.split_whitespace().next() else { continue };
        let wrong = |message: String| Diagnostic::error(message).at(&Span::of(source, line));
        let rest = &line[first.len()..];
        let part = usize::from(first.contains("3D"));
        last_line = line;
        match first {
            "TITLE" | "LUT_IN_VIDEO_RANGE" | "LUT_OUT_VIDEO_RANGE" => {}
            "LUT_1D_SIZE" | "LUT_3D_SIZE" => {
                let [size] = numbers(source, line, rest)?;
                let largest = [LARGEST_1D, LARGEST_3D][part];
                if size.fract() != 0.0 || !(2.0..=largest).contains(&size) {
                    return Err(wrong(format!("the size must be a whole number from 2 to the limit of {largest}")));
                }
                tables[part].size = size as usize;
            }
            "LUT_1D_INPUT_RANGE" | "LUT_3D_INPUT_RANGE" => {
                [tables[part].min, tables[part].max] = numbers(source, line, rest)?.map(Vec3::splat);
            }
            "DOMAIN_MIN" => [tables[0].min, tables[1].min] = [numbers(source, line, rest)?.into(); 2],
            "DOMAIN_MAX" => [tables[0].max, tables[1].max] = [numbers(source, line, rest)?.into(); 2],
            word if word.starts_with(char::is_alphabetic) && word.parse::<f32>().is_err() => {
                let known = ["TITLE", "LUT_1D_SIZE", "LUT_3D_SIZE", "LUT_1D_INPUT_RANGE", "LUT_3D_INPUT_RANGE", "DOMAIN_MIN", "DOMAIN_MAX"];
                return Err(wrong(format!("unknown keyword `{word}` in a colour table")).suggest(word, known));
            }
            _ if rows(&tables) == 0 => return Err(wrong("`LUT_1D_SIZE` or `LUT_3D_SIZE` must come before the rows".into())),
            _ if texels.len() - 4 == rows(&tables) => {
                return Err(wrong(format!("the table has more than the {} rows that its size calls for", rows(&tables))));
            }
            _ if tables.iter().any(|table| table.min.cmpge(table.max).any()) => {
                return Err(wrong("the domain above this row has a minimum that is not below its maximum".into()));
            }
            _ => texels.push(Vec3::from(numbers(source, line, line)?).extend(1.0)),
        }
    }
    if rows(&tables) == 0 || texels.len() - 4 != rows(&tables) {
        let message = format!("the table ends after {} rows, but needs {}", texels.len() - 4, rows(&tables).max(2));
        return Err(Diagnostic::error(message).at(&Span::of(source, last_line)));
    }
    for (header, table) in texels.chunks_mut(2).zip(tables) {
        header.copy_from_slice(&[table.min.extend(table.size as f32), table.max.extend(0.0)]);
    }
    texels.resize(texels.len().next_multiple_of(WIDTH), Vec4::ZERO);
    Ok(Picture::flat(UVec2::new(WIDTH as u32, (texels.len() / WIDTH) as u32), &texels, true))
}

/// Whether a picture is a packed table that has a 1D part.
pub fn has_1d_part(picture: &Picture) -> bool {
    picture.exact && bytemuck::pod_read_unaligned::<Vec4>(&picture.levels[0][..size_of::<Vec4>()]).w > 0.0
}

fn numbers<const N: usize>(source: &Arc<Source>, line: &str, text: &str) -> Result<[f32; N], Diagnostic> {
    let number = |word: &str| {
        let wrong = || Diagnostic::error(format!("expected a finite number, found `{word}`")).at(&Span::of(source, word));
        word.parse::<f32>().ok().filter(|number| number.is_finite()).ok_or_else(wrong)
    };
    let found = text.split_whitespace().map(number).collect::<Result<Vec<_>, _>>()?;
    <[f32; N]>::try_from(found)
        .map_err(|found| Diagnostic::error(format!("expected {N} numbers, found {}", found.len())).at(&Span::of(source, line)))
}
