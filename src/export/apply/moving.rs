//! A video or an animation through the stack.

use anyhow::{Context, bail, ensure};
use glam::{IVec2, UVec2};
use image::ImageFormat;

use super::{
    Apply,
    jobs::{FileJob, InputKind},
    source::Footage,
    stack::{Stack, cropped, size_of},
    treatment::Treatment,
};
use crate::{
    AlphaChoice, Offscreen,
    atomic::Pending,
    export::{
        animation::{write_apng, write_gif, write_webp},
        encode_frames::{Frames, encode_frames},
        guard::Guard,
        output::{Container, Format},
        sequence::write_each,
        video::Encoder,
    },
    frame::Fitting,
    world::Area,
};

/// What holds the frames.
#[derive(Clone, Copy)]
enum FrameFormat {
    Sequence,
    Gif,
    Apng,
    Webp,
    Video(Container),
}

impl FrameFormat {
    fn of(job: &FileJob, alpha: AlphaChoice) -> anyhow::Result<Self> {
        Ok(match job.output.format {
            _ if job.output.is_numbered() => Self::Sequence,
            Format::Gif => Self::Gif,
            Format::Apng => Self::Apng,
            Format::Png if job.kind == InputKind::Animation && alpha != AlphaChoice::Split => {
                Self::Apng
            }
            Format::Other(ImageFormat::WebP) => Self::Webp,
            Format::Video(container) => Self::Video(container),
            _ => bail!(
                "{} has many frames, which {} cannot hold; write a video, .gif, .apng, .webp or a numbered name such as frame_%04d.png",
                job.input.display(),
                job.output.path.display()
            ),
        })
    }
}

pub fn process(
    stack: &mut Stack,
    offscreen: &mut Offscreen,
    job: &FileJob,
    options: &Apply,
    guard: &Guard,
) -> anyhow::Result<()> {
    let frame_format = FrameFormat::of(job, options.alpha)?;
    let source = Footage::open(job)?;
    let timing = source.timing();
    let count = source.timing().count();
    guard.check_frames(&job.output, 0..count, options.alpha)?;
    let time_of = |index: u64| options.time + timing.start(index);

    let mut pictures = source.pictures(job.output.format)?;
    let cannot_read = || format!("cannot read {}", job.input.display());
    let first = pictures
        .next()
        .context("it holds no frames")
        .flatten()
        .with_context(cannot_read)?;
    let size = size_of(&first);
    let mut pictures = std::iter::once(Ok(first)).chain(pictures);
    let grows = source.video().is_none() && !matches!(frame_format, FrameFormat::Video(_));
    let fitting = common_fitting(
        (0..count).map(|index| stack.fitting(size, time_of(index))),
        size,
        grows,
    );
    let treatment = Treatment::new(&source, job.output.format, options, fitting.is_plain);

    let submit = |offscreen: &mut Offscreen, index: u64| {
        let picture = pictures.next().transpose().with_context(cannot_read)?;
        ensure!(
            picture.is_some() == (index < count),
            "{} is damaged: it does not decode to its {count} frames",
            job.input.display()
        );
        let Some(picture) = picture else {
            return Ok(false);
        };
        stack.submit(
            offscreen,
            treatment.prepare(picture),
            time_of(index),
            fitting,
            treatment.goal(),
        )?;
        Ok(true)
    };
    let file = encode_frames(offscreen, count, submit, |frames| {
        write(
            frames,
            frame_format,
            job,
            &source,
            &treatment,
            fitting.result,
        )
    })?;
    Ok(file.map_or(Ok(()), Pending::commit)?)
}

/// All frames have one size: the input's, or if it `grows`, one that holds what the effects make of
/// each.
fn common_fitting(each_frame: impl Iterator<Item = Fitting>, size: UVec2, grows: bool) -> Fitting {
    let mut is_plain = true;
    let mut canvas = size;
    // The corners of the result, counted from the input's top left.
    let mut least = IVec2::MAX;
    let mut most = IVec2::MIN;
    for fitting in each_frame {
        is_plain &= fitting.is_plain;
        canvas = canvas.max(fitting.canvas);
        let corner = fitting.result.origin - fitting.file.origin;
        least = least.min(corner);
        most = most.max(corner + fitting.result.size.as_ivec2());
    }
    if !grows {
        canvas = size;
        least = IVec2::ZERO;
        most = size.as_ivec2();
    }
    let file = Area {
        origin: ((canvas - size) / 2).as_ivec2(),
        size,
    };
    let result = Area {
        origin: file.origin + least,
        size: (most - least).as_uvec2(),
    };
    Fitting {
        canvas,
        file,
        result,
        is_untouched: false,
        is_plain,
    }
}

/// Returns the file to commit. A sequence has none, since each of its files is committed as it
/// comes.
fn write(
    frames: Frames,
    frame_format: FrameFormat,
    job: &FileJob,
    source: &Footage,
    treatment: &Treatment,
    area: Area,
) -> anyhow::Result<Option<Pending>> {
    let timing = source.timing();
    let path = &job.output.path;
    let finished =
        |frames: Frames| frames.map(|(_, frame)| treatment.finish(cropped(frame.image(), area)));
    Ok(Some(match frame_format {
        FrameFormat::Sequence => {
            write_each(frames, |index, frame| {
                treatment
                    .encoding
                    .write(cropped(frame.image(), area), &job.output.path_of(index))
            })?;
            return Ok(None);
        }
        FrameFormat::Gif => write_gif(finished(frames), timing, path)?,
        FrameFormat::Apng => write_apng(finished(frames), timing, path)?,
        FrameFormat::Webp => write_webp(finished(frames), timing, path)?,
        FrameFormat::Video(container) => {
            let mut encoder = Encoder::new(container, timing, treatment.is_opaque);
            if let Some(video) = source.video() {
                encoder = encoder.following(video, treatment.signal);
            }
            encoder.write(finished(frames), path)?
        }
    }))
}
