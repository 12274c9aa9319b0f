//! What a frame is made from, and what it is made for.

use std::{ops::Bound, sync::Arc};

use glam::{IVec2, UVec2, Vec2};

use crate::{
    budget::Budget,
    draw::{DrawOptions, Optimizations},
    effect::{Input, Output},
    graph::{COLOR_FORMAT, TextureDesc},
    post::PostOptions,
    scene::{Executor, Scene},
    value::Time,
    world::{Area, Events, View, World},
};

// The names of the graph's external textures.
pub const TARGET: &str = "target";
pub const BACKDROP: &str = "backdrop";
pub const DEPTH: &str = "depth buffer";

/// All that a frame is a function of.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub scene: &'a Arc<Scene>,
    pub events: &'a Events,
    pub time: Time,
    /// It changes no picture, but may refuse one.
    pub budget: Budget,
}

impl<'a> Snapshot<'a> {
    /// Its world with no instance yet, and the camera's view of that.
    pub fn look(&self, resolution: Resolution) -> (World<'a>, View) {
        let world = World::empty(
            self.scene,
            self.events,
            self.time,
            resolution.logical_size(),
        );
        let view = View::new(&world, resolution.size, resolution.density);
        (world, view)
    }
}

/// A picture to draw over, in place of the background.
#[derive(Clone, Copy, Debug)]
pub struct Backdrop {
    pub desc: TextureDesc,
    /// Whether it holds sRGB-encoded values, and not light.
    pub is_encoded: bool,
    pub is_straight: bool,
    pub is_opaque: bool,
    /// Whether it is cut from a larger scene. A file with any transparency is not.
    pub is_cropped: bool,
    pub is_the_target: bool,
    /// For a file that only goes through the stacks: where it lies. Otherwise it fills the view.
    pub file: Option<Area>,
}

#[derive(Clone, Copy, Debug)]
pub struct DepthBuffer {
    pub desc: TextureDesc,
    /// The distance over which things fade into it.
    pub softness: f32,
}

/// How much of a frame is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub orders: (Bound<f32>, Bound<f32>),
    /// Whether it has the two stacks and the display transform.
    pub has_regions: bool,
}

impl Part {
    pub const WHOLE: Self = Self {
        orders: (Bound::Unbounded, Bound::Unbounded),
        has_regions: true,
    };
}

/// Where a finished picture is copied to.
#[derive(Clone, Copy, Debug)]
pub struct Placing {
    /// The host's target.
    pub whole: TextureDesc,
    pub viewport: Area,
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// What the finished picture is stored in.
    pub target: TextureDesc,
    /// Set if that cannot be the host's own target, which has several samples or other viewports.
    pub placing: Option<Placing>,
    pub output: Output,
    pub part: Part,
    pub supersample: u32,
    pub backdrop: Option<Backdrop>,
    pub depth: Option<DepthBuffer>,
    pub options: DrawOptions,
    /// Whether the frame also counts its living particles.
    pub inspects: Option<Detail>,
    /// What the caller has yet to take for the target and for reading it back.
    pub readback_bytes: u64,
}

/// The pixels that a view is drawn with.
#[derive(Clone, Copy, Debug)]
pub struct Resolution {
    pub size: UVec2,
    /// Pixels for each logical pixel.
    pub density: f32,
}

impl Resolution {
    pub fn logical_size(self) -> Vec2 {
        self.size.as_vec2() / self.density
    }
}

impl Request {
    /// The scene's light at this size, with nothing of a host's.
    pub fn plain(size: UVec2) -> Self {
        Self {
            target: TextureDesc::new(size.extend(1), COLOR_FORMAT),
            placing: None,
            output: Output::Light,
            part: Part::WHOLE,
            supersample: 1,
            backdrop: None,
            depth: None,
            options: DrawOptions {
                executor: Executor::Raster,
                optimizations: Optimizations::ALL,
                is_software: false,
            },
            inspects: None,
            readback_bytes: 0,
        }
    }

    pub fn size(&self) -> UVec2 {
        self.target.size.truncate()
    }

    pub fn placing_or_whole(&self) -> Placing {
        self.placing.unwrap_or(Placing {
            whole: self.target,
            viewport: Area {
                origin: IVec2::ZERO,
                size: self.size(),
            },
        })
    }

    /// Where one of the host's textures lies in a view of this size. It covers the host's whole target,
    /// unless it has the viewport's size.
    pub fn place_of(&self, texture: TextureDesc, view: Area) -> Area {
        let Some(Placing { whole, viewport }) =
            self.placing.filter(|_| texture.size != self.target.size)
        else {
            return view;
        };
        let scale = view.size.as_vec2() / viewport.size.as_vec2();
        Area {
            origin: (-viewport.origin.as_vec2() * scale).round().as_ivec2(),
            size: (whole.size.truncate().as_vec2() * scale).round().as_uvec2(),
        }
    }

    /// Whether a frame that shows nothing is the backdrop, texel for texel.
    pub fn can_copy_backdrop(&self) -> bool {
        let sizes = [self.target.size, self.placing_or_whole().whole.size];
        let is_plain =
            |own: Backdrop| !own.is_encoded && own.file.is_none() && sizes.contains(&own.desc.size);
        self.output == Output::Hdr && self.backdrop.is_some_and(is_plain)
    }

    /// Where the file lies, if the scene is only applied to one and draws no nodes.
    pub fn file(&self) -> Option<Area> {
        self.backdrop?.file
    }

    pub fn has_display_transform(&self) -> bool {
        self.part.has_regions && !matches!(self.output, Output::Light | Output::Hdr)
    }

    /// Whether it has the UI, and whatever else escapes the `Scene` stack.
    pub fn has_overlay(&self) -> bool {
        self.output != Output::Light && self.file().is_none()
    }

    pub fn resolution(&self, scene: &Scene) -> Resolution {
        let size = self.size();
        let density = (size.as_vec2() / scene.size()).min_element();
        if self.file().is_some() {
            return Resolution { size, density: 1.0 };
        }
        if !scene.settings.pixel_art {
            return Resolution {
                size: size * self.supersample,
                density: density * self.supersample as f32,
            };
        }
        if density <= 1.0 {
            return Resolution { size, density };
        }
        let unscaled = (size.as_vec2() / density).round().as_uvec2();
        Resolution {
            size: unscaled.max(UVec2::ONE),
            density: 1.0,
        }
    }

    /// How the finished picture is read for the target, if their sizes differ.
    pub fn resampling(&self, scene: &Scene) -> Option<Input> {
        let is_resized = self.resolution(scene).size != self.size();
        is_resized.then(|| self.resampling_filter(scene))
    }

    pub fn resampling_filter(&self, scene: &Scene) -> Input {
        if scene.settings.pixel_art {
            Input::Nearest
        } else {
            Input::Mean(self.supersample)
        }
    }

    pub fn post_options(&self, scene: &Scene) -> PostOptions {
        PostOptions {
            executor: self.options.executor,
            fuses: self.options.optimizations.fusion,
            is_linear: scene.is_linear(),
            is_opaque: match self.backdrop {
                Some(backdrop) => backdrop.is_opaque,
                None => scene.is_opaque(),
            },
            is_layer: false,
        }
    }
}

/// What an inspection should hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Counts,
    Particles,
}
