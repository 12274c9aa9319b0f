//! A [`Program`] of effects as a shader of the graph, and what it is bound to.

use glam::Vec4;

use super::summed_light::provide_light_window;
use crate::{
    assets::OUTSHINING,
    effect::{Program, TEXTURE_NAMES},
    graph::{Bindings, Graph, ShaderCode, TextureId},
    linker::Linker,
    scene::Curve,
    value::wgsl_constants,
};

impl ShaderCode for Program {
    fn link(&self, linker: &mut Linker) {
        let constants = wgsl_constants![
            FXRUN_OUTSHINING = OUTSHINING,
            FXRUN_REINHARD = Curve::Reinhard as u32,
            FXRUN_ACES = Curve::Aces as u32,
            FXRUN_NEUTRAL = Curve::Neutral as u32,
        ];
        linker.provide("shared/post", constants);
        provide_light_window(linker);
        self.add_to(linker);
    }

    fn has_user_code(&self) -> bool {
        let mut shaders = self.steps.iter().filter_map(|step| step.shader());
        shaders.any(|shader| !shader.is_built_in)
    }
}

/// The values and the numbered textures of effects or of a material. An absent texture is white.
pub fn shader_bindings(
    graph: &mut Graph,
    values: &[Vec4],
    textures: &[Option<TextureId>],
) -> Bindings {
    texture_bindings(graph, textures).read("fxrun_values", graph.uniform_array(values))
}

pub(super) fn texture_bindings(graph: &mut Graph, textures: &[Option<TextureId>]) -> Bindings {
    let mut bindings = Bindings::new();
    for (name, texture) in TEXTURE_NAMES.iter().zip(textures) {
        bindings = bindings.read(name, texture.unwrap_or_else(|| graph.white()));
    }
    bindings
}
