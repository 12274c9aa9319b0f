//! Reading a video's frames.

use std::{
    io::BufRead,
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Context, ensure};
use image::{DynamicImage, ImageBuffer, RgbaImage};

use super::{
    probe::{FrameTiming, MediaStream, PixelFormat, Probed},
    scaler::{CAREFUL_SCALING, SCALER_WHITE, rescaled},
    signal::Signal,
    structure::{Completeness, completeness},
    tool::{Tool, file_argument},
};
use crate::export::timing::Timing;

pub struct Video {
    pub path: PathBuf,
    pub timing: Timing,
    pub signal: Signal,
    /// More than 8 bits a channel.
    pub is_deep: bool,
    pub has_alpha: bool,
    /// White in the 16-bit frames that ffmpeg makes of it.
    deep_white: u16,
    /// Seconds from the start of the file to the first frame.
    pub(super) delay: f64,
    pub(super) picture: MediaStream,
    pub(super) streams: Vec<MediaStream>,
}

impl Video {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let is_cut_off = path.is_file()
            && completeness(path).is_ok_and(|completeness| completeness == Completeness::CutOff);
        ensure!(
            !is_cut_off,
            "{} is cut off: it is shorter than its container says. Copy it again, or save what is left with `ffmpeg -i IN -c copy OUT`",
            path.display()
        );
        Self::probe(path).with_context(|| format!("cannot read {}", path.display()))
    }

    fn probe(path: &Path) -> anyhow::Result<Self> {
        let contents = Probed::of(path)?;
        let picture = contents.video().context("it holds no video")?.clone();
        let FrameTiming { timing, delay } = contents.schedule(&picture, path)?;
        let pixel_format = contents.pixel_format(&picture);
        let is_limited =
            pixel_format.is_some_and(PixelFormat::is_ycbcr) && picture.color_range != "pc";
        Ok(Self {
            deep_white: if is_limited { SCALER_WHITE } else { u16::MAX },
            path: path.into(),
            timing,
            signal: Signal::of(&picture),
            is_deep: pixel_format.is_some_and(PixelFormat::is_deep),
            has_alpha: picture.alpha_decoder().is_some()
                || pixel_format.is_some_and(PixelFormat::has_alpha),
            delay,
            picture,
            streams: contents.streams,
        })
    }

    /// Every frame once, upright, as the signal's own codes. `squares_pixels` stretches frames
    /// whose pixels are oblong.
    pub fn frames(
        &self,
        squares_pixels: bool,
    ) -> anyhow::Result<impl Iterator<Item = anyhow::Result<DynamicImage>> + use<>> {
        let size = match self.picture.pixel_aspect() {
            [wide, high] if squares_pixels && wide > high => {
                format!("w=round(iw*{wide}/{high}):h=ih:")
            }
            [wide, high] if squares_pixels && wide < high => {
                format!("w=iw:h=round(ih*{high}/{wide}):")
            }
            _ => String::new(),
        };
        let pixels = if self.is_deep { "rgba64be" } else { "rgba" };
        let filter = format!(
            "scale={size}in_color_matrix={}:{CAREFUL_SCALING},format={pixels}",
            self.matrix()
        );
        let mut ffmpeg = Tool::start("ffmpeg", |command| {
            if let Some(decoder) = self.picture.alpha_decoder() {
                command.args(["-c:v", decoder]);
            }
            // The times are known already. With a steady rate in their place, ffmpeg neither drops
            // nor repeats a frame.
            command
                .args(["-r", "1", "-i"])
                .arg(file_argument(&self.path));
            command.args(["-map", &format!("0:{}", self.picture.index), "-vf", &filter]);
            command
                .args(["-f", "image2pipe", "-c:v", "pam", "pipe:1"])
                .stdout(Stdio::piped());
        })?;
        let mut pipe = ffmpeg.output()?;
        let deep_white = self.is_deep.then_some(self.deep_white);
        Ok(std::iter::from_fn(move || {
            match read_pam(&mut pipe, deep_white) {
                Ok(Some(frame)) => Some(Ok(frame)),
                Ok(None) => ffmpeg.finish().err().map(Err),
                Err(error) => Some(ffmpeg.finish().and(Err(error))),
            }
        }))
    }

    /// The matrix from YCbCr. Without a tag ffmpeg takes BT.601 for every size, but players take
    /// BT.709 for HD.
    fn matrix(&self) -> &'static str {
        let MediaStream {
            width,
            height,
            color_space,
            color_primaries,
            ..
        } = &self.picture;
        let is_hd = *width >= 1280 || *height > 576;
        match color_space.as_str() {
            "" | "unknown" | "reserved" if color_primaries == "bt2020" => "bt2020",
            "" | "unknown" | "reserved" if is_hd || color_primaries == "bt709" => "bt709",
            _ => "auto",
        }
    }
}

/// Each frame comes as a PAM file: a few lines that give its size, then its pixels. With a
/// `deep_white`, they have 16 bits.
fn read_pam(
    pipe: &mut impl BufRead,
    deep_white: Option<u16>,
) -> anyhow::Result<Option<DynamicImage>> {
    let header: Vec<String> = pipe
        .lines()
        .map_while(Result::ok)
        .take_while(|line| line != "ENDHDR")
        .collect();
    let number = |key: &str| {
        header
            .iter()
            .find_map(|line| line.strip_prefix(key)?.trim().parse::<u32>().ok())
    };
    let Some((width, height)) = number("WIDTH").zip(number("HEIGHT")) else {
        return Ok(None);
    };
    let bytes_per_pixel = if deep_white.is_some() { 8 } else { 4 };
    let mut bytes = vec![0; bytes_per_pixel * width as usize * height as usize];
    pipe.read_exact(&mut bytes)?;
    Ok(if let Some(white) = deep_white {
        let mut samples: Vec<u16> = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&pair| u16::from_be_bytes(pair))
            .collect();
        for sample in samples
            .chunks_exact_mut(4)
            .flat_map(|pixel| &mut pixel[..3])
        {
            *sample = rescaled(*sample, white, u16::MAX);
        }
        ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba16)
    } else {
        RgbaImage::from_raw(width, height, bytes).map(DynamicImage::ImageRgba8)
    })
}
