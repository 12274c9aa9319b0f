//! A draw list: runs of primitives that share a look, in the order of drawing.

use std::{ops::Range, rc::Rc, sync::Arc};

use glam::{UVec2, Vec4};

use super::{context::DrawContext, shading::Shading, surface::SurfaceCall};
use crate::{
    assets::Picture,
    frame::{Item, SurfaceItem},
    graph::TextureId,
    particles::Emitted,
    value::{Blend, HARD_EDGES, Primitive, Quad, QuadKind, quad_bits},
    world::{Area, Bounds, IN_FRONT},
};

/// Added light looks the same in any order, so it may join an item that is this far back.
const MOST_ITEMS_PASSED: usize = 32;

/// Where an item's primitives come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    /// Among the list's own quads.
    Quads(Range<usize>),
    Primitives(Vec<Primitive>),
    /// One stream, oldest first.
    Particles(usize, Emitted),
    /// One emitter's streams, far to near.
    SortedParticles(Range<usize>, Emitted),
}

#[derive(Clone)]
pub struct DrawItem {
    pub geometry: Geometry,
    /// Its quads, or with a surface its other primitives.
    pub count: u32,
    /// A batch may end only after a multiple of this many.
    pub per_particle: u32,
    /// The pixels that it may touch.
    pub bounds: Bounds,
    pub blend: Blend,
    /// These two are for quads.
    pub shading: Shading,
    pub picture: Option<TextureId>,
    pub surface: Option<Rc<SurfaceCall>>,
}

impl DrawItem {
    /// Whether its material reads what a behaviour gives each particle.
    pub fn has_custom(&self) -> bool {
        self.surface
            .as_ref()
            .is_some_and(|call| call.shading.has_custom)
    }
}

/// How some quads that the CPU made are shaded.
#[derive(Clone, Copy)]
pub struct QuadLook<'a> {
    pub kind: QuadKind,
    pub blend: Blend,
    pub picture: Option<&'a Arc<Picture>>,
}

/// Lays a picture over an area.
#[derive(Clone, Copy)]
pub struct Paste {
    pub picture: TextureId,
    /// Where it begins in that texture, for a `Copy` at its own size.
    pub corner: UVec2,
    /// `Copy`, or `Mask` for a picture of coverage.
    pub kind: QuadKind,
    pub area: Area,
    /// The canvas's pixels along a side of each of the area's.
    pub pixel_size: u32,
    pub color: Vec4,
    pub blend: Blend,
    pub depth: f32,
}

impl Paste {
    /// For a picture of things that have been hidden already where they should be.
    pub fn new(picture: TextureId, area: Area, blend: Blend) -> Self {
        Self {
            picture,
            corner: UVec2::ZERO,
            kind: QuadKind::Copy,
            area,
            pixel_size: 1,
            color: Vec4::ONE,
            blend,
            depth: IN_FRONT,
        }
    }
}

#[derive(Default)]
pub struct DrawList {
    pub items: Vec<DrawItem>,
    pub quads: Vec<Quad>,
}

impl DrawList {
    /// Lengthens the last item if it looks the same, and else starts one.
    pub fn add_quads(&mut self, context: &mut DrawContext, quads: &[Quad], look: QuadLook) {
        let picture = look.picture.map(|picture| context.graph.picture(picture));
        let shading = Shading::new(context).showing(look.kind, look.picture);
        self.add_shaded_quads(quads, shading, look.blend, picture);
    }

    fn add_shaded_quads(
        &mut self,
        quads: &[Quad],
        shading: Shading,
        blend: Blend,
        picture: Option<TextureId>,
    ) {
        let each_bounds = quads
            .iter()
            .map(|quad| Bounds::around(quad.center, quad.extent()));
        let bounds = each_bounds.fold(Bounds::EMPTY, Bounds::union);
        let start = self.quads.len();
        self.quads.extend(quads);
        let end = self.quads.len();
        if let Some(last) = self.items.last_mut()
            && let Geometry::Quads(range) = &mut last.geometry
            && last.shading == shading
            && last.blend == blend
            && last.picture == picture
        {
            range.end = end;
            last.count += quads.len() as u32;
            last.bounds = last.bounds.union(bounds);
            return;
        }
        self.items.push(DrawItem {
            geometry: Geometry::Quads(start..end),
            count: quads.len() as u32,
            per_particle: 1,
            bounds,
            blend,
            shading,
            picture,
            surface: None,
        });
    }

    pub fn add_paste(&mut self, context: &mut DrawContext, paste: Paste) {
        let bounds = paste.area.bounds().scaled(paste.pixel_size as f32);
        let half = bounds.size() / 2.0;
        let kind = if paste.pixel_size > 1 {
            QuadKind::Picture
        } else {
            paste.kind
        };
        let quad = Quad {
            center: bounds.center(),
            depth: paste.depth,
            bits: quad_bits(kind, paste.blend, context.is_pixel_art()) | HARD_EDGES,
            axes: Vec4::new(half.x, 0.0, 0.0, -half.y),
            color: paste.color,
            a: Vec4::from((paste.corner.as_vec2(), paste.area.size.as_vec2())),
            b: Vec4::W,
        };
        // Nothing can hide what is in front, so it need not wait for the distances.
        let shading = if paste.depth == IN_FRONT {
            Shading::unresolved(context)
        } else {
            Shading::new(context)
        };
        let shading = shading.showing(kind, None);
        self.add_shaded_quads(&[quad], shading, paste.blend, Some(paste.picture));
    }

    /// Adds the streams of one emitter as quads.
    pub fn add_particles(
        &mut self,
        context: &mut DrawContext,
        item: &Item,
        streams: Range<usize>,
        with_trails: bool,
    ) {
        let first = &context.streams[streams.start];
        let picture = first.picture.map(|picture| context.graph.picture(picture));
        let shading = Shading {
            has_trails: with_trails,
            ..Shading::new(context).showing(first.kind, first.picture)
        };
        let lens = context.view.lens(&context.world.instances[first.instance]);
        let may_be_dots = context.options.optimizations.accelerators && !lens.is_perspective;
        let start = self.items.len();
        for index in streams.clone() {
            let stream = &context.streams[index];
            let (kind, emitted) = if may_be_dots && stream.diameter <= widest_dot(shading) {
                (QuadKind::Dot, Emitted::Dot)
            } else if with_trails {
                (stream.kind, Emitted::QuadAfterTrail)
            } else {
                (stream.kind, Emitted::Quad)
            };
            self.items.push(DrawItem {
                shading: Shading { kind, ..shading },
                picture,
                ..particle_item(context, item, index, emitted)
            });
        }
        self.sort_if_needed(context, start, streams);
    }

    pub fn add_surface(
        &mut self,
        context: &mut DrawContext,
        item: &Item,
        surfaced: &SurfaceItem,
        blend: Blend,
    ) {
        let Some(call) = SurfaceCall::new(context, surfaced, blend) else {
            return;
        };
        let range = surfaced.range.clone();
        let Some(emitted) = surfaced.look.emitted else {
            return self.add_primitives(&context.frame.primitives[range], item.bounds, call);
        };
        let call = Rc::new(call);
        let start = self.items.len();
        for index in range.clone() {
            self.items.push(DrawItem {
                blend,
                surface: Some(call.clone()),
                ..particle_item(context, item, index, emitted)
            });
        }
        // A ribbon is in the order of birth.
        if emitted != Emitted::RibbonPiece {
            self.sort_if_needed(context, start, range);
        }
    }

    fn add_primitives(&mut self, primitives: &[Primitive], bounds: Bounds, call: SurfaceCall) {
        let blend = call.shading.blend;
        for earlier in self.items.iter_mut().rev().take(MOST_ITEMS_PASSED) {
            if earlier.surface.as_deref() == Some(&call)
                && let Geometry::Primitives(all) = &mut earlier.geometry
            {
                all.extend(primitives);
                earlier.count = all.len() as u32;
                earlier.bounds = earlier.bounds.union(bounds);
                return;
            }
            if blend != Blend::Additive || earlier.blend != Blend::Additive {
                break;
            }
        }
        self.items.push(DrawItem {
            geometry: Geometry::Primitives(primitives.to_vec()),
            count: primitives.len() as u32,
            per_particle: 1,
            bounds,
            blend,
            shading: Shading::default(),
            picture: None,
            surface: Some(Rc::new(call)),
        });
    }

    /// Makes one item of those from `start` on, which are one emitter's streams.
    fn sort_if_needed(&mut self, context: &DrawContext, start: usize, streams: Range<usize>) {
        let instance = &context.world.instances[context.streams[streams.start].instance];
        let added = &self.items[start..];
        let count = added
            .iter()
            .map(|item| item.count)
            .fold(0, u32::saturating_add);
        let needs_sorting =
            context.view.lens(instance).is_perspective && added[0].blend.needs_sorting();
        if let Geometry::Particles(_, emitted) = added[0].geometry
            && needs_sorting
        {
            self.items.truncate(start + 1);
            let all = &mut self.items[start];
            all.geometry = Geometry::SortedParticles(streams, emitted);
            all.count = count;
        }
    }
}

/// With no look yet.
#[inline]
fn particle_item(context: &DrawContext, item: &Item, index: usize, emitted: Emitted) -> DrawItem {
    let stream = &context.streams[index];
    let per_particle = emitted.count(stream.emitter);
    DrawItem {
        geometry: Geometry::Particles(index, emitted),
        count: stream.count.saturating_mul(per_particle),
        per_particle,
        bounds: item.bounds,
        blend: item.blend,
        shading: Shading::default(),
        picture: None,
        surface: None,
    }
}

/// The diameter in pixels up to which such particles show no shape; below zero if they always do.
pub fn widest_dot(shading: Shading) -> f32 {
    match shading.kind {
        _ if shading.has_trails || shading.is_pixel_art => f32::NEG_INFINITY,
        QuadKind::Soft | QuadKind::Star => 3.0,
        QuadKind::Disc | QuadKind::Square | QuadKind::Ring => 1.0,
        _ => f32::NEG_INFINITY,
    }
}
