//! What a frame draws, in order.

use std::{ops::Range, sync::Arc};

use glam::{Affine2, Vec4};

use super::Chain;
use crate::{
    assets::{Outlines, Picture},
    value::{Blend, Quad, QuadKind},
    world::Bounds,
};

pub struct Item<'a> {
    /// Lower is drawn first.
    pub(super) order: f32,
    /// In perspective, its distance from the camera. Otherwise 0.
    pub(super) depth: f32,
    /// The pixels that it may touch.
    pub bounds: Bounds,
    pub blend: Blend,
    pub content: Content<'a>,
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
    /// One emitter's streams.
    Particles(Range<usize>),
    Layer(Box<NodeLayer<'a>>),
}

/// A node and its children, drawn apart so that effects can run on them.
pub struct NodeLayer<'a> {
    pub items: Vec<Item<'a>>,
    /// The pixels that its items may touch.
    pub content: Bounds,
    pub chain: Chain<'a>,
    pub opacity: f32,
}

pub struct Frame<'a> {
    /// Drawn before the `Scene` stack.
    pub world: Vec<Item<'a>>,
    /// Drawn after the display transform.
    pub overlay: Vec<Item<'a>>,
    pub quads: Vec<Quad>,
}

impl Frame<'_> {
    pub fn empty() -> Self {
        Self {
            world: Vec::new(),
            overlay: Vec::new(),
            quads: Vec::new(),
        }
    }
}
