//! A field that takes a picture file or a built-in texture.

use std::{convert::Infallible, sync::Arc};

use crate::{
    assets::{BuiltIn, Cut, MapUse, Picture, Recipe, StoredAlpha},
    limits,
    scene::{
        decode::{Decode, Decoder, FileRef, choice::keywords},
        record::Type,
    },
    syntax::{Kind, Value},
};

keywords! {
    BuiltIn: Soft, Disc, Square, Ring, Star, Smoke, Flame, Flare, Puff, Crescent, Runes, Clouds,
        Cells, Streaks, Caustics;
}

#[derive(Clone)]
pub enum TextureSource {
    BuiltIn(BuiltIn),
    File(FileRef),
}

impl Decode for TextureSource {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        if value.text().is_some() {
            FileRef::decode(value, decoder).map(Self::File)
        } else {
            BuiltIn::decode(value, decoder).map(Self::BuiltIn)
        }
    }

    fn kind() -> Type {
        BuiltIn::kind().or_file()
    }
}

/// The built-in texture that a keyword names.
pub fn built_in_of(value: &Value) -> Option<BuiltIn> {
    Decoder::alone(value)
}

impl TextureSource {
    pub fn built_in(&self) -> Option<BuiltIn> {
        match self {
            Self::BuiltIn(built_in) => Some(*built_in),
            Self::File(_) => None,
        }
    }

    /// The whole picture, as colour in the blending space.
    pub fn colors(&self, decoder: &mut Decoder) -> Option<Arc<Picture>> {
        let linear = decoder.linear;
        match self {
            Self::BuiltIn(built_in) => {
                let paint = || Ok::<_, Infallible>(built_in.picture(linear));
                decoder.assets.cached((built_in, linear), paint).ok()
            }
            Self::File(file) => {
                let recipe = Recipe {
                    image: &file.file,
                    added_light: None,
                    cut: Cut::Evenly(glam::UVec2::ONE),
                    alpha: StoredAlpha::Straight,
                    linear,
                };
                Some(file.cells(&recipe, decoder)?.picture.clone())
            }
        }
    }

    pub fn numbers(&self, usage: MapUse, decoder: &mut Decoder) -> Option<Arc<Picture>> {
        match self {
            Self::BuiltIn(built_in) => {
                let paint = || Ok::<_, Infallible>(usage.paint(*built_in));
                decoder.assets.cached((built_in, "map", usage), paint).ok()
            }
            Self::File(file) => file.load(decoder, ("map", usage), |file| usage.read(file)),
        }
    }
}

/// One texture, or a list of which each particle takes one. It is never empty.
#[derive(Clone)]
pub struct TextureChoices(pub Vec<TextureSource>);

impl Decode for TextureChoices {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let Kind::List(items) = &value.kind else {
            return Some(Self(vec![TextureSource::decode(value, decoder)?]));
        };
        if !(1..=limits::TEXTURE_CHOICES).contains(&items.len()) {
            let wanted = format!("a texture, or a list of 1 to {}", limits::TEXTURE_CHOICES);
            return decoder.must_be(&wanted, value);
        }
        let all: Vec<_> = Vec::decode(value, decoder)?;
        (all.len() == items.len()).then_some(Self(all))
    }

    fn kind() -> Type {
        Type::OneOrList(Box::new(TextureSource::kind()))
    }
}

/// A texture with no sheet, loaded as it is read.
#[derive(Clone)]
pub struct PlainTexture(pub Arc<Picture>);

impl Decode for PlainTexture {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        TextureSource::decode(value, decoder)?
            .colors(decoder)
            .map(Self)
    }

    fn kind() -> Type {
        TextureSource::kind()
    }
}
