//! The pictures of a pixi effect: files, or the frames of a sprite sheet that its page has loaded.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use glam::DVec2;
use image::{RgbaImage, imageops};

use super::json::Json;
use crate::{
    AssetSource, FileSystem,
    import::{
        effect::Node,
        pictures::{Picture, Pictures, mean_size, missing_note},
        span::number,
    },
    limits,
};

const MOST_TEXTURES: usize = 256;
const MOST_FRAMES: usize = 1024;
const DEFAULT_FPS: f64 = 60.0;

pub struct Textures<'p, 'a> {
    pictures: &'p mut Pictures<'a>,
    /// The sprite sheets that were given or that lie near the effect, once they are needed.
    sheets: Option<Vec<(PathBuf, serde_json::Value)>>,
}

impl<'p, 'a> Textures<'p, 'a> {
    pub fn new(pictures: &'p mut Pictures<'a>) -> Self {
        Self {
            pictures,
            sheets: None,
        }
    }

    /// Sets the texture by a behaviour, or else to those that were given. Returns its size in pixels.
    pub fn set(
        &mut self,
        behavior: Option<(&str, Json)>,
        emitter: &mut Node,
    ) -> anyhow::Result<DVec2> {
        let found = match behavior {
            Some(("animatedSingle", config)) => {
                return self.animations(&[config.get("anim")], emitter);
            }
            Some(("animatedRandom", config)) => {
                return self.animations(&Vec::from_iter(config.get("anims").items()), emitter);
            }
            Some(("textureSingle", config)) => {
                self.all_named([config.text("texture")].into_iter(), emitter)?
            }
            Some((kind, config)) => {
                if kind == "textureOrdered" {
                    emitter.note("the order of its pictures; each particle takes any");
                }
                let names = config.get("textures").items().take(MOST_TEXTURES);
                self.all_named(names.filter_map(|name| name.0.as_str()), emitter)?
            }
            None => self.pictures.stand_ins()?,
        };
        if behavior.is_none() && found.is_empty() {
            emitter.note("its picture, which the file does not name; --texture gives it");
        }
        let size = mean_size(&found);
        if found
            .iter()
            .any(|own| (own.size() / size - 1.0).abs().max_element() > 0.15)
        {
            emitter.note("its pictures' different sizes; all have their mean size");
        }
        emitter.set("texture", self.pictures.place_all(&found)?);
        Ok(size)
    }

    /// Each becomes a sheet, with as many frames as the longest.
    fn animations(&mut self, animations: &[Json], emitter: &mut Node) -> anyhow::Result<DVec2> {
        let mut all_frames = Vec::new();
        for animation in animations.iter().take(MOST_TEXTURES) {
            let repeated = |entry: Json<'_>| {
                let name = entry.0.as_str().unwrap_or(entry.text("texture")).to_owned();
                std::iter::repeat_n(name, entry.number_or("count", 1.0) as usize)
            };
            let names: Vec<_> = animation
                .get("textures")
                .items()
                .flat_map(repeated)
                .take(MOST_FRAMES)
                .collect();
            all_frames.push(self.all_named(names.iter().map(String::as_str), emitter)?);
        }
        all_frames.retain(|frames| !frames.is_empty());
        let Some(count) = all_frames.iter().map(Vec::len).max() else {
            return Ok(mean_size(&[]));
        };
        let timing = |own: &Json| (own.number("framerate"), own.flag("loop"));
        let are_alike = animations
            .iter()
            .all(|own| timing(own) == timing(&animations[0]));
        if !are_alike || all_frames.iter().any(|frames| frames.len() != count) {
            emitter.note("its animations' different lengths and speeds");
        }
        let timing = match timing(&animations[0]) {
            (fps, _) if fps < 0.0 => "over_life: true".into(),
            (0.0, loops) => format!("fps: {DEFAULT_FPS}, looping: {loops}"),
            (fps, loops) => format!("fps: {}, looping: {loops}", number(fps)),
        };
        let mut sheets = Vec::new();
        for frames in &all_frames {
            let frames: Vec<_> = frames.iter().cycle().take(count).cloned().collect();
            let (sheet, cells) = Picture::sheet(&format!("{}_sheet", emitter.name), &frames)?;
            emitter.set("sheet", format!("({cells}, {timing})"));
            sheets.push(sheet);
        }
        emitter.set("texture", self.pictures.place_all(&sheets)?);
        let frames = all_frames.iter().flatten();
        Ok(frames.fold(DVec2::ONE, |cell, frame| cell.max(frame.size())))
    }

    fn all_named<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
        emitter: &mut Node,
    ) -> anyhow::Result<Vec<Picture>> {
        let mut found = Vec::new();
        for name in names {
            let is_file = self.pictures.find(name).is_some();
            let frame = if is_file { None } else { self.frame(name)? };
            match frame.map_or_else(|| self.pictures.named(name), |frame| Ok(Some(frame)))? {
                Some(picture) => found.push(picture),
                None => emitter.note(missing_note(name)),
            }
        }
        Ok(found)
    }

    /// Untrimmed and upright.
    fn frame(&mut self, name: &str) -> anyhow::Result<Option<Picture>> {
        let sheets = self
            .sheets
            .get_or_insert_with(|| sheets_near(self.pictures));
        let in_sheet = |(path, sheet): &'_ (PathBuf, serde_json::Value)| {
            let frames = Json(sheet).get("frames");
            let listed = frames.items().find(|frame| frame.text("filename") == name);
            let frame = frames.0.get(name).or(listed.map(|frame| frame.0))?.clone();
            Some((
                path.with_file_name(Json(sheet).get("meta").text("image")),
                frame,
            ))
        };
        let Some((image, frame)) = sheets.iter().find_map(in_sheet) else {
            return Ok(None);
        };
        let sheet = self.pictures.open(&image)?;
        let frame = cut_out(&sheet, Json(&frame))
            .with_context(|| format!("cannot read the frame {name}"))?;
        Ok(Some(Picture::made(name, frame)))
    }
}

fn sheets_near(pictures: &Pictures) -> Vec<(PathBuf, serde_json::Value)> {
    let in_folder = |folder: PathBuf| {
        let names = FileSystem.names_in(&folder).into_iter();
        names.map(move |name| folder.join(name))
    };
    let near = [pictures.folder.into(), pictures.folder.join("images")]
        .into_iter()
        .flat_map(in_folder);
    let is_json = |path: &Path| {
        path.extension()
            .is_some_and(|own| own.eq_ignore_ascii_case("json"))
    };
    let read = |path: PathBuf| {
        let sheet: serde_json::Value =
            serde_json::from_slice(&FileSystem.read(&path).ok()?).ok()?;
        Json(&sheet).has("frames").then_some((path, sheet))
    };
    let paths = pictures.given.iter().cloned().chain(near);
    paths
        .filter(|path| is_json(path))
        .filter_map(read)
        .collect()
}

fn cut_out(sheet: &Picture, frame: Json) -> anyhow::Result<RgbaImage> {
    let [x, y, width, height] =
        ["x", "y", "w", "h"].map(|key| frame.get("frame").number(key) as u32);
    let packed = if frame.flag("rotated") {
        sheet.image.crop_imm(x, y, height, width).rotate270()
    } else {
        sheet.image.crop_imm(x, y, width, height)
    };
    let whole = frame.get("sourceSize");
    let [width, height] =
        [("w", width), ("h", height)].map(|(key, own)| whole.number_or(key, own.into()) as u32);
    let sides = 1..=limits::PICTURE_SIDE;
    ensure!(
        sides.contains(&width) && sides.contains(&height),
        "it is {width}×{height} pixels"
    );
    let mut image = RgbaImage::new(width, height);
    let [left, top] = ["x", "y"].map(|key| frame.get("spriteSourceSize").number(key) as i32);
    imageops::replace(&mut image, &packed.to_rgba8(), left.into(), top.into());
    Ok(image)
}
