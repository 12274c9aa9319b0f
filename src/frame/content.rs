//! What one node draws by itself, without its children and its effects.

use std::ops::Range;

use glam::{Affine2, Vec2};

use super::{
    items::{Content, DrawPhase, Frame, Item, Rank},
    shapes,
};
use crate::{
    assets::Outlines,
    particles::{Stream, Tables},
    scene::{NodeKind, Text},
    value::{Blend, GeometryForm, QuadKind, quad_bits},
    world::{Bounds, Instance, OnCanvas, View, World},
};

/// What the items of all nodes are made from, and added to.
pub(super) struct Workspace<'a, 'w> {
    pub world: &'w World<'a>,
    pub view: &'w View,
    pub streams: &'w [Stream<'a>],
    pub tables: &'w mut Tables,
    pub frame: Frame<'a>,
    /// Those before it belong to instances that have had their turn.
    pub next_stream: usize,
}

impl Workspace<'_, '_> {
    /// An instance's streams. The instances must ask in their order.
    pub fn take_streams(&mut self, instance: usize) -> Range<usize> {
        let first_from = |start: usize, instance: usize| {
            let rest = self.streams[start..].iter();
            start + rest.take_while(|stream| stream.instance < instance).count()
        };
        let start = first_from(self.next_stream, instance);
        self.next_stream = first_from(start, instance + 1);
        start..self.next_stream
    }
}

/// One instance, as it is to be drawn.
#[derive(Clone, Copy)]
pub(super) struct Drawn<'a, 'w> {
    pub index: usize,
    pub instance: &'w Instance<'a>,
    /// `None` behind the camera, and for a node that has no size.
    pub on_canvas: Option<OnCanvas>,
    pub order: f32,
    pub opacity: f32,
    /// Its own, unless it leaves that to its layer.
    pub blend: Blend,
}

impl Drawn<'_, '_> {
    /// By its node's position.
    #[inline]
    pub fn rank(&self, view: &View, form: Option<GeometryForm>) -> Rank {
        let lens = view.lens(self.instance);
        let phase = match form {
            _ if self.blend != Blend::Opaque || !lens.is_perspective => DrawPhase::SeeThrough,
            Some(GeometryForm::Mesh) => DrawPhase::OpaqueMeshes,
            _ => DrawPhase::Opaque,
        };
        Rank {
            order: self.order,
            phase,
            depth: lens.sorting_depth(&self.instance.pose),
        }
    }
}

/// For a node that is drawn as plain quads.
pub(super) fn plain_item<'a>(
    workspace: &mut Workspace<'a, '_>,
    drawn: Drawn<'a, '_>,
) -> Option<Item<'a>> {
    let (bounds, content) = match &drawn.instance.node.kind {
        NodeKind::Text(text, outlines) => text_content(text, outlines, drawn)?,
        _ => shape_content(&mut workspace.frame, drawn)?,
    };
    Some(Item {
        rank: drawn.rank(workspace.view, None),
        bounds,
        blend: drawn.blend,
        content,
    })
}

fn shape_content<'a>(frame: &mut Frame, drawn: Drawn<'a, '_>) -> Option<(Bounds, Content<'a>)> {
    let shape = shapes::shape(drawn.instance, drawn.on_canvas?)?;
    let mut quad = shape.quad;
    quad.color.w *= drawn.opacity;
    quad.bits |= quad_bits(QuadKind::Any, drawn.blend, false);
    let content = Content::Quads {
        range: frame.quads.len()..frame.quads.len() + 1,
        kind: shape.kind,
        picture: drawn.instance.node.picture(),
    };
    frame.quads.push(quad);
    let bounds = Bounds::around(quad.center, quad.extent());
    (!bounds.is_empty()).then_some((bounds, content))
}

fn text_content<'a>(
    text: &Text,
    outlines: &'a Outlines,
    drawn: Drawn,
) -> Option<(Bounds, Content<'a>)> {
    if outlines.is_empty() {
        return None;
    }
    let clock = drawn.instance.clock;
    let placement = drawn.on_canvas?;
    let place = placement.transform * Affine2::from_scale(Vec2::splat(text.size.at(clock)));
    let half = (outlines.extent.max - outlines.extent.min) / 2.0;
    let center = place.transform_point2(outlines.extent.min + half);
    let extent = place.x_axis.abs() * half.x + place.y_axis.abs() * half.y;
    let mut color = text.color.at(clock);
    color.w *= drawn.opacity;
    let content = Content::Text {
        outlines,
        place,
        color,
        depth: placement.depth,
    };
    Some((Bounds::around(center, extent), content))
}
