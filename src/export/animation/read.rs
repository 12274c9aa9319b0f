//! Reading an animated GIF, PNG or WebP, a whole frame at a time.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    num::NonZeroU32,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, anyhow, bail};
use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat,
    codecs::{gif::GifDecoder, webp::WebPDecoder},
    metadata::LoopCount,
};

use super::{apng::Compositor, size::check_size};
use crate::{AssetSource, FileSystem, assets::color_space_of, export::timing::Timing};

/// Browsers show a frame that asks for no time, or for a GIF's least, this long instead.
const DEFAULT_SECONDS: f64 = 0.1;
const LEAST_GIF_SECONDS: f64 = 0.01;
/// Delays that differ by less are the same but for rounding.
const ROUNDING_SECONDS: f64 = 1e-6;

pub struct Animation {
    path: PathBuf,
    pub timing: Timing,
    /// More than 8 bits a channel.
    pub is_deep: bool,
}

struct TimedPicture {
    picture: DynamicImage,
    seconds: f64,
}

/// One pass through a file.
struct Reading {
    frames: Box<dyn Iterator<Item = anyhow::Result<TimedPicture>>>,
    plays: Option<NonZeroU32>,
    is_deep: bool,
}

/// Whether the file's contents, whatever its name, are an animation. A file that cannot be read is
/// none.
pub fn is_animated(path: &Path) -> bool {
    let has_many_frames = || -> anyhow::Result<bool> {
        let (file, format) = open(path)?;
        Ok(match format {
            ImageFormat::Png => png::Decoder::new(file)
                .read_info()?
                .info()
                .animation_control
                .is_some_and(|control| control.num_frames > 1),
            ImageFormat::WebP => WebPDecoder::new(file)?.has_animation(),
            ImageFormat::Gif => {
                let mut decoder = gif::Decoder::new(file)?;
                decoder.next_frame_info()?.is_some() && decoder.next_frame_info()?.is_some()
            }
            _ => false,
        })
    };
    path.is_file() && has_many_frames().unwrap_or(false)
}

fn open(path: &Path) -> anyhow::Result<(BufReader<File>, ImageFormat)> {
    let mut file = BufReader::new(File::open(path)?);
    let format = image::guess_format(file.fill_buf()?)?;
    Ok((file, format))
}

impl Animation {
    /// Reads the file through once, for its timing and to find damage before anything is written.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let reading =
            Reading::start(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut edges = vec![0.0];
        let mut end = 0.0;
        for frame in reading.frames {
            end += frame
                .with_context(|| {
                    format!(
                        "{} is cut off or damaged at frame {}",
                        path.display(),
                        edges.len()
                    )
                })?
                .seconds;
            edges.push(end);
        }
        let first_seconds = *edges
            .get(1)
            .with_context(|| format!("{} holds no frames", path.display()))?;
        let mut timing = Timing::variable(edges);
        timing.plays = reading.plays;
        let timing = timing
            .evened(1.0 / first_seconds, ROUNDING_SECONDS)
            .unwrap_or(timing);
        Ok(Self {
            path: path.into(),
            timing,
            is_deep: reading.is_deep,
        })
    }

    /// Each frame as it is shown, converted from the file's colour space.
    pub fn frames(
        &self,
    ) -> anyhow::Result<impl Iterator<Item = anyhow::Result<DynamicImage>> + use<>> {
        let path = self.path.clone();
        let bytes = FileSystem
            .read(&path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let color_space = color_space_of(&bytes)
            .map_err(|cause| anyhow!("cannot read {}: {cause}", path.display()))?;
        Ok(Reading::start(&path)?
            .frames
            .enumerate()
            .map(move |(index, frame)| {
                let mut picture = frame?.picture;
                if let Err(cause) = color_space.convert(&mut picture)
                    && index == 0
                {
                    eprintln!(
                        "warning: cannot use the colour profile of {}: {cause}; it is read as sRGB",
                        path.display()
                    );
                }
                Ok(picture)
            }))
    }
}

impl Reading {
    fn start(path: &Path) -> anyhow::Result<Self> {
        match open(path)? {
            (file, ImageFormat::Png) => Self::of_apng(Compositor::new(file)?),
            (file, ImageFormat::WebP) => Self::of(WebPDecoder::new(file)?, 0.0),
            (file, ImageFormat::Gif) => {
                // The `image` crate takes a GIF that plays once for one that loops.
                let plays = match gif::Decoder::new(File::open(path)?)?.repeat() {
                    gif::Repeat::Finite(repeats) => NonZeroU32::new(u32::from(repeats) + 1),
                    gif::Repeat::Infinite => None,
                };
                Ok(Self {
                    plays,
                    ..Self::of(GifDecoder::new(file)?, LEAST_GIF_SECONDS)?
                })
            }
            _ => bail!("it is not an animation"),
        }
    }

    fn of(
        decoder: impl ImageDecoder + AnimationDecoder<'static>,
        too_short: f64,
    ) -> anyhow::Result<Self> {
        check_size(decoder.dimensions())?;
        let plays = match decoder.loop_count() {
            LoopCount::Finite(plays) => Some(plays),
            LoopCount::Infinite => None,
        };
        let frames = decoder.into_frames().map(move |frame| {
            let frame = frame?;
            let seconds = as_shown(Duration::from(frame.delay()).as_secs_f64(), too_short);
            Ok(TimedPicture {
                picture: frame.into_buffer().into(),
                seconds,
            })
        });
        Ok(Self {
            frames: Box::new(frames),
            plays,
            is_deep: false,
        })
    }

    fn of_apng(mut compositor: Compositor<BufReader<File>>) -> anyhow::Result<Self> {
        let is_deep = compositor.info().bit_depth == png::BitDepth::Sixteen;
        let plays = compositor
            .info()
            .animation_control
            .and_then(|control| NonZeroU32::new(control.num_plays));
        let frames =
            std::iter::from_fn(move || compositor.next_frame().transpose()).map(move |frame| {
                let (canvas, seconds) = frame?;
                let deep = DynamicImage::from(canvas);
                let picture = if is_deep {
                    deep
                } else {
                    deep.into_rgba8().into()
                };
                Ok(TimedPicture {
                    picture,
                    seconds: as_shown(seconds, 0.0),
                })
            });
        Ok(Self {
            frames: Box::new(frames),
            plays,
            is_deep,
        })
    }
}

fn as_shown(seconds: f64, too_short: f64) -> f64 {
    if seconds <= too_short + ROUNDING_SECONDS {
        DEFAULT_SECONDS
    } else {
        seconds
    }
}
