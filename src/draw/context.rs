//! What all the drawing of one instant shares.

use glam::Vec3;

use super::{
    atlas::LayerAtlas,
    budget::PassBudget,
    depth::{DepthRange, Occluders, PlacedTexture, Resolver},
};
use crate::{
    frame::Frame,
    graph::{Graph, TextureCache, TextureId},
    particles::{Stream, Tables},
    post::PostContext,
    scene::Executor,
    value::List,
    world::{Area, View, World},
};

/// The short cuts that a frame may take. None of them may change its picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Optimizations {
    /// Effects share passes.
    pub fusion: bool,
    /// Tiles, splats, and dots in place of tiny shapes.
    pub accelerators: bool,
    /// Things are culled, and layers cropped, by where they can reach.
    pub bounds: bool,
    /// Layers, text and particle states are kept from frame to frame.
    pub caches: bool,
}

impl Optimizations {
    pub const ALL: Self = Self {
        fusion: true,
        accelerators: true,
        bounds: true,
        caches: true,
    };

    /// The oracle, which the others are tested against.
    pub const NONE: Self = Self {
        fusion: false,
        accelerators: false,
        bounds: false,
        caches: false,
    };
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct DrawOptions {
    pub executor: Executor,
    pub optimizations: Optimizations,
    /// Whether the adapter runs on the CPU.
    pub is_software: bool,
}

/// A host's depth buffer, which hides what lies behind it.
#[derive(Clone, Copy)]
pub struct HostDepth {
    pub texture: TextureId,
    /// The pixels of the view that it is stretched over.
    pub place: Area,
    /// Whether each of its channels holds one.
    pub has_four_samples: bool,
    /// The distance over which things fade into it.
    pub softness: f32,
}

pub struct DrawContext<'a> {
    pub graph: &'a mut Graph,
    pub tables: &'a mut Tables,
    pub cache: &'a mut TextureCache,
    pub atlas: &'a mut LayerAtlas,
    pub budget: &'a mut PassBudget,
    pub world: &'a World<'a>,
    pub view: &'a View,
    pub streams: &'a [Stream<'a>],
    pub frame: &'a Frame<'a>,
    pub depth: Option<HostDepth>,
    pub occluders: Occluders,
    /// The view's pixels along a side of each pixel of what is being drawn.
    pub pixel_size: u32,
    /// For the world and for the UI, once something has needed them.
    pub lights: [Option<WrittenLights>; 2],
    /// Whether this is one of the small pictures that auto-exposure meters.
    pub is_metered: bool,
    pub options: DrawOptions,
    pub post: PostContext,
}

/// Lights that are in the table of `vec4`s.
#[derive(Clone, Copy, Default)]
pub struct WrittenLights {
    pub ambient: Vec3,
    pub others: List,
}

impl DrawContext<'_> {
    pub fn is_pixel_art(&self) -> bool {
        self.world.scene.settings.pixel_art
    }

    pub fn depth_range(&self, is_ui: bool) -> DepthRange {
        let middle = self.frame.solid_depth.filter(|_| !is_ui);
        DepthRange::new(&self.view.solid_lens(is_ui), middle.unwrap_or(0.0))
    }

    pub fn resolver(&self) -> Resolver {
        Resolver {
            executor: self.options.executor,
            is_pixel_art: self.is_pixel_art(),
        }
    }

    /// Adds the pass that resolves the depth of what is opaque, if that has yet to be done.
    pub fn prepare_occluders(&mut self) {
        if let Occluders::Drawn(depth) = self.occluders {
            let range = self.depth_range(false);
            let texture = self.resolver().distances(self.graph, depth.texture, range);
            self.occluders = Occluders::Resolved(PlacedTexture { texture, ..depth });
        }
    }
}
