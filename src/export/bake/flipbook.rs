//! Lays a bake's frames out as a sheet, with the files that describe it.

use anyhow::ensure;

use super::options::Bake;
use crate::{
    AlphaChoice, Image,
    atomic::Pending,
    export::{
        encode_frames::Frames,
        fit::Coverage,
        maps,
        output::Format,
        still::{Encoding, added_light_path},
    },
    flipbook::{Framing, Sheet, file_name, spread_color},
};

pub struct Flipbook<'a> {
    pub options: &'a Bake,
    pub sheet: Sheet,
    pub framing: Framing,
    pub encoding: Encoding,
    pub is_opaque: bool,
}

impl Flipbook<'_> {
    /// All its files, for the caller to commit.
    pub fn write(&self, frames: Frames, maps: maps::Baked) -> anyhow::Result<Vec<Pending>> {
        let path = &self.options.output;
        let mut files = self.encoding.prepare(&self.pictures(frames)?, path)?;
        files.extend(maps.files);

        let mut meta = maps.meta;
        if self.encoding.alpha == AlphaChoice::Split {
            meta.insert("addImage".into(), file_name(&added_light_path(path)).into());
        }
        let is_premultiplied = !self.is_straight();
        let json = self
            .sheet
            .json(path, &self.framing, is_premultiplied, meta)?;
        files.push(Pending::holding(
            &path.with_extension("json"),
            json.as_bytes(),
        )?);
        if self.options.godot {
            let resource = self.sheet.godot(path, &self.framing);
            files.push(Pending::holding(
                &path.with_extension("tres"),
                resource.as_bytes(),
            )?);
        }
        Ok(files)
    }

    fn is_straight(&self) -> bool {
        self.encoding.alpha != AlphaChoice::Premultiplied && self.encoding.format != Format::Exr
    }

    /// The sheet, and with split alpha a second one of added light.
    fn pictures(&self, frames: Frames) -> anyhow::Result<Vec<Image>> {
        let [width, height] = self.sheet.size()?.to_array();
        let blank = Image {
            width,
            height,
            bytes: Vec::new(),
        };
        let layers = 1 + usize::from(self.encoding.alpha == AlphaChoice::Split);
        let mut wholes = vec![blank; layers];
        let mut coverage = Coverage::default();
        for (index, frame) in frames {
            let image = frame.image();
            coverage.note(&image, self.is_opaque);
            for (whole, mut cell) in wholes.iter_mut().zip(self.encoding.layers(image)) {
                if self.is_straight() && self.sheet.padding == 0 {
                    spread_color(&mut cell);
                }
                self.sheet.paste(whole, &cell, index as u32);
            }
        }
        ensure!(!wholes[0].bytes.is_empty(), "there are no frames");
        if self.is_straight() && self.sheet.padding > 0 {
            spread_color(&mut wholes[0]);
        }
        if let Some(warning) = coverage.warning(self.framing.is_known_whole) {
            self.options.monitor.warn(warning);
        }
        Ok(wholes)
    }
}
