//! Checks an OBJ file, and rewrites it in the one plain form that `tobj` always reads right.
//!
//! Left to itself, `tobj` names no lines, has no limits, overflows on wild indices, refuses
//! comments at the ends of lines, and misaligns its lists when only some faces have texture
//! coordinates or normals, or only some vertices have colours.

use std::fmt::Write;

use super::refusal::{check_count, excerpt};
use crate::limits;

/// The lists that a face's corner points into, in the order it does.
const LIST_NAMES: [&str; 3] = ["vertex", "texture coordinate", "normal"];
const POSITIONS: usize = 0;
const UVS: usize = 1;
const NORMALS: usize = 2;
/// A first entry for each list, which a corner points to when it lacks one of its own.
const STAND_INS: &str = "v 0 0 0 1 1 1\nvt 0 0\nvn 0 0 0\n";
const WHITE: &str = " 1 1 1";
/// Each corner can have a texture coordinate and a normal to itself.
const CORNERS: usize = 3 * limits::MODEL_TRIANGLES;

/// The file's vertices, all with colours, and its faces, each corner with all three indices.
pub fn plain_text(bytes: &[u8]) -> Result<String, String> {
    let mut rewriter = ObjRewriter {
        text: STAND_INS.into(),
        totals: list_lengths(bytes)?,
        so_far: [0; 3],
    };
    for_each_statement(bytes, |line, statement| {
        let result = rewriter.add(statement);
        result.map_err(|cause| format!("line {line} {cause}"))
    })?;
    Ok(rewriter.text)
}

/// Counts each list, and refuses a file that is over a limit.
fn list_lengths(bytes: &[u8]) -> Result<[u64; 3], String> {
    let mut lengths = [0; 3];
    let mut triangles = 0;
    for_each_statement(bytes, |_, statement| {
        let mut words = words(statement);
        match words.next().unwrap_or_default() {
            b"v" => lengths[POSITIONS] += 1,
            b"vt" => lengths[UVS] += 1,
            b"vn" => lengths[NORMALS] += 1,
            b"f" => triangles += words.skip(2).count() as u64,
            _ => {}
        }
        check_count(triangles, limits::MODEL_TRIANGLES, "triangles")?;
        check_count(lengths[POSITIONS], limits::MODEL_VERTICES, "vertices")?;
        check_count(lengths[UVS], CORNERS, "texture coordinates")?;
        check_count(lengths[NORMALS], CORNERS, "normals")
    })?;
    Ok(lengths)
}

/// Visits each line and its number, without its comment and joined to those that continue it.
fn for_each_statement(
    bytes: &[u8],
    mut visit: impl FnMut(usize, &[u8]) -> Result<(), String>,
) -> Result<(), String> {
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    // The empty line at the end closes a last line that asks to be continued.
    let lines = bytes.split(|&byte| byte == line_end).chain([&[][..]]);
    let mut statement = Vec::new();
    for (index, line) in lines.enumerate() {
        statement.extend_from_slice(without_comment(line).trim_ascii_end());
        match statement.last_mut() {
            None => {}
            Some(last @ b'\\') => *last = b' ',
            Some(_) => {
                visit(index + 1, &statement)?;
                statement.clear();
            }
        }
    }
    Ok(())
}

fn without_comment(line: &[u8]) -> &[u8] {
    match line.iter().position(|&byte| byte == b'#') {
        // `1.#QNAN` is how some programs write what is not a number.
        Some(start) if !line[..start].ends_with(b"1.") => &line[..start],
        _ => line,
    }
}

fn words(statement: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let parts = statement.split(u8::is_ascii_whitespace);
    parts.filter(|word| !word.is_empty())
}

/// A word in backticks, for a message.
fn quoted(word: &[u8]) -> String {
    let start = word.utf8_chunks().next().map(|chunk| chunk.valid());
    format!("`{}`", excerpt(start.unwrap_or_default()))
}

/// Its errors are worded to follow "line 12 ".
struct ObjRewriter {
    text: String,
    /// The length of each list in the whole file.
    totals: [u64; 3],
    /// The length of each list above the present line, which negative indices count back from.
    so_far: [u64; 3],
}

impl ObjRewriter {
    fn add(&mut self, statement: &[u8]) -> Result<(), String> {
        let mut words = words(statement);
        let keyword = words.next().unwrap_or_default();
        let count = words.clone().count();
        match keyword {
            b"v" => {
                self.start_entry(POSITIONS, "v");
                self.add_numbers(&mut words, 3)?;
                // A lone fourth number is a weight, which only curves use.
                if count >= 6 {
                    self.add_numbers(&mut words, 3)?;
                } else {
                    self.text += WHITE;
                }
            }
            b"vt" => {
                self.start_entry(UVS, "vt");
                self.add_numbers(&mut words.chain([&b"0"[..]]), 2)?;
            }
            b"vn" => {
                self.start_entry(NORMALS, "vn");
                self.add_numbers(&mut words, 3)?;
            }
            // A face with fewer corners is a point or a line.
            b"f" if count >= 3 => {
                self.text += "f";
                words.try_for_each(|corner| self.add_corner(corner))?;
            }
            _ => return Ok(()),
        }
        self.text.push('\n');
        Ok(())
    }

    fn start_entry(&mut self, list: usize, keyword: &str) {
        self.so_far[list] += 1;
        self.text += keyword;
    }

    fn add_numbers<'a>(
        &mut self,
        words: &mut impl Iterator<Item = &'a [u8]>,
        count: usize,
    ) -> Result<(), String> {
        for _ in 0..count {
            let word = words.next().ok_or("has too few numbers")?;
            let number = str::from_utf8(word).unwrap_or_default();
            if !number.parse().is_ok_and(f32::is_finite) {
                return Err(format!(
                    "has {} where a finite number belongs",
                    quoted(word)
                ));
            }
            self.text.push(' ');
            self.text += number;
        }
        Ok(())
    }

    fn add_corner(&mut self, corner: &[u8]) -> Result<(), String> {
        let mut parts = corner.splitn(3, |&byte| byte == b'/');
        for (list, separator) in [(POSITIONS, ' '), (UVS, '/'), (NORMALS, '/')] {
            let part = parts.next().unwrap_or_default();
            // Some exporters point into a list that they leave out.
            let is_absent = list != POSITIONS && (part.is_empty() || self.totals[list] == 0);
            let index = if is_absent {
                0
            } else {
                self.resolve(list, part)?
            };
            // The stand-in moves every entry along by one. Writing to a string cannot fail.
            let _ = write!(self.text, "{separator}{}", index + 1);
        }
        Ok(())
    }

    /// The entry, counted from 1, that an index names.
    fn resolve(&self, list: usize, word: &[u8]) -> Result<u64, String> {
        let number = str::from_utf8(word).unwrap_or_default();
        let Ok(written) = number.parse::<i64>() else {
            return Err(format!("has {} where an index belongs", quoted(word)));
        };
        let origin = if written < 0 {
            self.so_far[list] + 1
        } else {
            0
        };
        let index = origin.saturating_add_signed(written);
        if !(1..=self.totals[list]).contains(&index) {
            let name = LIST_NAMES[list];
            return Err(format!(
                "refers to {name} {written}, which the file does not have"
            ));
        }
        Ok(index)
    }
}
