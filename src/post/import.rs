//! Brings a picture that fxrun did not draw, a host's or a file's, into the scene's colour space.

use glam::{UVec2, Vec2};

use super::fullscreen;
use crate::{
    effect::FileConversion,
    graph::{Bindings, Graph, Pipeline, ShaderFile, TextureId},
    scene::Executor,
    value::wgsl_struct,
    world::Area,
};

const BACKDROP: ShaderFile = ShaderFile::new("post/backdrop").sharing(&[BackdropValues::LAYOUT]);

wgsl_struct! {
    struct BackdropValues {
        input_size: Vec2,
        /// Where the input lies, in the output's pixels.
        corner: Vec2,
        texels_per_pixel: Vec2,
        /// These three are 1 or 0.
        decodes: f32,
        encodes: f32,
        is_straight: f32,
        least_alpha: f32,
    }
}

#[derive(Clone, Copy)]
pub struct Import {
    pub texture: TextureId,
    /// The pixels that it is stretched over.
    pub place: Area,
    pub conversion: FileConversion,
    /// Whether its alpha is straight, and not premultiplied.
    pub is_straight: bool,
    /// Whether its alpha is ignored.
    pub is_opaque: bool,
    /// Whether a pass may read it in place of a copy, texel for pixel. Then its colours are never
    /// rounded to half floats.
    pub can_be_read_directly: bool,
}

impl Import {
    /// A picture of `size` that is clear wherever this one does not lie.
    pub fn to_texture(self, graph: &mut Graph, executor: Executor, size: UVec2) -> TextureId {
        let input_size = graph.size(self.texture).as_vec2();
        let values = graph.uniform(&BackdropValues {
            input_size,
            corner: self.place.origin.as_vec2(),
            texels_per_pixel: input_size / self.place.size.as_vec2(),
            decodes: f32::from(self.conversion == FileConversion::Decode),
            encodes: f32::from(self.conversion == FileConversion::Encode),
            is_straight: f32::from(self.is_straight),
            least_alpha: f32::from(self.is_opaque),
        });
        let bindings = Bindings::new()
            .read("values", values)
            .read("input", self.texture);
        fullscreen::filter(graph, executor, BACKDROP, bindings, size)
    }

    pub fn pipeline(executor: Executor) -> Pipeline {
        fullscreen::filter_pipeline(BACKDROP, executor)
    }
}
