//! A draw list: runs of quads that share a look, in the order of drawing.

use std::{ops::Range, rc::Rc};

use super::{context::DrawContext, shading::Shading};
use crate::{
    graph::{Bindings, TextureId},
    limits,
    post::{material_values, picture_textures, shader_bindings},
    scene::Emitter,
    value::{Blend, Quad, QuadKind},
};

/// Where an item's quads come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    /// Among the list's own quads.
    Quads(Range<usize>),
    /// One stream, oldest first.
    Particles(usize),
    /// One emitter's streams, far to near.
    SortedParticles(Range<usize>),
}

#[derive(Clone)]
pub struct DrawItem {
    pub geometry: Geometry,
    pub quads: u32,
    /// A batch may end only after a multiple of this many quads.
    pub quads_per_particle: u32,
    pub shading: Shading,
    pub blend: Blend,
    pub picture: Option<TextureId>,
    /// The values and the textures of its material.
    pub material: Option<Rc<Bindings>>,
}

impl DrawItem {
    pub fn has_same_material(&self, other: &Self) -> bool {
        self.material.as_ref().map(Rc::as_ptr) == other.material.as_ref().map(Rc::as_ptr)
    }

    /// Adds what its material takes.
    pub fn with_material(&self, bindings: Bindings) -> Bindings {
        match &self.material {
            Some(material) => bindings.and(material),
            None => bindings,
        }
    }
}

/// How some quads that the CPU made are shaded.
#[derive(Clone, Copy)]
pub struct QuadLook {
    pub kind: QuadKind,
    pub blend: Blend,
    pub picture: Option<TextureId>,
}

#[derive(Default)]
pub struct DrawList {
    pub items: Vec<DrawItem>,
    pub quads: Vec<Quad>,
}

impl DrawList {
    /// Lengthens the last item if it looks the same, and else starts one.
    pub fn add_quads(&mut self, context: &DrawContext, quads: &[Quad], look: QuadLook) {
        let start = self.quads.len();
        self.quads.extend(quads);
        let end = self.quads.len();
        if let Some(last) = self.items.last_mut()
            && let Geometry::Quads(range) = &mut last.geometry
            && last.shading.kind == look.kind
            && last.blend == look.blend
            && last.picture == look.picture
        {
            range.end = end;
            last.quads += quads.len() as u32;
            return;
        }
        self.items.push(DrawItem {
            geometry: Geometry::Quads(start..end),
            quads: quads.len() as u32,
            quads_per_particle: 1,
            shading: Shading {
                kind: look.kind,
                is_occluded: context.depth.is_some(),
                ..Shading::default()
            },
            blend: look.blend,
            picture: look.picture,
            material: None,
        });
    }

    /// Adds the streams of one emitter.
    pub fn add_particles(&mut self, context: &mut DrawContext, streams: Range<usize>) {
        let first = &context.streams[streams.start];
        let emitter = first.emitter;
        let instance = &context.world.instances[first.instance];
        let graph = &mut *context.graph;
        let material = emitter.material.as_ref().map(|material| {
            let (values, pictures) = material_values(material, instance.clock, context.view);
            let textures = picture_textures(graph, &pictures);
            Rc::new(shader_bindings(graph, &values, &textures))
        });
        let picture = first.picture.map(|picture| graph.picture(picture));
        let is_perspective = context.view.lens(instance).is_perspective;
        let may_be_dots = context.options.optimizations.accelerators && !is_perspective;

        let item_for = |index: usize| {
            let stream = &context.streams[index];
            let is_dot = may_be_dots && stream.diameter <= widest_dot(emitter, stream.kind);
            let kind = if is_dot { QuadKind::Dot } else { stream.kind };
            DrawItem {
                geometry: Geometry::Particles(index),
                quads: stream.count.saturating_mul(stream.quads_each()),
                quads_per_particle: stream.quads_each(),
                shading: particle_shading(emitter, kind, context.depth.is_some()),
                blend: emitter.blend,
                picture,
                material: material.clone(),
            }
        };
        let start = self.items.len();
        self.items.extend(streams.clone().map(item_for));

        let added = &self.items[start..];
        let quads: u64 = added.iter().map(|item| u64::from(item.quads)).sum();
        if needs_sorting(emitter, is_perspective) && quads <= limits::SORTED_PARTICLES {
            self.items.truncate(start + 1);
            let all = &mut self.items[start];
            all.geometry = Geometry::SortedParticles(streams);
            all.quads = quads as u32;
            all.quads_per_particle = 1;
        }
    }
}

pub fn particle_shading(emitter: &Emitter, kind: QuadKind, is_occluded: bool) -> Shading {
    let material = emitter.material.as_ref();
    Shading {
        kind,
        has_trails: emitter.trail.is_some(),
        material: material.map(|material| material.shader.clone()),
        is_occluded,
    }
}

/// The diameter in pixels up to which its particles show no shape; below zero if they always do.
pub fn widest_dot(emitter: &Emitter, kind: QuadKind) -> f32 {
    if emitter.material.is_some() || emitter.trail.is_some() {
        return f32::NEG_INFINITY;
    }
    match kind {
        QuadKind::Soft | QuadKind::Star => 3.0,
        QuadKind::Disc | QuadKind::Square | QuadKind::Ring => 1.0,
        _ => f32::NEG_INFINITY,
    }
}

/// Added light looks the same in any order.
pub fn needs_sorting(emitter: &Emitter, is_perspective: bool) -> bool {
    is_perspective && emitter.blend != Blend::Additive
}
