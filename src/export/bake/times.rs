//! The instants that a bake draws.

use std::ops::Range;

use anyhow::ensure;
use image::ImageFormat;

use super::options::Bake;
use crate::{
    Player,
    export::output::{Format, OutputFile},
};

const MOST_FRAMES: u64 = 10_000_000;

/// Which frames to draw. Frame n is at `origin + n / fps`.
pub struct SequenceTimes {
    pub origin: f64,
    pub fps: f64,
    pub frames: Range<u64>,
    /// The frames that `--fit` looks at: the same for every part of a job that is spread out.
    pub whole: Range<u64>,
}

impl SequenceTimes {
    pub fn time(&self, frame: u64) -> f64 {
        self.origin + frame as f64 / self.fps
    }

    pub fn count(&self) -> u64 {
        self.frames.end - self.frames.start
    }
}

impl Bake {
    fn asks_for_many(&self) -> bool {
        self.fps.is_some() || self.frames.is_some() || (self.duration.is_some() && !self.fit)
    }

    pub(super) fn animates_webp(&self, output: &OutputFile) -> bool {
        let is_one_webp =
            output.format == Format::Other(ImageFormat::WebP) && !output.is_numbered();
        is_one_webp && self.sheet.is_none() && self.asks_for_many()
    }

    pub(super) fn timeline(
        &self,
        output: &OutputFile,
        player: &Player,
    ) -> anyhow::Result<SequenceTimes> {
        let start = self.time.unwrap_or(0.0);
        let rest = if player.scene.settings.seamless || start >= player.duration() {
            player.duration()
        } else {
            player.duration() - start
        };
        let seconds = self.duration.unwrap_or(rest);
        ensure!(seconds > 0.0, "--duration must be above 0");
        if let Some(cells) = self.sheet.map(|grid| grid.as_u64vec2().element_product()) {
            ensure!(
                output.is_still() && !output.is_numbered(),
                "--sheet writes one picture, such as sheet.png"
            );
            return Ok(SequenceTimes {
                origin: start,
                fps: cells as f64 / seconds,
                frames: 0..cells,
                whole: 0..cells,
            });
        }
        let is_gif = output.format == Format::Gif;
        let fps = self
            .fps
            .or(player
                .config()
                .export
                .fps
                .map(|fps| if is_gif { fps.min(50.0) } else { fps }))
            .unwrap_or(if is_gif { 25.0 } else { 60.0 });
        ensure!(
            (0.001..=10_000.0).contains(&fps),
            "the frame rate must be from 0.001 to 10000, but is {fps}"
        );
        ensure!(
            !is_gif || fps <= 50.0,
            "a GIF plays at most 50 frames a second; viewers slow a faster one down"
        );
        let first = (start * fps).round() as u64;
        let whole = first..first + (seconds * fps - 1e-6).ceil().max(1.0) as u64;
        let is_single = output.is_still() && !output.is_numbered() && !self.animates_webp(output);
        ensure!(
            !is_single || !self.asks_for_many(),
            "many frames need a numbered name such as frame_%04d.png, --sheet, or a format that moves"
        );
        let frames = if is_single {
            first..first + 1
        } else {
            self.frames.clone().unwrap_or(whole.clone())
        };
        let timeline = SequenceTimes {
            origin: start - first as f64 / fps,
            fps,
            frames,
            whole,
        };
        ensure!(
            timeline.count() <= MOST_FRAMES,
            "{} frames are over the limit of {MOST_FRAMES}",
            timeline.count()
        );
        Ok(timeline)
    }
}
