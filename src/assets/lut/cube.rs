//! `.cube` colour tables, in the Iridas and Resolve dialects.

use std::sync::Arc;

use glam::Vec3;

use super::table::{ColorTable, TablePart};
use crate::{
    assets::File,
    diagnostic::{Diagnostic, Source, Span},
};

const LARGEST_1D: usize = 65536;
const LARGEST_3D: usize = 129;
/// Black and white in video range: 64 and 940 on a 10-bit scale.
const VIDEO_BLACK: f32 = 64.0 / 1023.0;
const VIDEO_WHITE: f32 = 940.0 / 1023.0;
const KEYWORDS: [&str; 9] = [
    "TITLE",
    "LUT_1D_SIZE",
    "LUT_3D_SIZE",
    "LUT_1D_INPUT_RANGE",
    "LUT_3D_INPUT_RANGE",
    "LUT_IN_VIDEO_RANGE",
    "LUT_OUT_VIDEO_RANGE",
    "DOMAIN_MIN",
    "DOMAIN_MAX",
];

struct CubeParser<'a> {
    source: &'a Arc<Source>,
    table: ColorTable,
    takes_video_range: bool,
    gives_video_range: bool,
}

pub fn read(file: &File) -> Result<ColorTable, Diagnostic> {
    if file.bytes.contains(&0) {
        let message = format!("{} is UTF-16, or not text at all", file.path.display());
        return Err(Diagnostic::error(message)
            .hint("a colour table is a `.cube` file saved as UTF-8, or a picture"));
    }
    // All that matters is ASCII, so titles and comments may be in any encoding that extends it.
    let source = Source::new(
        &file.path,
        String::from_utf8_lossy(&file.bytes).trim_start_matches('\u{feff}'),
    );
    let mut parser = CubeParser {
        source: &source,
        table: ColorTable::default(),
        takes_video_range: false,
        gives_video_range: false,
    };
    let mut last_line = &source.text[..0];
    for line in source.text.split(['\n', '\r']) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if !line.is_empty() {
            parser.line(line)?;
            last_line = line;
        }
    }
    parser.finish(last_line)
}

impl CubeParser<'_> {
    fn error(&self, text: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(&Span::of(self.source, text))
    }

    fn line(&mut self, line: &str) -> Result<(), Diagnostic> {
        let first = line.split_whitespace().next().unwrap_or_default();
        let rest = &line[first.len()..];
        match first {
            "TITLE" => {}
            "LUT_IN_VIDEO_RANGE" => self.takes_video_range = true,
            "LUT_OUT_VIDEO_RANGE" => self.gives_video_range = true,
            "LUT_1D_SIZE" => self.table.curves.size = self.size(line, rest, LARGEST_1D)?,
            "LUT_3D_SIZE" => self.table.cube.size = self.size(line, rest, LARGEST_3D)?,
            "LUT_1D_INPUT_RANGE" => {
                [self.table.curves.min, self.table.curves.max] =
                    self.numbers(line, rest)?.map(Vec3::splat)
            }
            "LUT_3D_INPUT_RANGE" => {
                [self.table.cube.min, self.table.cube.max] =
                    self.numbers(line, rest)?.map(Vec3::splat)
            }
            "DOMAIN_MIN" => {
                self.table.curves.min = self.numbers(line, rest)?.into();
                self.table.cube.min = self.table.curves.min;
            }
            "DOMAIN_MAX" => {
                self.table.curves.max = self.numbers(line, rest)?.into();
                self.table.cube.max = self.table.curves.max;
            }
            word if word.starts_with(char::is_alphabetic) && word.parse::<f32>().is_err() => {
                return Err(self
                    .error(line, format!("unknown keyword `{word}` in a colour table"))
                    .suggest(word, KEYWORDS));
            }
            _ => self.row(line)?,
        }
        Ok(())
    }

    fn size(&self, line: &str, text: &str, largest: usize) -> Result<usize, Diagnostic> {
        let [size] = self.numbers(line, text)?;
        if size.fract() != 0.0 || !(2.0..=largest as f32).contains(&size) {
            return Err(self.error(
                line,
                format!("the size must be a whole number from 2 to the limit of {largest}"),
            ));
        }
        Ok(size as usize)
    }

    fn row(&mut self, line: &str) -> Result<(), Diagnostic> {
        let needed = self.table.entries_needed();
        if needed == 0 {
            return Err(self.error(
                line,
                "`LUT_1D_SIZE` or `LUT_3D_SIZE` must come before the rows",
            ));
        }
        if self.table.entries.len() >= needed {
            return Err(self.error(
                line,
                format!("the table has more than the {needed} rows that its size calls for"),
            ));
        }
        let is_backward = |part: &TablePart| part.min.cmpge(part.max).any();
        if is_backward(&self.table.curves) || is_backward(&self.table.cube) {
            return Err(self.error(
                line,
                "the domain above this row has a minimum that is not below its maximum",
            ));
        }
        let entry = self.numbers(line, line)?;
        self.table.entries.push(entry.into());
        Ok(())
    }

    fn numbers<const N: usize>(&self, line: &str, text: &str) -> Result<[f32; N], Diagnostic> {
        let mut found = Vec::with_capacity(N);
        for word in text.split_whitespace() {
            let number = word.parse::<f32>().ok().filter(|number| number.is_finite());
            found.push(number.ok_or_else(|| {
                self.error(word, format!("expected a finite number, found `{word}`"))
            })?);
        }
        <[f32; N]>::try_from(found).map_err(|found| {
            self.error(line, format!("expected {N} numbers, found {}", found.len()))
        })
    }

    fn finish(self, last_line: &str) -> Result<ColorTable, Diagnostic> {
        let found = self.table.entries.len();
        let needed = self.table.entries_needed();
        if needed == 0 || found != needed {
            return Err(self.error(
                last_line,
                format!(
                    "the table ends after {found} rows, but needs {}",
                    needed.max(2)
                ),
            ));
        }
        // Pictures are in full range. Converting to and from video range is linear, so it folds
        // into the table.
        let mut table = self.table;
        if self.takes_video_range {
            let first_part = if table.curves.size > 0 {
                &mut table.curves
            } else {
                &mut table.cube
            };
            first_part.min = full_range(first_part.min);
            first_part.max = full_range(first_part.max);
        }
        if self.gives_video_range {
            let last_part_start = if table.cube.size > 0 {
                table.curves.size
            } else {
                0
            };
            for entry in &mut table.entries[last_part_start..] {
                *entry = full_range(*entry);
            }
        }
        Ok(table)
    }
}

fn full_range(video: Vec3) -> Vec3 {
    (video - VIDEO_BLACK) / (VIDEO_WHITE - VIDEO_BLACK)
}
