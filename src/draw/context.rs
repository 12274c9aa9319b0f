//! What all the drawing of one instant shares.

use super::budget::PassBudget;
use crate::{
    graph::{Graph, TextureCache, TextureId},
    particles::{Stream, Tables},
    post::PostContext,
    scene::Executor,
    value::Quad,
    world::{View, World},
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
    /// The distance over which things fade into it.
    pub softness: f32,
}

pub struct DrawContext<'a> {
    pub graph: &'a mut Graph,
    pub tables: &'a mut Tables,
    pub cache: &'a mut TextureCache,
    pub budget: &'a mut PassBudget,
    pub world: &'a World<'a>,
    pub view: &'a View,
    pub streams: &'a [Stream<'a>],
    /// The quads that the frame's items refer to.
    pub quads: &'a [Quad],
    pub depth: Option<HostDepth>,
    pub options: DrawOptions,
    pub post: PostContext,
}
