//! What a quad's colour at a pixel depends on, whichever way it is drawn.

use std::sync::Arc;

use glam::{Vec2, Vec4};

use super::context::DrawContext;
use crate::{
    effect::{Shader, provide_material, wgsl},
    graph::Bindings,
    linker::Linker,
    particles::QuadStyle,
    value::{Quad, QuadKind, wgsl_constants, wgsl_struct},
    world::Area,
};

/// Keeps a softness of 0 from dividing by it.
const LEAST_SOFTNESS: f32 = 1e-6;

/// What `shaders/draw/shade.wgsl` is specialised with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shading {
    pub kind: QuadKind,
    /// Whether the pieces of particles' trails come between the quads of that kind.
    pub has_trails: bool,
    pub material: Option<Arc<Shader>>,
    /// Whether a host's depth buffer may hide them.
    pub is_occluded: bool,
}

impl Shading {
    /// Offers all that `draw/shade` imports.
    pub fn provide(&self, linker: &mut Linker) {
        let constants = wgsl_constants![
            KIND = self.kind as u32,
            HAS_TRAILS = self.has_trails,
            IS_OCCLUDED = self.is_occluded,
        ];
        linker.provide("pipeline/shading", constants);
        linker.provide("shared/quad", Quad::shared_wgsl());
        linker.provide_struct(&CanvasValues::LAYOUT);
        provide_material(linker, self.material.as_deref());
        wgsl::provide_library(linker, true);
    }

    /// How particles must become quads to be shaded so.
    pub fn quad_style(&self) -> QuadStyle {
        QuadStyle {
            as_dots: self.kind == QuadKind::Dot,
            has_material: self.material.is_some(),
        }
    }
}

wgsl_struct! {
    struct CanvasValues {
        /// Its corner in the view.
        origin: Vec2,
        size: Vec2,
        /// A host's depth d is at the distance (x·d + y) / (z·d + w).
        distance_from_depth: Vec4,
        depth_texels_per_pixel: Vec2,
        /// One over the distance in which things fade into the depth buffer.
        depth_sharpness: f32,
        padding: f32,
    }
}

/// What shading takes for any quad on a canvas that lies at `area`.
pub fn canvas_bindings(context: &mut DrawContext, area: Area) -> Bindings {
    let graph = &mut *context.graph;
    let (depth, softness) = match context.depth {
        Some(depth) => (depth.texture, depth.softness),
        None => (graph.white(), 1.0),
    };
    let values = graph.uniform(&CanvasValues {
        origin: area.origin.as_vec2(),
        size: area.size.as_vec2(),
        distance_from_depth: context.view.distance_from_depth,
        depth_texels_per_pixel: graph.size(depth).as_vec2() / context.view.size.as_vec2(),
        depth_sharpness: 1.0 / softness.max(LEAST_SOFTNESS),
        padding: 0.0,
    });
    Bindings::new()
        .read("canvas", values)
        .read("host_depth", depth)
}
