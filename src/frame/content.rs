//! What one node draws by itself, without its children and its effects.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::{
    items::{Content, Item},
    ribbons, shapes,
};
use crate::{
    assets::{Outlines, Picture},
    particles::{Stream, Tables},
    scene::{NodeKind, Text},
    value::{Blend, Clock, Quad, QuadKind, quad_bits},
    world::{Bounds, OnCanvas, View, World},
};

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub order: f32,
    pub opacity: f32,
    /// A layer's only content leaves its blend to the layer.
    pub is_alone_in_layer: bool,
}

pub(super) struct ContentBuilder<'a, 'w> {
    pub world: &'w World<'a>,
    pub view: &'w View,
    pub streams: &'w [Stream<'a>],
    pub tables: &'w mut Tables,
    pub quads: Vec<Quad>,
}

impl<'a> ContentBuilder<'a, '_> {
    /// `None` if the instance shows nothing.
    pub fn item(
        &mut self,
        index: usize,
        placement: Option<OnCanvas>,
        style: Style,
    ) -> Option<Item<'a>> {
        let world = self.world;
        let instance = &world.instances[index];
        let lens = self.view.lens(instance);
        let first = self.quads.len();
        let mut item = match &instance.node.kind {
            // Particles outlive their emitter.
            NodeKind::Emitter(emitter, _) => self.particles(index, emitter.blend, style),
            _ if !instance.is_present(world.now) => None,
            NodeKind::Text(text, outlines) => {
                text_item(text, outlines, instance.clock, placement?, style)
            }
            NodeKind::Line(line) => {
                ribbons::line(instance, line, lens, &mut self.quads);
                self.quads_from(first, QuadKind::Ribbon, line.blend, None, style)
            }
            NodeKind::Trail(trail) => {
                ribbons::trail(world, index, trail, lens, &mut self.quads);
                self.quads_from(first, QuadKind::Ribbon, trail.blend, None, style)
            }
            _ => {
                let shape = shapes::shape(instance, placement?)?;
                self.quads.push(shape.quad);
                self.quads_from(first, shape.kind, shape.blend, shape.picture, style)
            }
        }?;
        item.depth = match &self.quads[first..] {
            // A ribbon may lie far from its node.
            pieces @ [_, ..] if lens.is_perspective => middle_depth(pieces),
            _ => lens.sorting_depth(&instance.pose),
        };
        Some(item)
    }

    fn particles(&mut self, index: usize, blend: Blend, style: Style) -> Option<Item<'a>> {
        let start = self
            .streams
            .partition_point(|stream| stream.instance < index);
        let end = self
            .streams
            .partition_point(|stream| stream.instance <= index);
        let streams = &self.streams[start..end];
        for stream in streams {
            self.tables.jobs[stream.job as usize].opacity = style.opacity;
        }
        let bounds = streams
            .iter()
            .map(|stream| stream.bounds)
            .reduce(Bounds::union)?;
        Some(Item {
            order: style.order,
            depth: 0.0,
            bounds,
            blend,
            content: Content::Particles(start..end),
        })
    }

    /// The item of the quads that have just been added.
    fn quads_from(
        &mut self,
        first: usize,
        kind: QuadKind,
        blend: Blend,
        picture: Option<&'a Arc<Picture>>,
        style: Style,
    ) -> Option<Item<'a>> {
        let own_blend = if style.is_alone_in_layer {
            Blend::Normal
        } else {
            blend
        };
        let mut bounds = Bounds::EMPTY;
        for quad in &mut self.quads[first..] {
            quad.color.w *= style.opacity;
            quad.bits |= quad_bits(QuadKind::Any, own_blend, false);
            bounds = bounds.union(Bounds::around(quad.center, quad.extent()));
        }
        let range = first..self.quads.len();
        (!bounds.is_empty()).then_some(Item {
            order: style.order,
            depth: 0.0,
            bounds,
            blend,
            content: Content::Quads {
                range,
                kind,
                picture,
            },
        })
    }
}

fn text_item<'a>(
    text: &Text,
    outlines: &'a Outlines,
    clock: Clock,
    placement: OnCanvas,
    style: Style,
) -> Option<Item<'a>> {
    if outlines.is_empty() {
        return None;
    }
    let place = placement.transform * Affine2::from_scale(Vec2::splat(text.size.at(clock)));
    let half = (outlines.extent.max - outlines.extent.min) / 2.0;
    let center = place.transform_point2(outlines.extent.min + half);
    let extent = place.x_axis.abs() * half.x + place.y_axis.abs() * half.y;
    let mut color = text.color.at(clock);
    color.w *= style.opacity;
    Some(Item {
        order: style.order,
        depth: 0.0,
        bounds: Bounds::around(center, extent),
        blend: text.blend,
        content: Content::Text {
            outlines,
            place,
            color,
            depth: placement.depth,
        },
    })
}

/// Halfway between the nearest and the farthest.
fn middle_depth(quads: &[Quad]) -> f32 {
    let depths = || quads.iter().map(|quad| quad.depth);
    let nearest = depths().fold(f32::INFINITY, f32::min);
    let farthest = depths().fold(f32::NEG_INFINITY, f32::max);
    nearest.midpoint(farthest)
}
