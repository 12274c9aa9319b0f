//! Puts a shader file and its interface into a module with other code.

use super::{
    PassFrame, Role, Shader,
    interface::{FX_SLOTS, ShaderSlots, interface},
    wgsl,
};
use crate::{limits, linker::Linker, value::wgsl_constants};

/// The shader and its interface, every symbol ending in `suffix` so that several can share a
/// module.
pub(super) fn instance(shader: &Shader, slots: &ShaderSlots, suffix: &str) -> String {
    let interface = interface(shader, slots);
    let provided = wgsl::declared(&interface);
    let file = wgsl::rename(&shader.source.text, |name| {
        let is_own = provided.contains(name) || shader.declared.contains(name);
        is_own.then(|| format!("{name}{suffix}"))
    });
    let interface = wgsl::rename(&interface, |name| {
        provided.contains(name).then(|| format!("{name}{suffix}"))
    });
    format!("{file}\n{interface}")
}

/// The uniform and the textures that instances read.
pub(super) fn resources(slots: usize, textures: usize) -> String {
    // WGSL has no empty array.
    let slots = slots.max(1);
    let textures: String = (0..textures)
        .map(|index| format!("var fxrun_texture_{index}: texture_2d<f32>;\n"))
        .collect();
    format!(
        "var<uniform> fxrun_values: array<vec4f, {slots}>;\nvar fxrun_sampler: sampler;\nvar fxrun_tiling_sampler: sampler;\n{textures}"
    )
}

/// For a shader that shares its module with no other.
const ALONE: ShaderSlots = ShaderSlots {
    slot: 0,
    texture: 0,
    stops: limits::EFFECT_STOPS,
    sources: ["vec4f()"; 3],
    convert: "",
};

/// Imports what any [`instance`] uses.
pub(super) fn import_for_instances(linker: &mut Linker) {
    linker.import("lib/clock");
    wgsl::import_library(linker);
}

/// Offers the module `pipeline/material`, which defines `shade_material` and says whether there is
/// a `MATERIAL` to call.
pub fn provide_material(linker: &mut Linker, material: Option<&Shader>) {
    let mut text = wgsl_constants![MATERIAL = material.is_some()];
    text += "fn shade_material(particle: Particle) -> vec4f {";
    match material {
        Some(shader) => {
            text += "fxrun_begin_material(); return material_material(particle); }\n";
            text += &resources(FX_SLOTS + shader.header.slots(), shader.header.textures(0));
            text += &instance(shader, &ALONE, "_material");
            import_for_instances(linker);
            linker.import("surface/mipmapped");
            linker.import("surface/material_variation");
        }
        None => text += "return vec4f(); }",
    }
    linker.provide("pipeline/material", text);
}

pub(super) fn interface_for_check(shader: &Shader) -> String {
    interface(shader, &ALONE)
}

/// The rest of a module in which the shader can be validated.
pub(super) fn caller_for_check(shader: &Shader) -> String {
    let header = &shader.header;
    // Only an effect may run in compute, where there are no derivatives.
    let (stage, call) = match shader.role {
        Role::Effect => ("@compute @workgroup_size(1)", "effect(vec2f())"),
        Role::Material => ("@fragment", "material(Particle())"),
    };
    let filters: String = header
        .blurs
        .values()
        .filter_map(|blur| Some(format!("c = {}(c); ", blur.of.as_ref()?)))
        .collect();
    let mut linker = Linker::default();
    linker.provide(
        "pipeline/effects",
        resources(
            FX_SLOTS + header.slots() + header.blur_count(limits::EFFECT_STOPS),
            header.textures(limits::EFFECT_STOPS),
        ),
    );
    linker.provide(PassFrame::LAYOUT.module, PassFrame::LAYOUT.wgsl());
    linker.import("lib/clock");
    linker.import("post/frame");
    if shader.role == Role::Material {
        let variation = "fn fxrun_variation(index: u32) -> vec4f { return vec4f(); }";
        linker.provide("pipeline/variation", variation.into());
        linker.import("pipeline/variation");
        linker.import("surface/particle");
        linker.import("surface/mipmapped");
    }
    format!(
        "{}\n{stage} fn fxrun_check() {{ fxrun_begin(); var c: vec4f = {call}; {filters}}}",
        linker.link()
    )
}
