//! What a node shows: its picture, cut into frames, with their size, pivot and
//! timing.

use std::{ops::Range, path::Path, sync::Arc};

use glam::{UVec2, Vec2};

use super::{
    sheet::{Playback, Sheet, ShownFrame},
    texture_source::TextureSource,
};
use crate::{
    assets::{Atlas, Cells, Cut, Picture, Recipe, StoredAlpha},
    diagnostic::Diagnostic,
    scene::decode::{Decoder, FileRef, fields::require},
    syntax::Value,
    value::{Blend, Clock, hash, snap_frequency},
};

/// Sets a sprite's first frame apart from the node's other randomness.
const START_FRAME_SALT: u64 = 3;

pub struct Texture {
    pub picture: Arc<Picture>,
    /// A cell's own size, in world units.
    pub size: Vec2,
    /// From the pivot to the middle of a cell, in half cells, with y up.
    pub offset: Vec2,
    /// `None` without a sheet.
    pub playback: Option<Playback>,
    /// How many textures its picture holds, each with all the cells that are played.
    pub choices: u32,
}

impl Texture {
    /// What a sprite shows.
    pub fn frame_at(&self, clock: Clock) -> ShownFrame {
        let Some(playback) = &self.playback else {
            return ShownFrame::default();
        };
        let [least, most] = playback.start_frames.to_array();
        let choice = hash::mix(clock.seed, START_FRAME_SALT) % u64::from(most - least + 1);
        let start = least + choice as u32;
        let frames = f64::from(playback.frames);
        let fps = if playback.looping {
            snap_frequency(playback.fps / frames, clock.loop_seconds) * frames
        } else {
            playback.fps
        };
        playback.frame(start, clock.wrapped() * fps)
    }

    /// Those that can show.
    pub fn played_cells(&self) -> Range<u32> {
        let of_sheet = |own: &Playback| own.first_cell..own.first_cell + own.frames;
        self.playback.as_ref().map_or(0..1, of_sheet)
    }
}

/// The fields that say what a node's texture is.
pub struct TextureFields<'a> {
    pub source: Option<&'a TextureSource>,
    pub sheet: Option<&'a Sheet>,
    pub blend: Blend,
}

/// A sheet's JSON file, read.
struct SheetFile<'a> {
    json: &'a FileRef,
    atlas: Arc<Atlas>,
}

impl TextureFields<'_> {
    /// Loads the texture of the node that is written as `node`.
    pub fn load(&self, node: &Value, decoder: &mut Decoder) -> Option<Texture> {
        let has_sheet_file = self.sheet.is_some_and(|sheet| sheet.file.is_some());
        if let Some(source @ TextureSource::BuiltIn(_)) = self.source
            && !has_sheet_file
        {
            let picture = source.colors(decoder)?;
            return Some(Texture {
                size: picture.size.as_vec2(),
                picture,
                offset: Vec2::ZERO,
                playback: None,
                choices: 1,
            });
        }
        let sheet_file = match self.sheet.and_then(|sheet| sheet.file.as_ref()) {
            Some(json) => Some(SheetFile {
                json,
                atlas: json.load(decoder, "atlas", Atlas::parse)?,
            }),
            None => None,
        };
        let atlas = sheet_file.as_ref().map(|sheet_file| &*sheet_file.atlas);
        let playback = match self.sheet.map(|sheet| sheet.playback(atlas)).transpose() {
            Ok(playback) => playback,
            Err((field, wanted)) => {
                let message = format!(
                    "`sheet.{field}` of `{}` must be {wanted}",
                    decoder.position.owner
                );
                return decoder.fail(
                    Diagnostic::error(message)
                        .at(&node.get("sheet").unwrap_or(node).span_of(field)),
                );
            }
        };
        let image = self.image(sheet_file.as_ref(), node, decoder)?;
        let cells = self.cells(&image, sheet_file.as_ref(), decoder)?;
        let size =
            cells.picture.cell_size().as_vec2() / atlas.map_or(1.0, |atlas| atlas.pixels_per_unit);
        Some(Texture {
            picture: cells.picture.clone(),
            size,
            offset: cells.offset,
            playback,
            choices: 1,
        })
    }

    /// The node's `texture`, or else the picture that its sheet names.
    fn image(
        &self,
        sheet_file: Option<&SheetFile>,
        node: &Value,
        decoder: &mut Decoder,
    ) -> Option<FileRef> {
        if let Some(TextureSource::File(file)) = self.source {
            return Some(file.clone());
        }
        // It could not be read, which has been reported.
        if node
            .get("texture")
            .is_some_and(|written| written.text().is_some())
        {
            return None;
        }
        if let Some(sheet_file) = sheet_file
            && let Some(name) = &sheet_file.atlas.image
        {
            return sheet_file.find(name, decoder);
        }
        let is_sheet_file_lost = sheet_file.is_none()
            && node
                .get("sheet")
                .is_some_and(|sheet| sheet.get("file").is_some_and(|file| file.text().is_some()));
        if !is_sheet_file_lost {
            require(node, "texture", decoder);
        }
        None
    }

    fn cells(
        &self,
        image: &FileRef,
        sheet_file: Option<&SheetFile>,
        decoder: &mut Decoder,
    ) -> Option<Arc<Cells>> {
        let mut cut = Cut::Evenly(self.sheet.map_or(UVec2::ONE, Sheet::cells));
        let mut alpha = if self.blend == Blend::Premultiplied {
            StoredAlpha::Premultiplied
        } else {
            StoredAlpha::Straight
        };
        let mut added_light = None;
        if let Some(sheet_file @ SheetFile { json, atlas }) = sheet_file {
            cut = Cut::ByAtlas(atlas, &json.file);
            alpha = atlas.alpha.unwrap_or(alpha);
            if let Some(name) = &atlas.added_image {
                added_light = Some(sheet_file.find(name, decoder)?.file);
            }
        }
        let recipe = Recipe {
            image: &image.file,
            added_light: added_light.as_deref(),
            cut,
            alpha,
            linear: decoder.linear,
        };
        image.cells(&recipe, decoder)
    }
}

impl SheetFile<'_> {
    /// A picture that the JSON names.
    fn find(&self, name: &str, decoder: &mut Decoder) -> Option<FileRef> {
        let folder = self.json.file.path.parent().unwrap_or(Path::new(""));
        FileRef::find(name, folder, &self.json.span, decoder)
    }
}
