//! `fxrun render`.

mod flipbook;
mod options;
mod times;

use std::path::PathBuf;

use anyhow::ensure;
use glam::UVec2;
use indexmap::IndexSet;

use self::flipbook::Flipbook;
pub use self::options::{Bake, parse_seconds};
use super::{
    animation,
    encode_frames::{Frames, encode_frames},
    fit,
    guard::Guard,
    maps,
    output::{Format, OutputFile},
    sequence::sequence,
    still::{Encoding, added_light_path},
    timing::Timing,
    video,
};
use crate::{
    AlphaChoice, Offscreen, Player,
    atomic::Pending,
    flipbook::{Framing, Sheet},
};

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
    let flipbook = sheet.map(|sheet| Flipbook {
        options,
        sheet,
        framing: Framing::new(player, size, times, is_known_whole),
        encoding,
        is_opaque,
    });

    let mut maps = maps::Baked::default();
    if let Some(flipbook) = &flipbook
        && !kinds.is_empty()
    {
        let job = maps::Job {
            sheet: &flipbook.sheet,
            path,
            start: timeline.origin,
            supersample,
            is_deep: encoding.is_deep,
            monitor: &options.monitor,
        };
        maps = job.bake(&kinds, offscreen, player)?;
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
        match (output.format, flipbook) {
            (_, Some(flipbook)) => flipbook.write(frames, maps),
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
