//! Which file each input of `apply` goes to.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::{bail, ensure};

use super::Apply;
use crate::{
    AlphaChoice,
    atomic::destination,
    export::{
        animation::is_animated,
        guard::{Guard, identity},
        output::{Format, OutputFile, extension},
        still::added_light_path,
    },
};

const VIDEOS: [&str; 17] = [
    "mp4", "m4v", "mov", "webm", "mkv", "avi", "mpg", "mpeg", "ts", "mts", "m2ts", "ogv", "wmv",
    "flv", "3gp", "mxf", "y4m",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputKind {
    Picture,
    /// An animated GIF, PNG or WebP.
    Animation,
    Video,
}

pub struct FileJob<'a> {
    pub input: &'a Path,
    pub kind: InputKind,
    pub output: OutputFile,
}

impl InputKind {
    fn of(input: &Path) -> Self {
        if VIDEOS.contains(&extension(input).as_str()) {
            Self::Video
        } else if is_animated(input) {
            Self::Animation
        } else {
            Self::Picture
        }
    }
}

impl FileJob<'_> {
    /// Whether it makes one still picture.
    pub fn is_still(&self) -> bool {
        self.kind == InputKind::Picture && self.output.is_still()
    }

    /// The files that it writes, or the patterns of their names.
    pub fn files(&self, alpha: AlphaChoice) -> Vec<PathBuf> {
        let added_light =
            (alpha == AlphaChoice::Split).then(|| added_light_path(&self.output.path));
        [self.output.path.clone()]
            .into_iter()
            .chain(added_light)
            .collect()
    }
}

pub fn plan<'a>(
    inputs: &'a [PathBuf],
    options: &Apply,
    guard: &Guard,
) -> anyhow::Result<Vec<FileJob<'a>>> {
    let named = &options.output;
    let names_no_file = Format::of(named).is_err() && inputs.len() > 1;
    let is_folder = named.is_dir()
        || named.to_string_lossy().ends_with(std::path::is_separator)
        || names_no_file;
    let mut jobs = Vec::new();
    for (input, index) in inputs.iter().zip(0..) {
        let kind = InputKind::of(input);
        let output = if is_folder {
            in_folder(input, kind, named)?
        } else {
            as_named(input, kind, named, index, inputs.len())?
        };
        ensure!(
            options.alpha != AlphaChoice::Split || output.format == Format::Png,
            "--alpha split is for .png"
        );
        guard.check_frames(&output, 0..1, options.alpha)?;
        jobs.push(FileJob {
            input,
            kind,
            output,
        });
    }
    check_clashes(&jobs, options.alpha)?;
    Ok(jobs)
}

/// An input keeps its name, and its format where that can be written.
fn in_folder(input: &Path, kind: InputKind, folder: &Path) -> anyhow::Result<OutputFile> {
    let kept = folder.join(input.file_name().unwrap_or_default());
    match (OutputFile::literal(&kept), kind) {
        (Ok(output), InputKind::Picture) if !output.is_still() => {
            OutputFile::literal(&kept.with_extension("png"))
        }
        (Ok(output), _) => Ok(output),
        (Err(_), InputKind::Video) => OutputFile::literal(&kept.with_extension("mp4")),
        (Err(_), _) => OutputFile::literal(&kept.with_extension("png")),
    }
}

/// A number in the name counts the inputs, or the frames of the only one.
fn as_named(
    input: &Path,
    kind: InputKind,
    named: &Path,
    index: u64,
    count: usize,
) -> anyhow::Result<OutputFile> {
    let is_in_place = identity(named).is_some_and(|named| identity(input) == Some(named));
    let output = if is_in_place && count == 1 {
        OutputFile::literal(named)?
    } else {
        OutputFile::new(named)?
    };
    ensure!(
        count == 1 || output.is_numbered(),
        "several inputs need a folder or a numbered name such as out_%04d.png as OUT"
    );
    if kind != InputKind::Picture && count == 1 {
        Ok(output)
    } else {
        OutputFile::literal(&output.path_of(index))
    }
}

/// No two jobs write one file. Nor does one write what another has yet to read, whatever
/// `--overwrite` says.
fn check_clashes(jobs: &[FileJob], alpha: AlphaChoice) -> anyhow::Result<()> {
    let readers: HashMap<u64, &Path> = jobs
        .iter()
        .filter_map(|job| Some((identity(job.input)?, job.input)))
        .collect();
    let mut writers = HashMap::new();
    for job in jobs {
        let input = job.input.display();
        for file in job.files(alpha) {
            if let Some(other) = writers.insert(destination(&file), job.input) {
                bail!(
                    "{} and {input} would both be written to {}",
                    other.display(),
                    file.display()
                );
            }
            let replaced =
                identity(&file).filter(|&replaced| identity(job.input) != Some(replaced));
            if let Some(other) = replaced.and_then(|replaced| readers.get(&replaced)) {
                bail!(
                    "the result of {input} would replace {}, which is another of the inputs; choose another name",
                    other.display()
                );
            }
        }
    }
    Ok(())
}
