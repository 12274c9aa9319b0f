//! Sprite sheets: the fields that describe one, and which frame shows when.

use glam::{UVec2, Vec4};

use crate::{
    assets::Atlas,
    limits,
    scene::{
        decode::{
            FileRef,
            numeric::{Fixed, Range},
        },
        record::{Rule, record},
    },
};

const CELLS: Rule = Rule::between(1.0, limits::PICTURE_SIDE as f32);
const DEFAULT_FPS: f64 = 10.0;
/// The share of a frame by which rounding may leave a time short of the frame's start.
const ROUNDING: f64 = 1e-6;

record! {
    /// Animation frames: those that a JSON `file` lists, or a grid in rows from the top left.
    Sheet {
        /// JSON from `fxrun render --sheet`, TexturePacker or Aseprite, instead of `columns` and
        /// `rows`. None unless written.
        file: Option<FileRef> = "";
        /// Cells across.
        columns: u32 = "1" where CELLS;
        /// Cells down.
        rows: u32 = "1" where CELLS;
        /// Frames a second. Unless written: the timing in `file`, or else 10.
        fps: Option<f64> = "" where Rule::between(0.0, limits::SHEET_FPS as f32);
        /// Whether it starts again after the last frame, or holds it. Unless written: as `file`
        /// says, or else true; false with `over_life`.
        looping: Option<bool> = "";
        /// The first and the last cell to play, from 0. All of them unless written.
        frames: Option<Fixed<Range>> = "" where Rule::NOT_NEGATIVE;
        /// The cell to begin at; a range picks one for each copy or particle. The first of `frames`
        /// unless written.
        start_frame: Option<Fixed<Range>> = "" where Rule::NOT_NEGATIVE;
        /// On an emitter: plays the frames once over each particle's life, whatever `fps` is.
        over_life: bool = "false";
        /// Cross-fades from each frame to the next.
        blend: bool = "false";
    }
}

/// A sheet's fields and its file's, combined. Frames are counted from the first cell played.
#[derive(Clone)]
pub struct Playback {
    pub first_cell: u32,
    pub frames: u32,
    /// The least and the greatest frame to begin at.
    pub start_frames: UVec2,
    /// The mean rate.
    pub fps: f64,
    pub looping: bool,
    pub over_life: bool,
    /// Whether it cross-fades between frames.
    pub blends: bool,
    /// When each frame begins, in frames of the mean length. Empty if all are equally long.
    pub beginnings: Vec<f64>,
}

impl Sheet {
    pub fn cells(&self) -> UVec2 {
        UVec2::new(self.columns, self.rows)
    }

    /// On failure, the field that is wrong and what it must be.
    pub(super) fn playback(
        &self,
        atlas: Option<&Atlas>,
    ) -> Result<Playback, (&'static str, String)> {
        for (name, count) in [("columns", self.columns), ("rows", self.rows)] {
            if atlas.is_some() && count != 1 {
                return Err((
                    name,
                    "left out, since `file` says where the frames are".into(),
                ));
            }
        }
        let last_cell = atlas.map_or(self.cells().element_product(), |atlas| {
            atlas.frames.len() as u32
        }) - 1;
        let cells_of = |name: &'static str, range: &Option<Fixed<Range>>| match range {
            Some(range) if range.0.y > last_cell as f32 || range.0.fract() != Vec4::ZERO => {
                Err((name, format!("whole numbers from 0 to {last_cell}")))
            }
            _ => Ok(range
                .as_ref()
                .map(|range| [range.0.x as u32, range.0.y as u32])),
        };
        let [first, last] = cells_of("frames", &self.frames)?.unwrap_or([0, last_cell]);
        let start_cells = cells_of("start_frame", &self.start_frame)?.unwrap_or([first; 2]);

        let stated_fps = self.fps.or(atlas.and_then(|atlas| atlas.fps));
        let mut playback = Playback {
            first_cell: first,
            frames: last - first + 1,
            start_frames: start_cells.map(|cell| cell.saturating_sub(first)).into(),
            fps: stated_fps.unwrap_or(DEFAULT_FPS),
            looping: self
                .looping
                .or(self.over_life.then_some(false))
                .or(atlas.and_then(|atlas| atlas.looping))
                .unwrap_or(true),
            over_life: self.over_life,
            blends: self.blend,
            beginnings: Vec::new(),
        };
        if let Some(atlas) = atlas.filter(|_| stated_fps.is_none()) {
            let played = &atlas.frames[first as usize..=last as usize];
            let durations: Option<Vec<f64>> = played.iter().map(|frame| frame.seconds).collect();
            playback.follow_durations(&durations.unwrap_or_default());
        }
        Ok(playback)
    }
}

impl Playback {
    /// Takes the timing from each frame's seconds, unless they add up to nothing.
    fn follow_durations(&mut self, durations: &[f64]) {
        let total: f64 = durations.iter().sum();
        if total <= 0.0 {
            return;
        }
        self.fps = (f64::from(self.frames) / total).min(limits::SHEET_FPS);
        if durations.iter().all(|&seconds| seconds == durations[0]) {
            return;
        }
        let mut elapsed = 0.0;
        for seconds in durations {
            self.beginnings
                .push(elapsed / total * f64::from(self.frames));
            elapsed += seconds;
        }
    }

    /// How long one run through the frames takes; infinite at 0 frames a second.
    pub fn seconds(&self) -> f64 {
        f64::from(self.frames) / self.fps
    }

    /// What shows `elapsed` mean frames after the start of frame `start`. `sheet_frame` in
    /// `shaders/particles/sheet.wgsl` agrees.
    pub fn frame(&self, start: u32, elapsed: f64) -> ShownFrame {
        let start = if self.looping {
            start % self.frames
        } else {
            start.min(self.frames - 1)
        };
        let mut position = self.beginning(start) + elapsed.max(0.0) + ROUNDING;
        if self.looping {
            position %= f64::from(self.frames);
        }
        let frame = if self.beginnings.is_empty() {
            position as u32
        } else {
            self.beginnings[1..].partition_point(|&beginning| beginning <= position) as u32
        };
        let last = self.frames - 1;
        let frame = frame.min(last);
        let next = if self.looping {
            (frame + 1) % self.frames
        } else {
            (frame + 1).min(last)
        };
        let begins = self.beginning(frame);
        let share = (position - begins) / (self.beginning(frame + 1) - begins);
        ShownFrame {
            cell: self.first_cell + frame,
            next_cell: self.first_cell + next,
            share: share.min(1.0) as f32,
        }
    }

    /// In mean frames. The frame after the last begins at the end.
    fn beginning(&self, frame: u32) -> f64 {
        let uneven = self.beginnings.get(frame as usize);
        uneven.copied().unwrap_or(frame.into())
    }
}

/// Cells are counted row by row.
#[derive(Clone, Copy, Default)]
pub struct ShownFrame {
    pub cell: u32,
    pub next_cell: u32,
    /// How far it is on the way to that one.
    pub share: f32,
}
