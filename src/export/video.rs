//! Video, in and out, through `ffmpeg`.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context, bail};

use super::{output::extension, pump::Frames};
use crate::{Image, atomic::Pending};

/// With its protocol named, a path is never taken for an option, a pipe or a URL.
fn file_argument(path: &Path) -> OsString {
    [OsString::from("file:"), path.into()].into_iter().collect()
}

/// A running `ffmpeg` or `ffprobe`, which is killed if it is dropped unfinished.
struct Tool {
    name: &'static str,
    child: Child,
    complaints: File,
}

impl Tool {
    fn start(name: &'static str, arguments: impl FnOnce(&mut Command) -> &mut Command) -> anyhow::Result<Self> {
        let (mut command, complaints) = (Command::new(name), tempfile::tempfile()?);
        command.args(["-hide_banner", "-loglevel", "error"]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(complaints.try_clone()?);
        match arguments(&mut command).spawn() {
            Ok(child) => Ok(Self { name, child, complaints }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!("video needs `{name}`, which is not on the PATH; install ffmpeg, or write a .png sequence")
            }
            Err(error) => bail!("cannot start {name}: {error}"),
        }
    }

    fn finish(&mut self) -> anyhow::Result<()> {
        let (status, mut said) = (self.child.wait()?, Vec::new());
        self.complaints.rewind()?;
        self.complaints.read_to_end(&mut said)?;
        if status.success() { Ok(()) } else { bail!("{} failed ({status}):\n{}", self.name, String::from_utf8_lossy(&said).trim()) }
    }
}

impl Drop for Tool {
    fn drop(&mut self) {
        let _ = self.child.kill().and(self.child.wait());
    }
}

/// `rate` is a number or a fraction. Any sound is taken from `sound`.
pub fn encode(frames: Frames, container: &str, rate: &str, is_opaque: bool, sound: Option<&Path>, path: &Path) -> anyhow::Result<Pending> {
    let (pending, mut frames) = (Pending::new(path)?, frames.peekable());
    let [width, height] = frames.peek().context("there are no frames")?.1.size.to_array();
    let (codec, pixels) = match (container, is_opaque) {
        ("mp4", _) => ("-c:v libx264 -crf 15 -preset fast -movflags +faststart", "yuv420p"),
        ("webm", _) => (
            "-c:v libvpx-vp9 -crf 20 -b:v 0 -row-mt 1 -deadline good -cpu-used 5 -auto-alt-ref 0",
            if is_opaque { "yuv420p" } else { "yuva420p" },
        ),
        (_, true) => ("-c:v prores_ks -profile:v 4444 -qscale:v 4 -movflags +write_colr", "yuv444p10le"),
        (_, false) => ("-c:v prores_ks -profile:v 4444 -qscale:v 4 -movflags +write_colr", "yuva444p10le"),
    };
    let mut filter = String::new();
    if container == "mp4" && (width % 2, height % 2) != (0, 0) {
        eprintln!("note: MP4 needs even sides, so the last row or column of {width}×{height} is repeated");
        filter = format!(
            "pad={}:{},format=gbrp,fillborders=right={}:bottom={}:mode=smear,",
            width + width % 2,
            height + height % 2,
            width % 2,
            height % 2
        );
    }
    filter += &format!("scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_int,format={pixels}");
    // ProRes takes its tags from the frames, and the other codecs from the options.
    filter += ",setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
    let mut ffmpeg = Tool::start("ffmpeg", |command| {
        command.args([
            "-y",
            "-f",
            "rawvideo",
            "-pixel_format",
            "rgba",
            "-video_size",
            &format!("{width}x{height}"),
            "-framerate",
            rate,
            "-i",
            "pipe:0",
        ]);
        if let Some(sound) = sound {
            command.arg("-i").arg(file_argument(sound)).args(["-map", "0:v", "-map", "1:a?"]);
            command.args(["-c:a", "copy"].iter().filter(|_| extension(sound) == container));
        }
        command.args(["-vf", &filter]).args(codec.split(' '));
        command.args([
            "-colorspace",
            "bt709",
            "-color_primaries",
            "bt709",
            "-color_trc",
            "iec61966-2-1",
            "-color_range",
            "tv",
            "-f",
            container,
        ]);
        command.arg(file_argument(pending.file.path())).stdin(Stdio::piped())
    })?;
    let mut input = ffmpeg.child.stdin.take().context("ffmpeg has no input")?;
    let written = frames.try_for_each(|(_, frame)| input.write_all(&frame.pixels()));
    drop(input);
    ffmpeg.finish()?;
    written.context("ffmpeg stopped reading")?;
    Ok(pending)
}

/// A video that is being decoded, turned upright, at a steady rate.
pub struct Decoder {
    pub rate: String,
    pub fps: f64,
    pub expected_frames: u64,
    ffmpeg: Tool,
    frames: BufReader<ChildStdout>,
}

impl Decoder {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let mut ffprobe = Tool::start("ffprobe", |command| {
            command
                .args(["-select_streams", "v:0", "-show_streams", "-show_format", "-of", "json"])
                .arg(file_argument(path))
                .stdout(Stdio::piped())
        })?;
        let found: serde_json::Result<serde_json::Value> =
            serde_json::from_reader(ffprobe.child.stdout.take().context("ffprobe has no output")?);
        ffprobe.finish()?;
        let found = found?;
        let stream = &found["streams"][0];
        let rate_of = |key: &str| {
            let (frames, seconds) = stream[key].as_str()?.split_once('/')?;
            let (frames, seconds) = (frames.parse::<u32>().ok()?, seconds.parse::<u32>().ok()?);
            (frames > 0 && seconds > 0).then(|| (format!("{frames}/{seconds}"), f64::from(frames) / f64::from(seconds)))
        };
        // A stream of uneven frames names a base rate far above its mean.
        let mean = rate_of("avg_frame_rate");
        let base = rate_of("r_frame_rate").filter(|(_, base)| mean.as_ref().is_none_or(|(_, mean)| *base < 1.5 * mean));
        let (rate, fps) = base.or(mean).with_context(|| format!("{} holds no video", path.display()))?;
        let seconds = found["format"]["duration"].as_str().and_then(|seconds| seconds.parse::<f64>().ok()).unwrap_or(0.0);
        let mut ffmpeg = Tool::start("ffmpeg", |command| {
            // Only libvpx's decoder gives a WebM's alpha.
            let has_alpha =
                stream["codec_name"] == "vp9" && [&stream["tags"]["alpha_mode"], &stream["tags"]["ALPHA_MODE"]].contains(&&"1".into());
            command.args(["-c:v", "libvpx-vp9"].iter().filter(|_| has_alpha)).arg("-i").arg(file_argument(path));
            let filter = format!("fps={rate},scale=flags=bicubic+accurate_rnd+full_chroma_int,format=rgba");
            command.args(["-map", "0:v:0", "-vf", &filter, "-f", "image2pipe", "-c:v", "pam", "pipe:1"]).stdout(Stdio::piped())
        })?;
        let frames = BufReader::new(ffmpeg.child.stdout.take().context("ffmpeg has no output")?);
        Ok(Self { rate, fps, expected_frames: (seconds * fps).round() as u64, ffmpeg, frames })
    }

    /// Each frame comes as a PAM file: a few lines that give its size, then its pixels.
    pub fn next_frame(&mut self) -> anyhow::Result<Option<Image>> {
        let header: Vec<String> = self.frames.by_ref().lines().map_while(Result::ok).take_while(|line| line != "ENDHDR").collect();
        let number = |key: &str| header.iter().find_map(|line| line.strip_prefix(key)?.trim().parse::<u32>().ok());
        let Some((width, height)) = number("WIDTH").zip(number("HEIGHT")) else { return self.ffmpeg.finish().map(|()| None) };
        let mut bytes = vec![0; 4 * width as usize * height as usize];
        self.frames.read_exact(&mut bytes).map_err(|error| self.ffmpeg.finish().err().unwrap_or(error.into()))?;
        Ok(Some(Image { width, height, bytes }))
    }
}
