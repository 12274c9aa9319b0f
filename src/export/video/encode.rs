//! Writing a video.

use std::{path::Path, process::Stdio};

use anyhow::{Context, bail};

use super::{
    decode::Video,
    feed::Feed,
    scaler::CAREFUL_SCALING,
    signal::Signal,
    structure::{Completeness, completeness},
    tool::{Tool, file_argument},
    tracks::add_tracks,
};
use crate::{
    Image,
    atomic::Pending,
    export::{output::Container, timing::Timing},
};

const H264: &str = "-c:v libx264 -crf 15 -preset fast";
/// Hardware plays ten bits only as HEVC, and Apple's only with this tag.
const HEVC: &str = "-c:v libx265 -crf 17 -preset fast -x265-params log-level=error -tag:v hvc1";
const VP9: &str =
    "-c:v libvpx-vp9 -crf 20 -b:v 0 -row-mt 1 -deadline good -cpu-used 5 -auto-alt-ref 0";
const PRORES: &str = "-c:v prores_ks -profile:v 4444 -qscale:v 4";
/// x265 refuses a smaller frame.
const LEAST_HEVC_SIDE: u32 = 16;
/// What ffmpeg 5.1 prints, before it exits with 0, when the end of the file could not be written.
const LATE_FAILURES: [&str; 2] = ["Error writing trailer", "Error closing file"];

pub struct Encoder<'a> {
    container: Container,
    timing: &'a Timing,
    is_opaque: bool,
    signal: Signal,
    source: Option<&'a Video>,
}

impl<'a> Encoder<'a> {
    pub fn new(container: Container, timing: &'a Timing, is_opaque: bool) -> Self {
        Self {
            container,
            timing,
            is_opaque,
            signal: Signal::SRGB,
            source: None,
        }
    }

    /// For frames that were made from `source`, whose sound, subtitles and pixel aspect are kept,
    /// and that hold `signal`.
    pub fn following(self, source: &'a Video, signal: Signal) -> Self {
        Self {
            source: Some(source),
            signal,
            ..self
        }
    }

    /// Frames of 16 bits a channel are stored with 10.
    pub fn write(
        &self,
        frames: impl Iterator<Item = Image>,
        path: &Path,
    ) -> anyhow::Result<Pending> {
        let pending = Pending::new(path)?;
        self.encode(frames, &pending)
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(pending)
    }

    fn encode(&self, frames: impl Iterator<Item = Image>, pending: &Pending) -> anyhow::Result<()> {
        let mut frames = frames.peekable();
        let feed = Feed::new(
            frames.peek().context("there are no frames")?,
            self.timing,
            self.container,
        );
        let mut ffmpeg = self.start(&feed, pending.file.path())?;
        let sent = feed.send(
            frames,
            ffmpeg.child.stdin.take().context("ffmpeg has no input")?,
        );
        let log = ffmpeg.finish()?;
        if LATE_FAILURES.iter().any(|failure| log.contains(failure))
            || completeness(pending.file.path())? != Completeness::Whole
        {
            bail!("ffmpeg left it unfinished; is the disk full?\n{log}");
        }
        sent.context("ffmpeg stopped reading")?;
        // A network drive may say only now that it has no room.
        Ok(pending.file.as_file().sync_all()?)
    }

    fn start(&self, feed: &Feed, path: &Path) -> anyhow::Result<Tool> {
        let (codec, pixel_format) = self.codec(feed);
        let muxer = match self.container {
            Container::Mp4 => "-f mp4 -movflags +faststart",
            Container::Mov => "-f mov -movflags +write_colr",
            Container::Mkv => "-f matroska",
            Container::Webm => "-f webm",
        };
        let Signal {
            primaries,
            transfer,
        } = self.signal;
        Tool::start("ffmpeg", |command| {
            feed.add_input(command, self.source.map_or(0.0, |source| source.delay));
            if let Some(source) = self.source {
                add_tracks(command, source, self.container);
            }
            command
                .args(["-vf", &self.filter(feed, pixel_format)])
                .args(codec.split(' '));
            command.args([
                "-colorspace",
                self.signal.matrix(),
                "-color_primaries",
                primaries,
                "-color_trc",
                transfer,
                "-color_range",
                "tv",
            ]);
            if self.source.is_some() || self.timing.steady_rate().is_none() {
                feed.keep_times(command);
            }
            command
                .args(muxer.split(' '))
                .arg("-y")
                .arg(file_argument(path))
                .stdin(Stdio::piped());
        })
    }

    /// The encoder's options, and its pixel format.
    fn codec(&self, feed: &Feed) -> (&'static str, &'static str) {
        let subsampled = if feed.is_deep() {
            "yuv420p10le"
        } else {
            "yuv420p"
        };
        match self.container {
            Container::Mp4 | Container::Mkv
                if feed.is_deep() && feed.size().min_element() >= LEAST_HEVC_SIDE =>
            {
                (HEVC, subsampled)
            }
            Container::Mp4 | Container::Mkv => (H264, subsampled),
            Container::Webm if self.is_opaque => (VP9, subsampled),
            Container::Webm => (VP9, "yuva420p"),
            Container::Mov if self.is_opaque => (PRORES, "yuv444p10le"),
            Container::Mov => (PRORES, "yuva444p10le"),
        }
    }

    fn filter(&self, feed: &Feed, pixel_format: &str) -> String {
        let mut steps = Vec::new();
        let [width, height] = feed.size().to_array();
        let [right, bottom] = [width % 2, height % 2];
        if matches!(self.container, Container::Mp4 | Container::Mkv) && right + bottom > 0 {
            eprintln!(
                "note: this format needs even sides, so the last row or column of {width}×{height} is repeated"
            );
            steps.push(format!(
                "format={}",
                if feed.is_deep() { "gbrp16le" } else { "gbrp" }
            ));
            steps.push(format!("pad={}:{}", width + right, height + bottom));
            steps.push(format!(
                "fillborders=right={right}:bottom={bottom}:mode=smear"
            ));
        }
        let matrix = self.signal.matrix();
        let Signal {
            primaries,
            transfer,
        } = self.signal;
        steps.push(format!(
            "scale=out_color_matrix={}:out_range=tv:{CAREFUL_SCALING}",
            matrix.trim_end_matches("nc")
        ));
        steps.push(format!("format={pixel_format}"));
        // ProRes takes its tags from the frames, and the other codecs from the options.
        steps.push(format!(
            "setparams=colorspace={matrix}:color_primaries={primaries}:color_trc={transfer}"
        ));
        if let Some([wide, high]) = self.source.map(|source| source.picture.pixel_aspect()) {
            steps.push(format!("setsar=r={wide}/{high}:max={}", u16::MAX));
        }
        steps.join(",")
    }
}
