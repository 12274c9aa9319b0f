//! `fxrun render`.

use std::{ops::Range, path::PathBuf, sync::Arc};

use anyhow::{Context, bail, ensure};
use glam::UVec2;
use image::ImageFormat;
use indexmap::IndexSet;

use super::{
    animation,
    encode_frames::{Frames, encode_frames},
    fit::{self, Coverage},
    guard::Guard,
    maps::{self, Map},
    monitor::Monitor,
    output::{Format, OutputFile, parse_size},
    sequence::sequence,
    still::{Encoding, added_light_path},
    timing::Timing,
    video,
};
use crate::{
    AlphaChoice, Image, Offscreen, Player,
    atomic::Pending,
    flipbook::{Framing, Sheet, file_name, spread_color},
    limits,
};

const MOST_FRAMES: u64 = 10_000_000;

#[derive(Clone, clap::Args)]
pub struct Bake {
    /// The file to write: .png, .exr, .jpg, .webp, name_%04d.png, .gif, .apng, .mp4, .mkv, .webm or
    /// .mov. With {variant} in it, each of the scene's variants is baked
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true)]
    pub output: PathBuf,
    /// The time of a single frame, or of the first of many [default: 0]
    #[arg(long, visible_alias = "start", value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<f64>,
    /// Seconds to render [default: the rest of the scene's duration]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    duration: Option<f64>,
    /// Frames a second [default: 60, or 25 for a GIF]
    #[arg(long, conflicts_with = "sheet")]
    fps: Option<f64>,
    /// Only these frames of the timeline, B excluded
    #[arg(long, value_name = "A..B", value_parser = parse_range, conflicts_with = "sheet")]
    frames: Option<Range<u64>>,
    /// Pixels in a frame, or in one cell of a sheet [default: the scene's size]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// Draw N×N samples for each pixel
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=8))]
    supersample: Option<u32>,
    /// Write a flipbook of this many columns and rows, with a .json beside it
    #[arg(long, value_name = "CxR", value_parser = parse_size)]
    sheet: Option<UVec2>,
    /// Pixels between a sheet's cells
    #[arg(long, value_name = "N", requires = "sheet")]
    padding: Option<u32>,
    /// Also write a Godot 4 SpriteFrames resource (.tres) beside the sheet
    #[arg(long, requires = "sheet")]
    godot: bool,
    /// Also write these maps beside the sheet, as NAME.motion.png and so on
    #[arg(long, value_name = "MAP,…", value_delimiter = ',', requires = "sheet")]
    maps: Vec<Map>,
    /// Frame all that is drawn over the whole duration
    #[arg(long)]
    fit: bool,
    /// How a transparent background is stored [default: straight]
    #[arg(long)]
    alpha: Option<AlphaChoice>,
    /// Bits in each channel of a PNG
    #[arg(long, visible_alias = "bits", default_value = "8", value_parser = ["8", "16"])]
    depth: String,
    /// Allow OUT to be one of the scene's own files
    #[arg(long)]
    overwrite: bool,
    #[arg(skip)]
    pub monitor: Arc<Monitor>,
}

pub fn parse_seconds(text: &str) -> anyhow::Result<f64> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=limits::SECONDS).contains(seconds))
        .context(format!("expected seconds from 0 to {}", limits::SECONDS))
}

fn parse_range(text: &str) -> anyhow::Result<Range<u64>> {
    let (first, end) = text
        .split_once("..")
        .context("expected a range such as 0..100")?;
    let range = u64::from(first.parse::<u32>()?)..u64::from(end.parse::<u32>()?);
    if range.is_empty() {
        bail!("the range holds no frame: its end is excluded")
    } else {
        Ok(range)
    }
}

/// Which frames to draw. Frame n is at `origin + n / fps`.
struct SequenceTimes {
    origin: f64,
    fps: f64,
    frames: Range<u64>,
    /// The frames that `--fit` looks at: the same for every part of a job that is spread out.
    whole: Range<u64>,
}

impl SequenceTimes {
    fn time(&self, frame: u64) -> f64 {
        self.origin + frame as f64 / self.fps
    }

    fn count(&self) -> u64 {
        self.frames.end - self.frames.start
    }
}

impl Bake {
    fn asks_for_many(&self) -> bool {
        self.fps.is_some() || self.frames.is_some() || (self.duration.is_some() && !self.fit)
    }

    fn animates_webp(&self, output: &OutputFile) -> bool {
        let is_one_webp =
            output.format == Format::Other(ImageFormat::WebP) && !output.is_numbered();
        is_one_webp && self.sheet.is_none() && self.asks_for_many()
    }

    fn timeline(&self, output: &OutputFile, player: &Player) -> anyhow::Result<SequenceTimes> {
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

/// Returns the files that it wrote, or the pattern of their names.
pub fn bake(
    offscreen: &mut Offscreen,
    player: &mut Player,
    options: &Bake,
) -> anyhow::Result<Vec<PathBuf>> {
    const PLACEHOLDER: &str = "{variant}";
    let Some(pattern) = options
        .output
        .to_str()
        .filter(|name| name.contains(PLACEHOLDER))
    else {
        return bake_one(offscreen, player, options);
    };
    let chosen = player.document.loader.variant.clone();
    let names = chosen
        .clone()
        .map_or_else(|| player.variants(), |name| vec![name]);
    ensure!(
        !names.is_empty(),
        "{pattern} asks for each variant, but the scene has no `variants`"
    );
    let mut written = Vec::new();
    let outcome = names.iter().try_for_each(|name| {
        player.set_variant(Some(name))?;
        let output = pattern.replace(PLACEHOLDER, name).into();
        written.extend(bake_one(
            offscreen,
            player,
            &Bake {
                output,
                ..options.clone()
            },
        )?);
        anyhow::Ok(())
    });
    player.set_variant(chosen.as_deref())?;
    outcome.map(|()| written)
}

fn bake_one(
    offscreen: &mut Offscreen,
    player: &mut Player,
    options: &Bake,
) -> anyhow::Result<Vec<PathBuf>> {
    let written = write_files(offscreen, player, options);
    let undone = fit::undo(player);
    written.and_then(|written| undone.map(|()| written))
}

fn write_files(
    offscreen: &mut Offscreen,
    player: &mut Player,
    options: &Bake,
) -> anyhow::Result<Vec<PathBuf>> {
    let output = OutputFile::new(&options.output)?;
    let defaults = player.config().export.clone();
    let timeline = options.timeline(&output, player)?;
    let path = &output.path;
    let is_opaque = player.scene.is_opaque();
    let size = options
        .size
        .or(defaults.size.map(UVec2::from))
        .unwrap_or(player.scene.size().round().as_uvec2());
    let supersample = options.supersample.or(defaults.supersample).unwrap_or(1);
    let count = timeline.count();
    let alpha = options
        .alpha
        .or(defaults.alpha.filter(|_| output.format == Format::Png))
        .unwrap_or_default();
    let encoding = Encoding {
        format: output.format,
        alpha,
        is_deep: options.depth == "16",
        is_hurried: output.is_numbered(),
    };
    ensure!(
        output.format == Format::Png || !(encoding.is_deep || alpha == AlphaChoice::Split),
        "--depth 16 and --alpha split are for .png"
    );
    let mut written = vec![path.clone()];
    written.extend((alpha == AlphaChoice::Split).then(|| added_light_path(path)));
    written.extend(
        options
            .sheet
            .map(|_| path.with_extension("json"))
            .into_iter()
            .chain(options.godot.then(|| path.with_extension("tres"))),
    );
    maps::check(&options.maps, is_opaque)?;
    let kinds: IndexSet<_> = options.maps.iter().copied().collect();
    written.extend(kinds.iter().map(|map| map.path(path)));
    let guard = Guard::new(player.document.loader.assets.paths()).with_overwrite(options.overwrite);
    guard.check_frames(&output, timeline.frames.clone(), alpha)?;
    written[1..]
        .iter()
        .try_for_each(|sidecar| guard.check_sidecar(sidecar))?;
    let padding = options.padding.or(defaults.padding).unwrap_or(0);
    let sheet = options.sheet.map(|grid| Sheet {
        grid,
        cell: size,
        padding,
        seconds: count as f64 / timeline.fps,
        loops: player.scene.settings.seamless,
    });
    sheet.as_ref().map(Sheet::size).transpose()?;
    let mut is_known_whole = false;
    if options.fit {
        let step = ((timeline.whole.end - timeline.whole.start) / 1000).max(1) as usize;
        let times: Vec<_> = timeline
            .whole
            .clone()
            .step_by(step)
            .map(|frame| timeline.time(frame))
            .collect();
        is_known_whole = fit::fit(offscreen, player, size, &times, &options.monitor)?;
    }
    let times = timeline.frames.clone().map(|frame| timeline.time(frame));
    let sheet = sheet.map(|sheet| (sheet, Framing::new(player, size, times, is_known_whole)));

    let mut maps = maps::Baked::default();
    if let Some((sheet, _)) = &sheet {
        let job = maps::Job {
            sheet,
            path,
            start: timeline.origin,
            supersample,
            is_deep: encoding.is_deep,
            monitor: &options.monitor,
        };
        for map in kinds {
            job.bake(map, offscreen, player, &mut maps)?;
        }
    }

    let submit = |offscreen: &mut Offscreen, index: u64| {
        options.monitor.reach(index as f32 / count as f32)?;
        if index < count {
            player.seek(timeline.time(timeline.frames.start + index));
            offscreen.submit(player, size, encoding.texture_format(), None, |target| {
                encoding.aim(target.supersampled(supersample))
            })?;
        }
        Ok(index < count)
    };
    let timing = Timing::steady(timeline.fps, count);
    let images = |frames: Frames| frames.map(|(_, frame)| frame.image());
    let in_terminal = if options.monitor.is_watched { 0 } else { count };
    let files = encode_frames(offscreen, in_terminal, submit, |frames| {
        match (output.format, sheet) {
            (_, Some((sheet, framing))) => {
                flipbook(frames, &sheet, &framing, encoding, is_opaque, options, maps)
            }
            (Format::Gif, _) => Ok(vec![animation::write_gif(images(frames), &timing, path)?]),
            (Format::Apng, _) => Ok(vec![animation::write_apng(images(frames), &timing, path)?]),
            (Format::Video(container), _) => Ok(vec![
                video::Encoder::new(container, &timing, is_opaque).write(images(frames), path)?,
            ]),
            _ if options.animates_webp(&output) => {
                Ok(vec![animation::write_webp(images(frames), &timing, path)?])
            }
            _ => sequence(frames, &output, timeline.frames.start, encoding).map(|()| Vec::new()),
        }
    })?;
    files.into_iter().try_for_each(Pending::commit)?;
    Ok(written)
}

fn flipbook(
    frames: Frames,
    sheet: &Sheet,
    framing: &Framing,
    encoding: Encoding,
    is_opaque: bool,
    options: &Bake,
    maps: maps::Baked,
) -> anyhow::Result<Vec<Pending>> {
    let path = &options.output;
    let [width, height] = sheet.size()?.to_array();
    let mut coverage = Coverage::default();
    let mut wholes = vec![
        Image {
            width,
            height,
            bytes: Vec::new()
        };
        1 + usize::from(encoding.alpha == AlphaChoice::Split)
    ];
    let is_straight =
        encoding.alpha != AlphaChoice::Premultiplied && encoding.format != Format::Exr;
    for (index, image) in frames.map(|(index, frame)| (index, frame.image())) {
        coverage.note(&image, is_opaque);
        for (whole, mut cell) in wholes.iter_mut().zip(encoding.layers(image)) {
            if is_straight && sheet.padding == 0 {
                spread_color(&mut cell);
            }
            sheet.paste(whole, &cell, index as u32);
        }
    }
    ensure!(!wholes[0].bytes.is_empty(), "there are no frames");
    if is_straight && sheet.padding > 0 {
        spread_color(&mut wholes[0]);
    }
    if let Some(warning) = coverage.warning(framing.is_known_whole) {
        options.monitor.warn(warning);
    }
    let mut files = encoding.prepare(&wholes, path)?;
    files.extend(maps.files);
    let mut meta = maps.meta;
    if encoding.alpha == AlphaChoice::Split {
        meta.insert("addImage".into(), file_name(&added_light_path(path)).into());
    }
    let json = sheet.json(path, framing, !is_straight, meta)?;
    files.push(Pending::holding(
        &path.with_extension("json"),
        json.as_bytes(),
    )?);
    files.extend(
        options
            .godot
            .then(|| {
                Pending::holding(
                    &path.with_extension("tres"),
                    sheet.godot(path, framing).as_bytes(),
                )
            })
            .transpose()?,
    );
    Ok(files)
}
