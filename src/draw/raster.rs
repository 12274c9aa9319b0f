//! Draws a batch with the rasteriser, an instance for each quad. It can draw anything.

use std::ops::Range;

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::{
    batch::{Batch, BatchEntry, BatchLimits},
    canvas::Canvas,
    context::DrawContext,
    shading::{Shading, canvas_bindings},
};
use crate::{
    graph::{BufferId, COLOR_FORMAT, DrawCall, Pipeline, RenderPass, RenderState, ShaderCode},
    linker::Linker,
    value::{Blend, Quad},
};

pub const LIMITS: BatchLimits = BatchLimits {
    quads: 1 << 20,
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

const fn weighted(source: BlendFactor, destination: BlendFactor) -> BlendComponent {
    BlendComponent {
        src_factor: source,
        dst_factor: destination,
        operation: BlendOperation::Add,
    }
}

// All for premultiplied colour.
const OVER: BlendState = BlendState::PREMULTIPLIED_ALPHA_BLENDING;
const SCREEN: BlendState = BlendState {
    color: weighted(BlendFactor::One, BlendFactor::OneMinusSrc),
    ..OVER
};
/// Exact only over what is opaque.
const MULTIPLY: BlendState = BlendState {
    color: weighted(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
    ..OVER
};
/// Over what is partly clear, multiplying takes two draws of each quad. The first darkens what is
/// there, and the second shows the quad itself where nothing is.
const MULTIPLY_IN_TWO_DRAWS: [BlendState; 2] = [
    BlendState {
        alpha: weighted(BlendFactor::Zero, BlendFactor::One),
        ..MULTIPLY
    },
    BlendState {
        color: weighted(BlendFactor::OneMinusDstAlpha, BlendFactor::One),
        ..OVER
    },
];

fn blend_state(blend: Blend) -> BlendState {
    match blend {
        Blend::Multiply => MULTIPLY,
        Blend::Screen => SCREEN,
        // Added light is only colour without alpha, so it needs no state of its own.
        Blend::Normal | Blend::Additive | Blend::Premultiplied => OVER,
    }
}

#[derive(Debug, Hash)]
struct RasterShader(Shading);

impl ShaderCode for RasterShader {
    fn link(&self, linker: &mut Linker) {
        self.0.provide(linker);
        linker.import("draw/raster");
    }

    fn has_user_code(&self) -> bool {
        self.0.material.is_some()
    }

    fn may_branch_on_uniforms(&self) -> bool {
        self.has_user_code()
    }
}

pub fn pipeline(shading: &Shading, blend: Blend) -> Pipeline {
    pipeline_with(shading, blend_state(blend))
}

fn pipeline_with(shading: &Shading, blend: BlendState) -> Pipeline {
    let target = wgpu::ColorTargetState {
        blend: Some(blend),
        ..COLOR_FORMAT.into()
    };
    let state = RenderState {
        targets: vec![Some(target)],
        depth: None,
        vertex_buffers: QUAD_LAYOUT,
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
    };
    Pipeline::render(RasterShader(shading.clone()), state)
}

fn can_share_a_draw(a: &BatchEntry, b: &BatchEntry) -> bool {
    let (a, b) = (a.item, b.item);
    a.shading == b.shading
        && blend_state(a.blend) == blend_state(b.blend)
        && a.picture == b.picture
        && a.has_same_material(b)
}

pub fn draw(context: &mut DrawContext, canvas: &mut Canvas, batch: &Batch, quads: BufferId) {
    let for_canvas = canvas_bindings(context, canvas.area);
    let white = context.graph.white();
    let mut draws = Vec::new();
    for alike in batch.entries.chunk_by(can_share_a_draw) {
        let item = alike[0].item;
        let count: u32 = alike.iter().map(|entry| entry.quads.len() as u32).sum();
        let instances = alike[0].place..alike[0].place + count;
        let bindings = for_canvas.clone();
        let bindings = bindings.read("picture_0", item.picture.unwrap_or(white));
        let bindings = item.with_material(bindings);
        let call = |pipeline: &Pipeline, instances: Range<u32>| DrawCall {
            pipeline: pipeline.clone(),
            bindings: bindings.clone(),
            vertex_buffers: vec![quads],
            vertices: 0..4,
            instances,
        };
        if item.blend == Blend::Multiply && !canvas.is_opaque {
            let halves = MULTIPLY_IN_TWO_DRAWS.map(|blend| pipeline_with(&item.shading, blend));
            for quad in instances {
                draws.extend(halves.iter().map(|half| call(half, quad..quad + 1)));
            }
        } else {
            draws.push(call(&pipeline(&item.shading, item.blend), instances));
        }
    }
    let pass = RenderPass {
        colors: vec![canvas.attach(context.graph)],
        draws,
        ..RenderPass::default()
    };
    context.graph.render("draw", pass);
}
