//! What a render pass draws on, and how each blend is done there.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::depth::{DEPTH_FORMAT, SAMPLES};
use crate::{
    graph::{COLOR_FORMAT, RenderState},
    value::Blend,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TargetKind {
    /// A picture that is opaque all over.
    OpaqueCanvas,
    /// Any other, or the shifts of what refracts.
    Canvas,
    /// A picture with several samples in a pixel.
    Samples,
    SamplesAndDepth,
    DepthOnly,
}

const fn weighted(source: BlendFactor, destination: BlendFactor) -> BlendComponent {
    BlendComponent {
        src_factor: source,
        dst_factor: destination,
        operation: BlendOperation::Add,
    }
}

const fn unweighted(operation: BlendOperation) -> BlendComponent {
    BlendComponent {
        operation,
        ..weighted(BlendFactor::One, BlendFactor::One)
    }
}

const KEEP: BlendComponent = weighted(BlendFactor::Zero, BlendFactor::One);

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
/// Over what is partly clear, multiplying takes two draws of each primitive. The first darkens what
/// is there, and the second shows the primitive itself where nothing is.
const MULTIPLY_IN_TWO_DRAWS: [BlendState; 2] = [
    BlendState {
        alpha: KEEP,
        ..MULTIPLY
    },
    BlendState {
        color: weighted(BlendFactor::OneMinusDstAlpha, BlendFactor::One),
        ..OVER
    },
];
/// It can leave light below 0, which [`AT_LEAST`] must then raise.
const SUBTRACT: BlendState = BlendState {
    color: unweighted(BlendOperation::ReverseSubtract),
    alpha: KEEP,
};
pub const AT_LEAST: BlendState = BlendState {
    color: unweighted(BlendOperation::Max),
    alpha: KEEP,
};

impl TargetKind {
    /// Each primitive is drawn with each of these in turn.
    pub fn blend_states(self, blend: Blend) -> &'static [BlendState] {
        match blend {
            Blend::Multiply if self == Self::OpaqueCanvas => &[MULTIPLY],
            Blend::Multiply => &MULTIPLY_IN_TWO_DRAWS,
            Blend::Screen => &[SCREEN],
            Blend::Subtract => &[SUBTRACT],
            // Added light and shifts have no alpha, so they need no state of their own.
            _ => &[OVER],
        }
    }

    pub fn is_multisampled(self) -> bool {
        !matches!(self, Self::OpaqueCanvas | Self::Canvas)
    }

    /// All of a pipeline's state that follows from its target.
    pub fn render_state(self, blend: BlendState) -> RenderState {
        let color = wgpu::ColorTargetState {
            blend: Some(blend),
            ..COLOR_FORMAT.into()
        };
        let depth = wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            // Of two that are equally far, the later one shows.
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let has_depth = matches!(self, Self::SamplesAndDepth | Self::DepthOnly);
        RenderState {
            targets: if self == Self::DepthOnly {
                Vec::new()
            } else {
                vec![Some(color)]
            },
            depth: has_depth.then_some(depth),
            multisample: wgpu::MultisampleState {
                count: if self.is_multisampled() { SAMPLES } else { 1 },
                ..Default::default()
            },
            ..RenderState::default()
        }
    }
}
