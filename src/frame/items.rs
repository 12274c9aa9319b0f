//! What a frame draws, in order.

use std::{ops::Range, sync::Arc};

use glam::{Affine2, UVec2, Vec3, Vec4};

use super::{Chain, looks::SurfaceLook};
use crate::{
    assets::{Outlines, Picture},
    post::ShaderPicture,
    value::{Blend, GeometryForm, Primitive, Quad, QuadKind},
    world::Bounds,
};

pub struct Item<'a> {
    pub(super) rank: Rank,
    /// The pixels that it may touch.
    pub bounds: Bounds,
    pub blend: Blend,
    pub content: Content<'a>,
}

impl Item<'_> {
    pub fn order(&self) -> f32 {
        self.rank.order
    }
}

/// Where an item comes among others. Outside perspective, only `order` differs.
#[derive(Clone, Copy, Default)]
pub(super) struct Rank {
    /// Lower is drawn first.
    pub order: f32,
    pub phase: DrawPhase,
    /// Its distance from the camera.
    pub depth: f32,
}

/// What is opaque comes first, so that what is see-through shows in front of it wherever it is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DrawPhase {
    /// These are together, since they share a pass.
    OpaqueMeshes,
    Opaque,
    #[default]
    SeeThrough,
}

pub enum Content<'a> {
    Quads {
        range: Range<usize>,
        kind: QuadKind,
        picture: Option<&'a Arc<Picture>>,
    },
    Text {
        outlines: &'a Outlines,
        place: Affine2,
        color: Vec4,
        depth: f32,
    },
    /// One emitter's streams, as quads.
    Particles {
        streams: Range<usize>,
        with_trails: bool,
    },
    Surface(Box<SurfaceItem<'a>>),
    /// Drawn with pixels this many times as large, which their bounds are in, and enlarged.
    Reduced {
        items: Vec<Item<'a>>,
        pixel_size: u32,
    },
    Layer(Box<NodeLayer<'a>>),
}

/// Geometry in the world, with what colours it.
pub struct SurfaceItem<'a> {
    pub look: SurfaceLook<'a>,
    /// Among the frame's primitives, or its streams if the look is emitted.
    pub range: Range<usize>,
    /// What it has in the table of `vec4`s.
    pub table_entries: Range<u32>,
    pub material: Option<(Vec<Vec4>, Vec<ShaderPicture<'a>>)>,
    pub text: Option<CardText<'a>>,
    pub is_ui: bool,
}

/// A text that is to be painted as a card's picture.
pub struct CardText<'a> {
    pub outlines: &'a Outlines,
    /// To that picture's texels.
    pub place: Affine2,
    pub size: UVec2,
    pub color: Vec3,
}

impl Item<'_> {
    pub fn surface(&self) -> Option<&SurfaceItem<'_>> {
        match &self.content {
            Content::Surface(surfaced) => Some(surfaced),
            _ => None,
        }
    }

    pub fn is_mesh(&self) -> bool {
        self.surface()
            .is_some_and(|own| own.look.form == GeometryForm::Mesh)
    }
}

/// A node and its children, drawn apart so that effects can run on them.
pub struct NodeLayer<'a> {
    pub items: Vec<Item<'a>>,
    /// The pixels that its items may touch.
    pub content: Bounds,
    pub chain: Chain<'a>,
    pub opacity: f32,
}

/// An instance that is drawn only for the effects that read it.
pub struct ReadNode<'a> {
    pub instance: usize,
    pub items: Vec<Item<'a>>,
}

#[derive(Default)]
pub struct Frame<'a> {
    /// Drawn before the `Scene` stack.
    pub world: Vec<Item<'a>>,
    /// Drawn after the display transform.
    pub overlay: Vec<Item<'a>>,
    /// In the order of their instances.
    pub read_nodes: Vec<ReadNode<'a>>,
    pub quads: Vec<Quad>,
    pub primitives: Vec<Primitive>,
    /// The distance of the first thing in the world that has a depth buffer. Without perspective,
    /// such buffers are precise around there.
    pub solid_depth: Option<f32>,
}
