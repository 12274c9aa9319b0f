//! One still picture through the stack.

use std::path::Path;

use anyhow::Context;
use image::{DynamicImage, ImageFormat};
use parking_lot::Mutex;

use super::{
    Apply,
    jobs::FileJob,
    stack::{Goal, Stack, cropped, holds_light, is_deep, size_of},
};
use crate::{
    AlphaChoice, AssetSource, FileSystem, Offscreen,
    assets::{File, decode_picture},
    atomic::Pending,
    export::{
        output::Format,
        still::{Encoding, encode_picture},
    },
};

/// What pictures take turns at. The device is opened when the first of them needs it.
pub struct SharedGpu<'a> {
    pub stack: Stack<'a>,
    pub offscreen: Option<Offscreen>,
}

pub fn read_picture(path: &Path) -> anyhow::Result<DynamicImage> {
    decode(&read_file(path)?)
}

fn read_file(path: &Path) -> anyhow::Result<File> {
    let bytes = FileSystem
        .read(path)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(File {
        path: path.into(),
        bytes,
        key: 0,
        bound: None,
    })
}

fn decode(file: &File) -> anyhow::Result<DynamicImage> {
    let decoded = decode_picture(file).map_err(|error| anyhow::anyhow!(error.message))?;
    if let Some(warning) = decoded.warning {
        eprintln!("{}", warning.render(false));
    }
    Ok(decoded.image)
}

pub fn process(
    gpu: &Mutex<SharedGpu>,
    open: &impl Fn() -> anyhow::Result<Offscreen>,
    job: &FileJob,
    options: &Apply,
) -> anyhow::Result<()> {
    let file = read_file(job.input)?;
    let output = &job.output;
    let picture = decode(&file)?;
    let take_turn = || gpu.lock();
    let fitting = take_turn().stack.fitting(size_of(&picture), options.time);
    if fitting.is_untouched
        && let Some(bytes) = undrawn(file, &picture, job, options)?
    {
        return Ok(Pending::holding(&output.path, &bytes)?.commit()?);
    }
    let is_deep = options.keeps_depth() && is_deep(&picture) && output.format == Format::Png;
    let encoding = Encoding {
        format: output.format,
        alpha: options.alpha,
        is_deep,
        is_hurried: true,
    };
    let mut turn = take_turn();
    let SharedGpu { stack, offscreen } = &mut *turn;
    let offscreen = match offscreen {
        Some(offscreen) => offscreen,
        None => offscreen.insert(open()?),
    };
    stack.submit(
        offscreen,
        picture,
        options.time,
        fitting,
        Goal::File(encoding),
    )?;
    let result = offscreen.receive()?.image();
    drop(turn);
    encoding.write(cropped(result, fitting.result), &output.path)
}

/// The output for a picture that no effect touches, if it can be had without drawing.
fn undrawn(
    file: File,
    picture: &DynamicImage,
    job: &FileJob,
    options: &Apply,
) -> anyhow::Result<Option<Vec<u8>>> {
    if options.alpha != AlphaChoice::Straight || (is_deep(picture) && !options.keeps_depth()) {
        return Ok(None);
    }
    let format = ImageFormat::from_path(&job.output.path)?;
    // Encoding a JPEG again would change it.
    if image::guess_format(&file.bytes).is_ok_and(|stored| stored == format) {
        return Ok(Some(file.bytes));
    }
    let loses_alpha = picture.color().has_alpha() && !job.output.format.has_alpha();
    let changes_space = holds_light(picture) != (job.output.format == Format::Exr);
    if loses_alpha || changes_space {
        Ok(None)
    } else {
        encode_picture(picture, format).map(Some)
    }
}
