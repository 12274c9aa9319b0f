//! Draws a batch with the rasteriser, an instance for each primitive. It can draw anything.

use glam::{Vec2, Vec4};

use super::{
    batch::{Batch, BatchEntry, BatchLimits},
    batch_buffers::BatchBuffers,
    canvas::CLEAR,
    context::DrawContext,
    shading::{Shading, canvas_bindings},
    target::{AT_LEAST, TargetKind},
};
use crate::{
    graph::{Bindings, COLOR_FORMAT, DrawCall, Pipeline, RenderState, Scissor, ShaderCode},
    linker::Linker,
    post::fullscreen,
    value::{Blend, Quad},
    world::{Area, Bounds},
};

pub const LIMITS: BatchLimits = BatchLimits {
    count: 1 << 20,
    pictures: None,
};

/// The fields of a [`Quad`].
const QUAD_LAYOUT: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Quad>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x2,
        1 => Float32,
        2 => Uint32,
        3 => Float32x4,
        4 => Float32x4,
        5 => Float32x4,
        6 => Float32x4,
    ],
})];

#[derive(Debug, Hash)]
struct RasterShader(Shading);

impl ShaderCode for RasterShader {
    fn link(&self, linker: &mut Linker) {
        self.0.provide(linker);
        linker.import("draw/raster");
    }

    fn may_branch_on_uniforms(&self) -> bool {
        false
    }
}

/// One for each of the target's blend states.
pub fn quad_pipelines(shading: Shading, blend: Blend, target: TargetKind) -> Vec<Pipeline> {
    let pipeline = |&blend: &wgpu::BlendState| {
        let state = RenderState {
            vertex_buffers: QUAD_LAYOUT,
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            ..target.render_state(blend)
        };
        Pipeline::render(RasterShader(shading), state)
    };
    target.blend_states(blend).iter().map(pipeline).collect()
}

/// It raises to 0 what subtracting has left below that.
pub fn floor_pipeline() -> Pipeline {
    let target = wgpu::ColorTargetState {
        blend: Some(AT_LEAST),
        ..COLOR_FORMAT.into()
    };
    fullscreen::render_pipeline(CLEAR, target)
}

/// The draws of a batch on a target that lies at `area`.
pub fn draw_calls(
    context: &mut DrawContext,
    area: Area,
    target: TargetKind,
    batch: &Batch,
    buffers: BatchBuffers,
) -> Vec<DrawCall> {
    let for_canvas = canvas_bindings(context, area);
    let can_share_a_draw = |a: &BatchEntry, b: &BatchEntry| {
        let (a, b) = (a.item, b.item);
        a.shading == b.shading
            && target.blend_states(a.blend) == target.blend_states(b.blend)
            && a.picture == b.picture
            && a.surface == b.surface
    };
    let mut draws = Vec::new();
    for alike in batch.entries.chunk_by(can_share_a_draw) {
        let item = alike[0].item;
        let calls = match &item.surface {
            Some(surface) => surface.draw_calls(context, &for_canvas, target, buffers),
            None => {
                let picture = item.picture.unwrap_or_else(|| context.graph.white());
                let call = |pipeline: Pipeline| DrawCall {
                    vertex_buffers: vec![buffers.quads],
                    vertices: 0..4,
                    ..fullscreen::draw_call(pipeline, for_canvas.clone().read("picture_0", picture))
                };
                let pipelines = quad_pipelines(item.shading, item.blend, target);
                pipelines.into_iter().map(call).collect()
            }
        };
        let count: u32 = alike.iter().map(|entry| entry.range.len() as u32).sum();
        let first = alike[0].place;
        // Each primitive must have had all its draws before the next has any.
        let at_once = if calls.len() > 1 { 1 } else { count };
        for start in (first..first + count).step_by(at_once as usize) {
            draws.extend(calls.iter().map(|call| DrawCall {
                instances: start..start + at_once,
                ..call.clone()
            }));
        }
        if item.blend == Blend::Subtract {
            let each_bounds = alike.iter().map(|entry| entry.item.bounds);
            draws.extend(floor_call(
                context,
                area,
                each_bounds.fold(Bounds::EMPTY, Bounds::union),
            ));
        }
    }
    draws
}

fn floor_call(context: &mut DrawContext, canvas: Area, bounds: Bounds) -> Option<DrawCall> {
    let touched = bounds
        .grown(Vec2::splat(2.0))
        .intersection(canvas.bounds())
        .area()?;
    let bindings = Bindings::new().read("color", context.graph.uniform(&Vec4::ZERO));
    Some(DrawCall {
        scissor: Some(Scissor {
            corner: (touched.origin - canvas.origin).as_uvec2(),
            size: touched.size,
        }),
        ..fullscreen::draw_call(floor_pipeline(), bindings)
    })
}
