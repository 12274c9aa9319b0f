//! Animated PNG.

use std::{
    io::{BufRead, Seek, Write},
    path::Path,
};

use anyhow::Context;
use glam::UVec2;
use image::{ImageBuffer, Rgba, imageops};
use png::{BlendOp, DisposeOp, FrameControl};

use crate::{
    Image,
    atomic::Pending,
    export::{still::png_encoder, timing::Timing},
};

/// Clocks for a frame's delay, finest first. The first divides evenly by the usual frame rates.
const TICKS_PER_SECOND: [u16; 3] = [60_000, 1000, 1];

pub type ComposedFrame = ImageBuffer<Rgba<u16>, Vec<u16>>;

pub fn write_apng(
    frames: impl Iterator<Item = Image>,
    timing: &Timing,
    path: &Path,
) -> anyhow::Result<Pending> {
    let pending = Pending::new(path)?;
    encode(frames, timing, pending.file.as_file())
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(pending)
}

/// Frames have 8 or 16 bits a channel.
pub fn encode(
    frames: impl Iterator<Item = Image>,
    timing: &Timing,
    file: impl Write,
) -> anyhow::Result<()> {
    let mut frames = frames.peekable();
    let first = frames.peek().context("there are no frames")?;
    let size = UVec2::new(first.width, first.height);
    let is_deep = first.bytes.len() > 4 * size.element_product() as usize;
    let mut encoder = png_encoder(file, size, true);
    encoder.set_depth(if is_deep {
        png::BitDepth::Sixteen
    } else {
        png::BitDepth::Eight
    });
    encoder.set_animated(
        timing.count().try_into()?,
        timing.plays.map_or(0, u32::from),
    )?;
    let mut writer = encoder.write_header()?;
    for (frame, index) in frames.zip(0..) {
        let on_clock = |clock: u16| {
            Some((
                u16::try_from(timing.ticks(index, clock.into())).ok()?,
                clock,
            ))
        };
        let (ticks, clock) = TICKS_PER_SECOND
            .into_iter()
            .find_map(on_clock)
            .unwrap_or((u16::MAX, 1));
        writer.set_frame_delay(ticks, clock)?;
        writer.write_image_data(&frame.bytes)?;
    }
    Ok(writer.finish()?)
}

/// Lays an APNG's frames over one another. The `image` crate does so only for 8 bits, and restores
/// the wrong pixels when a frame that clears its area comes before one that puts back the previous.
pub struct Compositor<R: BufRead + Seek> {
    reader: png::Reader<R>,
    canvas: ComposedFrame,
    frames_left: u32,
}

impl<R: BufRead + Seek> Compositor<R> {
    pub fn new(file: R) -> anyhow::Result<Self> {
        let mut decoder = png::Decoder::new(file);
        decoder.set_transformations(png::Transformations::ALPHA);
        let reader = decoder.read_info()?;
        let info = reader.info();
        super::size::check_size(info.size())?;
        let frames_left = info
            .animation_control
            .context("it is not animated")?
            .num_frames;
        let has_poster = info.frame_control.is_none();
        let mut compositor = Self {
            canvas: ComposedFrame::new(info.width, info.height),
            reader,
            frames_left,
        };
        if has_poster {
            // A picture for viewers that cannot animate, which is none of the frames.
            compositor.read_patch()?;
        }
        Ok(compositor)
    }

    pub fn info(&self) -> &png::Info<'static> {
        self.reader.info()
    }

    /// The whole picture as it is next shown, and its seconds.
    pub fn next_frame(&mut self) -> anyhow::Result<Option<(ComposedFrame, f64)>> {
        let Some(left) = self.frames_left.checked_sub(1) else {
            return Ok(None);
        };
        self.frames_left = left;
        let patch = self.read_patch()?;
        let control = self
            .info()
            .frame_control
            .context("a frame has no place and no delay")?;
        let x = control.x_offset.into();
        let y = control.y_offset.into();
        let mut shown = self.canvas.clone();
        match control.blend_op {
            BlendOp::Source => imageops::replace(&mut shown, &patch, x, y),
            BlendOp::Over => imageops::overlay(&mut shown, &patch, x, y),
        }
        match control.dispose_op {
            DisposeOp::None => self.canvas.clone_from(&shown),
            DisposeOp::Background => imageops::replace(
                &mut self.canvas,
                &ComposedFrame::new(patch.width(), patch.height()),
                x,
                y,
            ),
            DisposeOp::Previous => {}
        }
        Ok(Some((shown, seconds(&control))))
    }

    fn read_patch(&mut self) -> anyhow::Result<ComposedFrame> {
        let mut bytes = vec![
            0;
            self.reader
                .output_buffer_size()
                .context("it is too large")?
        ];
        let layout = self.reader.next_frame(&mut bytes)?;
        let bytes = &bytes[..layout.buffer_size()];
        let mut samples: Vec<u16> = match layout.bit_depth {
            png::BitDepth::Sixteen => bytes
                .as_chunks()
                .0
                .iter()
                .map(|&pair| u16::from_be_bytes(pair))
                .collect(),
            _ => bytes
                .iter()
                .map(|&byte| u16::from_be_bytes([byte, byte]))
                .collect(),
        };
        if layout.color_type == png::ColorType::GrayscaleAlpha {
            samples = samples
                .as_chunks()
                .0
                .iter()
                .flat_map(|&[grey, alpha]| [grey, grey, grey, alpha])
                .collect();
        }
        ComposedFrame::from_raw(layout.width, layout.height, samples)
            .context("a frame has too few pixels")
    }
}

fn seconds(control: &FrameControl) -> f64 {
    // By the specification, a denominator of 0 stands for 100.
    let denominator = if control.delay_den == 0 {
        100
    } else {
        control.delay_den
    };
    f64::from(control.delay_num) / f64::from(denominator)
}
