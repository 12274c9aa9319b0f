//! What `ffprobe` finds in a video file.

use std::{collections::HashMap, path::Path, process::Stdio};

use anyhow::{Context, ensure};
use serde::{Deserialize, de::DeserializeOwned};

use super::tool::{Tool, file_argument};
use crate::export::timing::Timing;

/// `ffprobe` prints times to the microsecond.
const PRINTED_SECONDS: f64 = 2e-6;
/// How far the picture may move against the sound: about half a frame of film, which is not
/// noticed.
const SYNC_SECONDS: f64 = 0.025;
/// The rate of a stream that states none.
const DEFAULT_FPS: f64 = 25.0;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Probed {
    pub streams: Vec<MediaStream>,
    format: FileTimes,
    pixel_formats: Vec<PixelFormat>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileTimes {
    start_time: String,
}

/// The fields have `ffprobe`'s names. One that the file does not state is empty.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct MediaStream {
    pub index: u32,
    pub codec_type: String,
    pub codec_name: String,
    pub width: u32,
    pub height: u32,
    pub color_range: String,
    pub color_space: String,
    pub color_primaries: String,
    pub color_transfer: String,
    pix_fmt: String,
    sample_aspect_ratio: String,
    r_frame_rate: String,
    avg_frame_rate: String,
    time_base: String,
    disposition: HashMap<String, u8>,
    tags: HashMap<String, String>,
    side_data_list: Vec<SideData>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct SideData {
    rotation: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PixelFormat {
    name: String,
    flags: HashMap<String, u8>,
    components: Vec<Component>,
}

#[derive(Deserialize)]
struct Component {
    bit_depth: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FrameList {
    frames: Vec<FrameTimes>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FrameTimes {
    best_effort_timestamp_time: String,
    duration_time: String,
    /// The duration's name before ffmpeg 6.
    pkt_duration_time: String,
}

/// When a stream's frames are shown.
pub struct FrameTiming {
    pub timing: Timing,
    /// Seconds from the start of the file, where the sound may begin, to the first frame.
    pub delay: f64,
}

/// Returns what it found, and the errors that it printed on the way.
fn ffprobe<T: DeserializeOwned>(path: &Path, arguments: &[&str]) -> anyhow::Result<(T, String)> {
    let mut ffprobe = Tool::start("ffprobe", |command| {
        command
            .args(arguments)
            .args(["-of", "json"])
            .arg(file_argument(path))
            .stdout(Stdio::piped());
    })?;
    let mut json = Vec::new();
    std::io::copy(&mut ffprobe.output()?, &mut json)?;
    let log = ffprobe.finish()?;
    // Old files have tags that are not UTF-8.
    Ok((
        serde_json::from_str(&String::from_utf8_lossy(&json))
            .context("ffprobe's answer cannot be read")?,
        log,
    ))
}

/// `30000/1001` or `4:3`, unless a part is 0.
fn fraction(text: &str) -> Option<[u32; 2]> {
    let (above, below) = text.split_once(['/', ':'])?;
    Some([above.parse().ok()?, below.parse().ok()?]).filter(|parts| !parts.contains(&0))
}

fn quotient(text: &str) -> Option<f64> {
    fraction(text).map(|[above, below]| f64::from(above) / f64::from(below))
}

impl Probed {
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        Ok(ffprobe(
            path,
            &["-show_streams", "-show_format", "-show_pixel_formats"],
        )?
        .0)
    }

    /// The first video stream that is not cover art.
    pub fn video(&self) -> Option<&MediaStream> {
        self.streams.iter().find(|stream| {
            stream.codec_type == "video" && stream.disposition.get("attached_pic") != Some(&1)
        })
    }

    pub fn pixel_format(&self, stream: &MediaStream) -> Option<&PixelFormat> {
        self.pixel_formats
            .iter()
            .find(|format| format.name == stream.pix_fmt)
    }

    /// Decodes the stream hastily, since only a decoder knows which packets become frames. Warns of
    /// damage on the way.
    pub fn schedule(&self, stream: &MediaStream, path: &Path) -> anyhow::Result<FrameTiming> {
        let hastily = [
            "-threads",
            "0",
            "-skip_loop_filter",
            "all",
            "-skip_idct",
            "all",
        ];
        let index = stream.index.to_string();
        let wanted = [
            "-select_streams",
            &index,
            "-show_entries",
            "frame=best_effort_timestamp_time,duration_time,pkt_duration_time",
        ];
        let (FrameList { frames }, log) = ffprobe(
            path,
            &[&hastily[..], &["-loglevel", "level+warning"], &wanted].concat(),
        )?;
        ensure!(!frames.is_empty(), "it holds no frames\n{log}");
        if let Some(cause) = log.lines().rev().find_map(damage) {
            eprintln!(
                "warning: {} is cut off or damaged ({cause}); {} frames can be read",
                path.display(),
                frames.len()
            );
        }
        let rates: Vec<f64> = [&stream.r_frame_rate, &stream.avg_frame_rate]
            .into_iter()
            .filter_map(|rate| quotient(rate))
            .collect();
        let first = frames[0].best_effort_timestamp_time.parse().unwrap_or(0.0);
        let timing = Timing::variable(edges(
            &frames,
            first,
            1.0 / rates.last().unwrap_or(&DEFAULT_FPS),
        ));
        // A steady rate is rounded to the container's clock, which in Matroska counts milliseconds.
        let tick = quotient(&stream.time_base).unwrap_or(0.0);
        let delay = (first - self.format.start_time.parse().unwrap_or(first)).max(0.0);
        // At a steady rate, the delay is rounded to whole frames.
        let keeps_sync = |fps: f64| ((delay * fps).round() / fps - delay).abs() <= SYNC_SECONDS;
        let evened = |fps: f64| timing.evened(fps, (2.0 * tick).min(0.25 / fps) + PRINTED_SECONDS);
        let steady = rates
            .into_iter()
            .filter(|&fps| keeps_sync(fps))
            .find_map(evened);
        Ok(FrameTiming {
            timing: steady.unwrap_or(timing),
            delay,
        })
    }
}

/// What a line of the log says is wrong with the file. A demuxer only warns of a packet that ends
/// early.
fn damage(line: &str) -> Option<&str> {
    let short_packet = line
        .split_once("[warning] ")
        .filter(|(_, message)| message.starts_with("Packet corrupt"));
    line.split_once("[error] ")
        .or(short_packet)
        .map(|(_, message)| message)
}

/// Each frame's start, counted from `first`, and then the last one's end.
fn edges(frames: &[FrameTimes], mut first: f64, usual_seconds: f64) -> Vec<f64> {
    let mut edges = vec![0.0];
    for (before, frame) in frames.iter().zip(&frames[1..]) {
        let previous = edges[edges.len() - 1];
        let following = previous + before.seconds().unwrap_or(usual_seconds);
        edges.push(match frame.best_effort_timestamp_time.parse::<f64>() {
            Ok(time) if time - first > previous => time - first,
            // Where recordings were joined, the clock starts again.
            Ok(time) if time - first < previous - 1.0 => {
                first = time - following;
                following
            }
            Ok(_) => previous + PRINTED_SECONDS,
            Err(_) => following,
        });
    }
    let last_seconds = frames
        .last()
        .and_then(FrameTimes::seconds)
        .unwrap_or(usual_seconds);
    edges.push(edges[edges.len() - 1] + last_seconds);
    edges
}

impl FrameTimes {
    fn seconds(&self) -> Option<f64> {
        self.duration_time
            .parse()
            .or(self.pkt_duration_time.parse())
            .ok()
            .filter(|&seconds| seconds > 0.0)
    }
}

impl MediaStream {
    /// Whether it is shown turned by a quarter, as a phone that was held upright records it.
    pub fn is_sideways(&self) -> bool {
        self.side_data_list
            .iter()
            .any(|data| data.rotation.round().rem_euclid(180.0) == 90.0)
    }

    /// A pixel's width and height, once the picture is upright.
    pub fn pixel_aspect(&self) -> [u32; 2] {
        let [width, height] = fraction(&self.sample_aspect_ratio).unwrap_or([1, 1]);
        if self.is_sideways() {
            [height, width]
        } else {
            [width, height]
        }
    }

    /// WebM stores alpha beside the frames, where only libvpx's decoders look.
    pub fn alpha_decoder(&self) -> Option<&'static str> {
        let has_alpha = self
            .tags
            .iter()
            .any(|(name, value)| name.eq_ignore_ascii_case("alpha_mode") && value == "1");
        match self.codec_name.as_str() {
            "vp8" if has_alpha => Some("libvpx"),
            "vp9" if has_alpha => Some("libvpx-vp9"),
            _ => None,
        }
    }
}

impl PixelFormat {
    pub fn is_deep(&self) -> bool {
        self.components
            .iter()
            .any(|component| component.bit_depth > 8)
    }

    pub fn is_ycbcr(&self) -> bool {
        self.components.len() >= 3 && self.flags.get("rgb") != Some(&1)
    }

    pub fn has_alpha(&self) -> bool {
        self.flags.get("alpha") == Some(&1)
    }
}
