//! fxrun's own depth buffers, and the passes that resolve what has several samples in a pixel.

use glam::{UVec3, Vec2, Vec4};
use wgpu::TextureFormat;

use crate::{
    graph::{Bindings, COLOR_FORMAT, Graph, PipelineList, ShaderFile, TextureDesc, TextureId},
    post::fullscreen,
    scene::Executor,
    value::wgsl_struct,
    world::{Area, Lens, NEAREST_W},
};

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// The only count above 1 that every device has.
pub const SAMPLES: u32 = 4;
/// A distance for each sample.
const DISTANCES_FORMAT: TextureFormat = TextureFormat::Rgba32Float;
/// Without perspective, a depth buffer reaches this many pixels' worth to either side of its middle.
const FLAT_REACH: f32 = 262_144.0;

const RESOLVE_COLOR: ShaderFile =
    ShaderFile::new("draw/resolve_color").sharing(&[Resolving::LAYOUT]);
const RESOLVE_DEPTH: ShaderFile =
    ShaderFile::new("draw/resolve_depth").sharing(&[Resolving::LAYOUT]);

wgsl_struct! {
    struct Resolving {
        distance_from_depth: Vec4,
        /// 0 reads the first sample four times, which leaves edges hard.
        sample_step: u32,
        padding: u32,
        more_padding: Vec2,
    }
}

/// How distances are stored. Nearer is greater and 0 is nothing, which keeps a float precise.
#[derive(Clone, Copy)]
pub enum DepthRange {
    Perspective,
    Flat { middle: f32, reach: f32 },
}

impl DepthRange {
    /// Without perspective, it is precise around the distance `middle`.
    pub fn new(lens: &Lens, middle: f32) -> Self {
        if lens.is_perspective {
            return Self::Perspective;
        }
        Self::Flat {
            middle,
            reach: FLAT_REACH / lens.scale,
        }
    }

    /// Clip space's z is x times the distance, plus y.
    pub fn depth_from_distance(self) -> Vec2 {
        match self {
            Self::Perspective => Vec2::new(0.0, NEAREST_W),
            Self::Flat { middle, reach } => Vec2::new(-0.5 / reach, 0.5 + 0.5 * middle / reach),
        }
    }

    /// A depth d is at the distance (x·d + y) / (z·d + w).
    fn distance_from_depth(self) -> Vec4 {
        match self {
            Self::Perspective => Vec4::new(0.0, NEAREST_W, 1.0, 0.0),
            Self::Flat { middle, reach } => Vec4::new(-2.0 * reach, middle + reach, 0.0, 1.0),
        }
    }

    /// Storing a distance changes it by less than x times its size, plus y.
    pub fn tolerance(self) -> Vec2 {
        match self {
            Self::Perspective => Vec2::new(2e-5, 0.0),
            Self::Flat { reach, .. } => Vec2::new(1e-6, 5e-7 * reach),
        }
    }
}

/// A texture, and where it lies in the view.
#[derive(Clone, Copy)]
pub struct PlacedTexture {
    pub texture: TextureId,
    pub area: Area,
}

/// What is known so far of the opaque things in an instant.
#[derive(Clone, Copy)]
pub enum Occluders {
    /// None has been drawn, so they hide nothing yet.
    NotYet,
    /// What is being drawn is apart from the scene, or nothing opaque is in view.
    Ignored,
    /// The depth buffer of them all.
    Drawn(PlacedTexture),
    /// The distances in that.
    Resolved(PlacedTexture),
}

impl Occluders {
    pub fn resolved(self) -> Option<PlacedTexture> {
        match self {
            Self::Resolved(distances) => Some(distances),
            _ => None,
        }
    }
}

/// Adds the passes that resolve multisampled textures.
#[derive(Clone, Copy)]
pub struct Resolver {
    pub executor: Executor,
    pub is_pixel_art: bool,
}

impl Resolver {
    pub fn color(self, graph: &mut Graph, samples: TextureId) -> TextureId {
        let bindings = self.bindings(graph, Vec4::ZERO).read("samples", samples);
        let size = graph.size(samples);
        fullscreen::filter(graph, self.executor, RESOLVE_COLOR, bindings, size)
    }

    pub fn distances(self, graph: &mut Graph, depth: TextureId, range: DepthRange) -> TextureId {
        let bindings = self
            .bindings(graph, range.distance_from_depth())
            .read("depth", depth);
        let target = graph.padded_texture(graph.size(depth), DISTANCES_FORMAT);
        fullscreen::run(
            graph,
            self.executor,
            RESOLVE_DEPTH.stem(),
            RESOLVE_DEPTH,
            bindings,
            target,
        );
        target
    }

    fn bindings(self, graph: &mut Graph, distance_from_depth: Vec4) -> Bindings {
        let values = graph.uniform(&Resolving {
            distance_from_depth,
            sample_step: u32::from(!self.is_pixel_art),
            ..Resolving::default()
        });
        Bindings::new().read("resolving", values)
    }

    pub fn list_color_pipeline(executor: Executor, list: &mut PipelineList) {
        let target = TextureDesc::new(UVec3::ONE, COLOR_FORMAT);
        list.insert(fullscreen::pipeline(RESOLVE_COLOR, target, executor));
    }

    pub fn list_distances_pipeline(executor: Executor, list: &mut PipelineList) {
        let target = TextureDesc::new(UVec3::ONE, DISTANCES_FORMAT);
        list.insert(fullscreen::pipeline(RESOLVE_DEPTH, target, executor));
    }
}
