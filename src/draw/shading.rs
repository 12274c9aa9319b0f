//! What a quad's colour at a pixel depends on, whichever way it is drawn.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};

use super::context::{DrawContext, HostDepth};
use crate::{
    assets::Picture,
    effect::wgsl,
    graph::Bindings,
    linker::Linker,
    value::{Quad, QuadKind, wgsl_constants, wgsl_struct},
    world::Area,
};

/// What may hide something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Occlusion {
    pub by_host: bool,
    /// By what is `Opaque` in the scene.
    pub by_scene: bool,
}

/// What `shaders/draw/shade.wgsl` is specialised with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shading {
    pub kind: QuadKind,
    /// Whether the pieces of particles' trails come between the quads of that kind.
    pub has_trails: bool,
    /// Whether its picture is known to be no sheet, so that the sampler can blend mip levels itself.
    pub is_one_cell: bool,
    pub occlusion: Occlusion,
    pub is_pixel_art: bool,
}

impl Shading {
    /// Offers all that `draw/shade` imports.
    pub fn provide(&self, linker: &mut Linker) {
        let constants = wgsl_constants![
            KIND = self.kind as u32,
            HAS_TRAILS = self.has_trails,
            IS_ONE_CELL = self.is_one_cell,
            HAS_HOST_DEPTH = self.occlusion.by_host,
            HAS_OCCLUDERS = self.occlusion.by_scene,
            IS_PIXEL_ART = self.is_pixel_art,
        ];
        linker.provide("pipeline/shading", constants);
        linker.provide("shared/quad", Quad::shared_wgsl());
        linker.provide_struct(&CanvasValues::LAYOUT);
        wgsl::provide_library(linker, true);
    }

    /// For quads of any kind that are added to a draw list now.
    #[inline]
    pub fn new(context: &mut DrawContext) -> Self {
        context.prepare_occluders();
        Self::unresolved(context)
    }

    /// The same, but what is opaque hides it only if that takes no more passes.
    pub fn unresolved(context: &DrawContext) -> Self {
        let occlusion = Occlusion {
            by_host: context.depth.is_some(),
            by_scene: context.occluders.resolved().is_some(),
        };
        Self {
            occlusion,
            is_pixel_art: context.is_pixel_art(),
            ..Self::default()
        }
    }

    /// The same for quads of this kind that show this picture.
    pub fn showing(self, kind: QuadKind, picture: Option<&Arc<Picture>>) -> Self {
        let has_levels = matches!(kind, QuadKind::Mipped | QuadKind::Squeezed);
        Self {
            kind,
            is_one_cell: has_levels && picture.is_some_and(|own| own.cells == UVec2::ONE),
            ..self
        }
    }

    /// The same for quads that each say their own kind.
    pub fn of_any_kind(self) -> Self {
        Self {
            kind: QuadKind::Any,
            has_trails: false,
            is_one_cell: false,
            ..self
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
        /// The distance over which things fade into that.
        host_softness: f32,
        /// The view's pixels along a side of each of its own.
        pixel_size: f32,
        /// The part of the view that has anything opaque.
        occluders_origin: Vec2,
        occluders_size: Vec2,
        /// Distances within x times their size, plus y, count as equal.
        depth_tolerance: Vec2,
        /// The texel of a host's depth at the view's corner.
        depth_corner: Vec2,
        /// 1 for each channel of that texture which holds a sample.
        depth_channels: Vec4,
    }
}

/// What shading takes for anything on a canvas that lies at `area`.
pub fn canvas_bindings(context: &mut DrawContext, area: Area) -> Bindings {
    let depth_tolerance = context.depth_range(false).tolerance();
    let graph = &mut *context.graph;
    let pixel_size = context.pixel_size as f32;
    let depth = context.depth.unwrap_or_else(|| HostDepth {
        texture: graph.white(),
        place: context.view.area(),
        has_four_samples: false,
        softness: 1.0,
    });
    let texels_per_pixel = graph.size(depth.texture).as_vec2() / depth.place.size.as_vec2();
    let (occluders, occluders_area) = match context.occluders.resolved() {
        Some(own) => (own.texture, own.area),
        None => (graph.white(), area),
    };
    let values = graph.uniform(&CanvasValues {
        origin: area.origin.as_vec2(),
        size: area.size.as_vec2(),
        distance_from_depth: context.view.distance_from_depth,
        depth_texels_per_pixel: texels_per_pixel * pixel_size,
        host_softness: depth.softness,
        pixel_size,
        occluders_origin: occluders_area.origin.as_vec2(),
        occluders_size: occluders_area.size.as_vec2(),
        depth_tolerance,
        depth_corner: -depth.place.origin.as_vec2() * texels_per_pixel,
        depth_channels: if depth.has_four_samples {
            Vec4::ONE
        } else {
            Vec4::X
        },
    });
    Bindings::new()
        .read("canvas", values)
        .read("host_depth", depth.texture)
        .read("occluders", occluders)
}
