//! One of a host's textures, and how its texels are to be read.

use glam::UVec2;
use wgpu::{TextureDimension, TextureFormat, TextureSampleType, TextureUsages};

use crate::limits;

/// One of the game's own textures, for [`Player::bind_texture`](crate::Player::bind_texture).
///
/// An 8-bit format is taken to hold sRGB colours, whether or not it is an `…Srgb` one, and a float format
/// linear light. Alpha is straight. It is read anew in every frame that shows it, unless it is [fixed](Self::fixed).
#[derive(Clone, Debug)]
pub struct HostTexture {
    pub(crate) texture: wgpu::Texture,
    pub(crate) corner: UVec2,
    pub(crate) size: UVec2,
    pub(crate) is_premultiplied: bool,
    pub(crate) is_fixed: bool,
}

impl HostTexture {
    /// A 2D texture with `TEXTURE_BINDING` usage and one sample. Its first layer and level are read.
    pub fn new(texture: &wgpu::Texture) -> Self {
        Self {
            texture: texture.clone(),
            corner: UVec2::ZERO,
            size: UVec2::new(texture.width(), texture.height()),
            is_premultiplied: false,
            is_fixed: false,
        }
    }

    /// Only these texels, counted from the top left: one sprite of the game's atlas.
    pub fn region(self, corner: [u32; 2], size: [u32; 2]) -> Self {
        Self {
            corner: corner.into(),
            size: size.into(),
            ..self
        }
    }

    /// Its colours have been multiplied by its alpha.
    pub fn premultiplied(self) -> Self {
        Self {
            is_premultiplied: true,
            ..self
        }
    }

    /// Its texels no longer change, so it is read only once, and effects on it can be kept from frame to
    /// frame. To show new texels, bind it again.
    pub fn fixed(self) -> Self {
        Self {
            is_fixed: true,
            ..self
        }
    }

    /// Says why it cannot be bound, if it cannot.
    pub(crate) fn check(&self, name: &str) -> Result<(), String> {
        let texture = &self.texture;
        let is_color = matches!(
            texture.format().sample_type(None, None),
            Some(TextureSampleType::Float { .. })
        );
        let is_readable = texture.usage().contains(TextureUsages::TEXTURE_BINDING)
            && texture.dimension() == TextureDimension::D2
            && texture.sample_count() == 1;
        if !is_color || !is_readable {
            return Err(format!(
                "the texture for `{name}` must be 2D, with one sample, a float or normalised format and the usage TEXTURE_BINDING"
            ));
        }
        let whole = UVec2::new(texture.width(), texture.height());
        let is_within = self.corner.saturating_add(self.size).cmple(whole).all();
        if !is_within
            || self.size.min_element() == 0
            || self.size.max_element() > limits::PICTURE_SIDE
        {
            return Err(format!(
                "the region for `{name}` must lie within its texture of {}×{}, and have 1 to {} texels a side",
                whole.x,
                whole.y,
                limits::PICTURE_SIDE
            ));
        }
        Ok(())
    }

    pub(crate) fn view(&self) -> wgpu::TextureView {
        self.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        })
    }
}

/// Whether a shader reads and writes linear light in this format.
pub fn holds_light(format: TextureFormat) -> bool {
    use TextureFormat::*;
    format.is_srgb()
        || matches!(
            format,
            Rgba16Float | Rgba32Float | Rg11b10Ufloat | Rgb9e5Ufloat | Bc6hRgbUfloat | Bc6hRgbFloat
        )
}

/// What a picture's texels are made into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TexelUse {
    /// Premultiplied colour, as linear light or sRGB-encoded.
    Light,
    Encoded,
    /// All four channels, as they are stored.
    Raw,
    /// Brightness times alpha, in each channel.
    Number,
    /// From −1 to 1.
    Signed,
}

/// Where a picture's texels come from if only the GPU has them.
#[derive(Debug)]
pub struct HostTexels {
    pub source: HostTexture,
    pub view: wgpu::TextureView,
    pub usage: TexelUse,
}
