//! Light that has been summed in a buffer of integers, and laying it over a picture.

use glam::{Vec2, Vec4};

use super::fullscreen;
use crate::{
    graph::{
        Bindings, BufferId, COLOR_FORMAT, ColorAttachment, Graph, Pipeline, PipelineList,
        RenderPass, Scissor, ShaderCode, TextureId,
    },
    linker::Linker,
    scene::Executor,
    value::{wgsl_constants, wgsl_struct},
};

/// The words of a pixel: red, green and blue.
const LIGHT_WORDS: u32 = 3;
pub const LIGHT_PIXEL_BYTES: u64 = LIGHT_WORDS as u64 * size_of::<u32>() as u64;
const LABEL: &str = "resolve light";

wgsl_struct! {
    /// The part of a picture that the buffer holds, in pixels.
    struct LightWindow {
        corner: Vec2,
        size: Vec2,
        /// The colour behind it, where the picture has no texture.
        background: Vec4,
    }
}

#[derive(Clone, Copy)]
pub struct SummedLight {
    pub buffer: BufferId,
    pub window: Scissor,
}

/// Offers what `shaders/post/light_window.wgsl` imports.
pub fn provide_light_window(linker: &mut Linker) {
    let module = LightWindow::LAYOUT.wgsl() + &wgsl_constants![LIGHT_WORDS];
    linker.provide("shared/light_window", module);
}

#[derive(Debug, Hash)]
struct Resolve {
    /// Whether the shader reads what is behind the light. If not, that is a flat colour, or the
    /// blender adds it.
    reads_previous: bool,
}

impl ShaderCode for Resolve {
    fn link(&self, linker: &mut Linker) {
        provide_light_window(linker);
        let constants = wgsl_constants![READS_PREVIOUS = self.reads_previous];
        linker.provide("pipeline/resolve", constants);
        linker.import("post/resolve_light");
    }
}

fn raster_pipeline(blends: bool) -> Pipeline {
    let target = wgpu::ColorTargetState {
        blend: blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        ..COLOR_FORMAT.into()
    };
    let code = Resolve {
        reads_previous: false,
    };
    fullscreen::render_pipeline(code, target)
}

impl SummedLight {
    /// The uniform that both summing and reading take.
    pub fn window_bindings(&self, graph: &mut Graph, background: Vec4) -> Bindings {
        let window = graph.uniform(&LightWindow {
            corner: self.window.corner.as_vec2(),
            size: self.window.size.as_vec2(),
            background,
        });
        Bindings::new().read("light_window", window)
    }

    /// For a shader that reads it over a flat colour.
    pub fn read_bindings(&self, graph: &mut Graph, background: Vec4) -> Bindings {
        let bindings = self.window_bindings(graph, background);
        bindings.read("light", self.buffer)
    }

    /// Adds it to a render target, touching only its window.
    pub fn resolve_in_place(&self, graph: &mut Graph, target: ColorAttachment) {
        // Over a flat colour the shader knows the sum, and spares the blender.
        let pipeline = raster_pipeline(target.clear.is_none());
        let background = target.clear.unwrap_or(Vec4::ZERO);
        let bindings = self.read_bindings(graph, background);
        let bindings = bindings.read("previous", graph.white());
        let pass = RenderPass {
            colors: vec![target],
            scissor: Some(self.window),
            draws: vec![fullscreen::draw_call(pipeline, bindings)],
            ..RenderPass::default()
        };
        graph.render(LABEL, pass);
    }

    /// Fills `target` in compute with it over `previous`, or with none over `background`.
    pub fn resolve_into(
        &self,
        graph: &mut Graph,
        previous: Option<TextureId>,
        background: Vec4,
        target: TextureId,
    ) {
        let code = Resolve {
            reads_previous: previous.is_some(),
        };
        let previous = previous.unwrap_or_else(|| graph.white());
        let bindings = self.read_bindings(graph, background);
        let bindings = bindings.read("previous", previous);
        fullscreen::run(graph, Executor::Compute, LABEL, code, bindings, target);
    }

    pub fn list_pipelines(executor: Executor, list: &mut PipelineList) {
        for is_over_a_texture in [false, true] {
            list.insert(match executor {
                Executor::Raster => raster_pipeline(is_over_a_texture),
                Executor::Compute => {
                    let code = Resolve {
                        reads_previous: is_over_a_texture,
                    };
                    fullscreen::pipeline(code, fullscreen::working_desc(), executor)
                }
            });
        }
    }
}
