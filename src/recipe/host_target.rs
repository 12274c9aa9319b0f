//! The passes at a frame's two ends that a host's own textures may need: for several samples a pixel, and
//! for a viewport.

use glam::{IVec2, Vec2, Vec4};
use wgpu::TextureFormat;

use super::request::{BACKDROP, DEPTH, Placing, Request, TARGET};
use crate::{
    graph::{
        Bindings, COLOR_FORMAT, ColorAttachment, Graph, Pipeline, PipelineList, RenderPass,
        Scissor, ShaderFile, TextureCache, TextureDesc, TextureId,
    },
    post::fullscreen,
    scene::Executor,
    value::hash,
};

const COPY: ShaderFile = ShaderFile::new("host/copy");

/// How a texture of the host's is brought to one sample a pixel.
pub struct HostInput {
    name: &'static str,
    shader: ShaderFile,
    format: TextureFormat,
}

pub const HOST_PICTURE: HostInput = HostInput {
    name: BACKDROP,
    shader: ShaderFile::new("host/mean_of_samples"),
    format: COLOR_FORMAT,
};

/// Each of four samples then has a channel.
pub const HOST_DEPTH: HostInput = HostInput {
    name: DEPTH,
    shader: ShaderFile::new("host/four_depths"),
    format: TextureFormat::Rgba32Float,
};

impl HostInput {
    /// The host's own texture if that has one sample. Any other is resolved once a frame.
    pub fn texture(
        &self,
        graph: &mut Graph,
        cache: &mut TextureCache,
        executor: Executor,
        desc: TextureDesc,
    ) -> TextureId {
        if desc.samples == 1 {
            return graph.external_texture(self.name, desc);
        }
        let key = hash::key(self.name);
        cache.find(graph, key).unwrap_or_else(|| {
            let bindings = Bindings::new().read("input", graph.external_texture(self.name, desc));
            let resolved = graph.texture(TextureDesc::new(desc.size, self.format));
            fullscreen::run(
                graph,
                executor,
                self.shader.stem(),
                self.shader,
                bindings,
                resolved,
            );
            cache.share(graph, key, resolved);
            resolved
        })
    }

    fn pipeline(&self, executor: Executor, desc: TextureDesc) -> Option<Pipeline> {
        let resolved = TextureDesc::new(desc.size, self.format);
        (desc.samples > 1).then(|| fullscreen::pipeline(self.shader, resolved, executor))
    }
}

/// Copies part of a texture, from `corner` on, to its place in the host's target.
pub fn place(graph: &mut Graph, input: TextureId, corner: IVec2, placing: Placing) {
    let area = placing.viewport;
    let shift = graph.uniform(&Vec4::from(((corner - area.origin).as_vec2(), Vec2::ZERO)));
    let bindings = Bindings::new().read("shift", shift).read("input", input);
    let pass = RenderPass {
        colors: vec![ColorAttachment {
            texture: graph.external_texture(TARGET, placing.whole),
            clear: None,
        }],
        scissor: Some(Scissor {
            corner: area.origin.as_uvec2(),
            size: area.size,
        }),
        draws: vec![fullscreen::draw_call(
            copy_pipeline(placing.whole),
            bindings,
        )],
        ..RenderPass::default()
    };
    graph.render("place", pass);
}

fn copy_pipeline(target: TextureDesc) -> Pipeline {
    fullscreen::multisampled_pipeline(COPY, target.format.into(), target.samples)
}

pub fn list_pipelines(request: &Request, list: &mut PipelineList) {
    let executor = request.options.executor;
    list.extend(
        request
            .backdrop
            .and_then(|own| HOST_PICTURE.pipeline(executor, own.desc)),
    );
    list.extend(
        request
            .depth
            .and_then(|own| HOST_DEPTH.pipeline(executor, own.desc)),
    );
    if request.placing.is_some() || request.can_copy_backdrop() {
        list.insert(copy_pipeline(request.placing_or_whole().whole));
    }
}
