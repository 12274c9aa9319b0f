//! What a frame is drawn into, and what it is drawn over.

use std::ops::{Bound, RangeBounds};

use glam::{UVec2, UVec3};
use wgpu::{TextureFormat, TextureSampleType, TextureUsages, TextureView};

use crate::{
    Error,
    assets::holds_light,
    draw::DrawOptions,
    effect::{Alpha, Output},
    graph::TextureDesc,
    recipe::{BACKDROP, Backdrop, DEPTH, DepthBuffer, Part, Placing, Request, TARGET},
    world::Area,
};

/// Where [`Player::draw`](crate::Player::draw) puts a frame. The whole of the view is replaced, or of its [viewport](Self::viewport).
///
/// An `…Srgb` format and a plain 8-bit or 10-bit one both end up holding sRGB-encoded values. A
/// float format holds linear light, after the display transform, unless it asks for [`Self::scene_light`].
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub(crate) view: &'a TextureView,
    pub(crate) format: TextureFormat,
    pub(crate) backdrop: Option<&'a TextureView>,
    pub(crate) depth: Option<(&'a TextureView, f32)>,
    pub(crate) alpha: Alpha,
    pub(crate) supersample: u32,
    pub(crate) part: Part,
    /// Its corner and its size.
    pub(crate) viewport: Option<[UVec2; 2]>,
    /// Takes the place of what the format implies.
    pub(crate) output: Option<Output>,
    /// Set where the backdrop is a file that `fxrun apply` works on.
    pub(crate) file: Option<BackdropFile>,
    /// What the caller has yet to take for the target and for reading it back.
    pub(crate) readback_bytes: u64,
}

/// A picture that only goes through the scene's stacks.
#[derive(Clone, Copy)]
pub(crate) struct BackdropFile {
    /// Where it lies on the canvas.
    pub area: Area,
    /// Whether it is sRGB-encoded with straight alpha, and not premultiplied light.
    pub is_encoded: bool,
    /// Whether every pixel has full alpha.
    pub is_opaque: bool,
}

impl<'a> Target<'a> {
    /// Draws into a view of a whole 2D texture that has `RENDER_ATTACHMENT` usage. It may be multisampled.
    /// With `STORAGE_BINDING` as well, the last pass can run in compute.
    pub fn new(view: &'a TextureView) -> Self {
        Self {
            view,
            format: view.texture().format(),
            backdrop: None,
            depth: None,
            alpha: Alpha::Premultiplied,
            supersample: 1,
            part: Part::WHOLE,
            viewport: None,
            output: None,
            file: None,
            readback_bytes: 0,
        }
    }

    /// Names the view's format, where it differs from its texture's.
    pub fn viewed_as(self, format: TextureFormat) -> Self {
        Self { format, ..self }
    }

    /// Draws over the game's own picture instead of the scene's background, so that the regions
    /// grade it too. It needs `TEXTURE_BINDING` usage, and may be the target itself.
    pub fn over(self, backdrop: &'a TextureView) -> Self {
        Self {
            backdrop: Some(backdrop),
            ..self
        }
    }

    /// Hides what lies behind the game's depth buffer, fading it out over `softness` world units.
    /// The buffer needs `TEXTURE_BINDING` usage, and the camera must be
    /// [`Camera::Matrices`](crate::Camera::Matrices).
    pub fn behind(self, depth: &'a TextureView, softness: f32) -> Self {
        Self {
            depth: Some((depth, softness)),
            ..self
        }
    }

    /// Writes linear light that nothing limits, for a game that has its own tone mapping. Everything
    /// is drawn but the display transform. The picture that it is drawn [over](Self::over) keeps its
    /// alpha, and is taken to be premultiplied. The format must be a float or an `…Srgb` one.
    pub fn scene_light(self) -> Self {
        Self {
            output: Some(Output::Hdr),
            ..self
        }
    }

    /// Draws only what has its `order` in this range, such as `..0.0`, so that the game's own sprites
    /// can go between two parts. A node that has effects goes whole, by its own `order`.
    pub fn orders(mut self, range: impl RangeBounds<f32>) -> Self {
        self.part.orders = (range.start_bound().cloned(), range.end_bound().cloned());
        self
    }

    /// Leaves out the regions' effects on the whole picture, and the display transform, for a part
    /// that another is drawn over.
    pub fn without_regions(mut self) -> Self {
        self.part.has_regions = false;
        self
    }

    /// Draws only into this rectangle, in pixels from the top left, as if it were the whole target: for split
    /// screens and minimaps. The same part of the game's picture and depth is read, unless they have this size.
    pub fn viewport(self, corner: [u32; 2], size: [u32; 2]) -> Self {
        Self {
            viewport: Some([corner.into(), size.into()]),
            ..self
        }
    }

    /// How a transparent background is stored. The default is premultiplied.
    pub fn with_alpha(self, alpha: Alpha) -> Self {
        Self { alpha, ..self }
    }

    /// Stores a transparent background as a browser's compositor needs it: premultiplied, and with
    /// added light raising alpha to hold it. Call it after [`Self::viewed_as`].
    pub fn composited(self) -> Self {
        let decoded = holds_light(self.format);
        Self {
            output: Some(Output::Composited { decoded }),
            ..self
        }
    }

    /// Draws `samples` × `samples` points for each pixel, from 1 to 8.
    pub fn supersampled(self, samples: u32) -> Self {
        Self {
            supersample: samples,
            ..self
        }
    }

    /// Its views, by the names that the graph has for them. `depth` takes the place of its own.
    pub(super) fn externals(
        &self,
        depth: Option<&'a TextureView>,
    ) -> Vec<(&'static str, &'a TextureView)> {
        let mut views = vec![(TARGET, self.view)];
        views.extend(self.backdrop.map(|view| (BACKDROP, view)));
        views.extend(depth.map(|view| (DEPTH, view)));
        views
    }

    pub(super) fn request(&self, options: DrawOptions) -> Result<Request, Error> {
        self.check_options().map_err(Error::Invalid)?;
        let whole = TextureDesc {
            format: self.format,
            ..describe(TARGET, self.view, TextureUsages::RENDER_ATTACHMENT)?
        };
        let placing = self.placing(whole).map_err(Error::Invalid)?;
        let target = placing.map_or(whole, |placing| {
            TextureDesc::new(placing.viewport.size.extend(1), self.format)
        });
        let for_the_eye = Output::Encoded {
            alpha: self.alpha,
            decoded: holds_light(self.format),
        };
        let depth = self.depth.map(|(view, softness)| {
            let desc = describe(DEPTH, view, TextureUsages::TEXTURE_BINDING);
            desc.map(|desc| DepthBuffer { desc, softness })
        });
        let backdrop = self.backdrop.map(|view| self.describe_backdrop(view));
        Ok(Request {
            target,
            placing,
            output: self.output.unwrap_or(for_the_eye),
            part: self.part,
            supersample: self.supersample,
            backdrop: backdrop.transpose()?,
            depth: depth.transpose()?,
            options,
            inspects: None,
            readback_bytes: self.readback_bytes,
        })
    }

    /// `None` if the last pass can write the target itself.
    fn placing(&self, whole: TextureDesc) -> Result<Option<Placing>, String> {
        let all = whole.size.truncate();
        let [corner, size] = self.viewport.unwrap_or([UVec2::ZERO, all]);
        if size.min_element() == 0 || corner.saturating_add(size).cmpgt(all).any() {
            return Err(format!(
                "a viewport must have pixels and lie within its target of {}×{}, but is {}×{} at ({}, {})",
                all.x, all.y, size.x, size.y, corner.x, corner.y
            ));
        }
        let viewport = Area {
            origin: corner.as_ivec2(),
            size,
        };
        Ok((size != all || whole.samples > 1).then_some(Placing { whole, viewport }))
    }

    fn check_options(&self) -> Result<(), String> {
        if !(1..=8).contains(&self.supersample) {
            return Err(format!(
                "supersampling must be from 1 to 8, but is {}",
                self.supersample
            ));
        }
        if self.output == Some(Output::Hdr) && !holds_light(self.format) {
            return Err(format!(
                "scene light needs a float or an sRGB format, but the target's is {:?}",
                self.format
            ));
        }
        let softness = self.depth.map_or(0.0, |(_, softness)| softness);
        if !(0.0..f32::INFINITY).contains(&softness) {
            return Err(format!(
                "a softness must be finite and not below 0, but is {softness}"
            ));
        }
        let own_format = self.view.texture().format();
        if self.format.remove_srgb_suffix() != own_format.remove_srgb_suffix() {
            return Err(format!(
                "a texture of the format {own_format:?} cannot be viewed as {:?}",
                self.format
            ));
        }
        let is_nan = |end: Bound<f32>| matches!(end, Bound::Included(order) | Bound::Excluded(order) if order.is_nan());
        if is_nan(self.part.orders.0) || is_nan(self.part.orders.1) {
            return Err("a range of orders must not end at NaN".into());
        }
        Ok(())
    }

    fn describe_backdrop(&self, view: &TextureView) -> Result<Backdrop, Error> {
        let mut desc = describe(BACKDROP, view, TextureUsages::TEXTURE_BINDING)?;
        let is_the_target = view == self.view;
        if is_the_target {
            desc.format = self.format;
        }
        Ok(match self.file {
            Some(BackdropFile {
                area,
                is_encoded,
                is_opaque,
            }) => Backdrop {
                desc,
                is_encoded,
                is_straight: is_encoded,
                is_cropped: is_opaque,
                is_opaque: false,
                is_the_target,
                file: Some(area),
            },
            None => Backdrop {
                desc,
                is_encoded: !holds_light(desc.format),
                is_straight: false,
                is_opaque: self.output != Some(Output::Hdr),
                is_the_target,
                is_cropped: true,
                file: None,
            },
        })
    }
}

/// Refuses a texture that cannot serve as what `name` says.
fn describe(name: &str, view: &TextureView, usage: TextureUsages) -> Result<TextureDesc, Error> {
    let texture = view.texture();
    let sample_type = texture.format().sample_type(None, None);
    let is_color = matches!(sample_type, Some(TextureSampleType::Float { .. }));
    let is_depth = name == DEPTH && texture.format().has_depth_aspect();
    // Depths in a colour format are read only with one sample.
    let has_fit_format = is_depth || (is_color && (name != DEPTH || texture.sample_count() == 1));
    let is_flat = texture.dimension() == wgpu::TextureDimension::D2;
    if !has_fit_format || !is_flat || !texture.usage().contains(usage) {
        let format = if name == DEPTH {
            "a depth format"
        } else {
            "a float or normalised format"
        };
        return Err(Error::Invalid(format!(
            "the {name} must be 2D, and have {format} and the usage {usage:?}"
        )));
    }
    Ok(TextureDesc {
        size: UVec3::new(texture.width(), texture.height(), 1),
        format: texture.format(),
        usage: texture.usage(),
        samples: texture.sample_count(),
    })
}
