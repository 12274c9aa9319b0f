//! What all the effect passes of one picture share.

use glam::{UVec2, Vec2, Vec4};

use crate::{
    effect::{Input, Output, PassFrame, Program, Step},
    graph::{Bindings, Graph},
    scene::Executor,
    value::color,
};

/// What decides their shaders.
#[derive(Clone, Copy, Debug, Hash)]
pub struct PostOptions {
    pub executor: Executor,
    /// Whether effects may share a pass.
    pub fuses: bool,
    /// Whether pictures hold linear light.
    pub is_linear: bool,
    /// Whether there is a background behind everything.
    pub is_opaque: bool,
    /// Whether they work on a node's layer, and not on the whole picture.
    pub is_layer: bool,
}

impl PostOptions {
    pub fn for_layer(self) -> Self {
        Self {
            is_layer: true,
            ..self
        }
    }

    pub fn program(&self, input: Input, steps: Vec<Step>, output: Output) -> Program {
        Program {
            linear: self.is_linear,
            opaque: self.is_opaque,
            transparent_picture: !self.is_opaque && !self.is_layer,
            has_1d_tables: false,
            input,
            steps,
            output,
        }
    }
}

/// The same with the values that may change from frame to frame.
#[derive(Clone, Copy)]
pub struct PostContext {
    pub options: PostOptions,
    /// The pixels of the whole view.
    pub view_size: UVec2,
    /// Pixels for each logical pixel.
    pub density: f32,
    /// With straight alpha, in the scene's space.
    pub background: Vec4,
    /// The dither's width, from its lowest to its highest; 0 for a target of more than 8 bits.
    pub dither: f32,
    /// Whether the picture is cut from a larger scene, as the view or a photograph is.
    pub is_cropped: bool,
}

/// Where a pass's input and output lie, each in its own pixels.
pub(super) struct PassGeometry {
    /// The middle of the effects' frame.
    pub input_center: Vec2,
    pub output_center: Vec2,
    pub input_size: UVec2,
    pub output_size: UVec2,
    /// Whether the input's edge goes on beyond it.
    pub repeats_edge: bool,
}

impl PassGeometry {
    /// For a pass whose shader knows where things lie.
    pub const UNPLACED: Self = Self {
        input_center: Vec2::ZERO,
        output_center: Vec2::ZERO,
        input_size: UVec2::ZERO,
        output_size: UVec2::ZERO,
        repeats_edge: true,
    };
}

impl PostContext {
    /// For effects on a node's layer, which has nothing around it.
    pub fn for_layer(self) -> Self {
        Self {
            options: self.options.for_layer(),
            is_cropped: false,
            ..self
        }
    }

    pub(super) fn frame_uniform(&self, graph: &mut Graph, geometry: PassGeometry) -> Bindings {
        Bindings::new().read("fxrun_frame", graph.uniform(&self.frame(geometry)))
    }

    pub(super) fn frame(&self, geometry: PassGeometry) -> PassFrame {
        let background = self.background.truncate();
        let encoded_background = if self.options.is_linear {
            color::encode(background)
        } else {
            background
        };
        PassFrame {
            input_center: geometry.input_center,
            output_center: geometry.output_center,
            input_size: geometry.input_size.as_vec2(),
            output_size: geometry.output_size.as_vec2(),
            background,
            beyond_edge: f32::from(geometry.repeats_edge),
            encoded_background,
            dither: self.dither,
            density: self.density,
            pixel_size: 1.0 / self.density,
            is_cropped: f32::from(self.is_cropped),
            padding: 0.0,
        }
    }
}
