//! Puts a shader file and its interface into a module with other code.

use super::{
    PassFrame, Role, Shader,
    interface::{FX_SLOTS, ShaderSlots, interface},
    shader::SPAWN,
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
    format!("var<uniform> fxrun_values: array<vec4f, {slots}>;\n") + &self::textures(textures)
}

/// The same with what `post/frame` needs, for a pass over one picture.
pub(super) fn resources_of_one_picture(slots: usize, textures: usize) -> String {
    let frame = "var<uniform> fxrun_frame: PassFrame;\nconst fxrun_input_corner = vec2f();\n";
    resources(slots, textures) + frame
}

/// The same for `post/cells`, which fills them in for each of its pictures.
pub(super) fn resources_of_cells(slots: usize, textures: usize) -> String {
    let read = |slot: usize| format!("fxrun_values[{slot}] = fxrun_table_at(first + {slot}u);\n");
    let reads: String = (0..slots).map(read).collect();
    let textures = self::textures(textures);
    format!(
        "var<private> fxrun_values: array<vec4f, {slots}>;
        var<private> fxrun_frame: PassFrame;
        var<private> fxrun_input_corner: vec2f;
        fn fxrun_read_values(first: u32) {{ {reads} }}
        {textures}"
    )
}

/// With their samplers.
pub(super) fn textures(count: usize) -> String {
    let textures: String = (0..count)
        .map(|index| format!("var fxrun_texture_{index}: texture_2d<f32>;\n"))
        .collect();
    format!("var fxrun_sampler: sampler;\nvar fxrun_tiling_sampler: sampler;\n{textures}")
}

/// For a shader that shares its module with no other.
pub(super) const ALONE: ShaderSlots = ShaderSlots {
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
    // Only a material never runs in compute, where there are no derivatives.
    let stage = match shader.role {
        Role::Material => "@fragment",
        _ => "@compute @workgroup_size(1)",
    };
    let calls = match shader.role {
        Role::Effect => "var c: vec4f = effect(vec2f());",
        Role::Material => "var c: vec4f = material(Particle());",
        Role::Behavior if !shader.updates() => "let a: Moving = spawn(Moving());",
        Role::Behavior if !shader.declared.contains(SPAWN) => {
            "let b: Moving = update(Moving(), f32());"
        }
        Role::Behavior => "let a: Moving = spawn(Moving()); let b: Moving = update(a, f32());",
    };
    let filters: String = header
        .blurs
        .values()
        .filter_map(|blur| Some(format!("c = {}(c); ", blur.of.as_ref()?)))
        .collect();
    let stages: String = header
        .stages
        .values()
        .map(|stage| format!("c = {}(vec2f()); ", stage.of))
        .collect();
    let mut linker = Linker::default();
    linker.provide(
        "pipeline/effects",
        resources_of_one_picture(
            FX_SLOTS + header.slots() + header.scaled_pictures(limits::EFFECT_STOPS),
            header.textures(limits::EFFECT_STOPS),
        ),
    );
    linker.provide(PassFrame::LAYOUT.module, PassFrame::LAYOUT.wgsl());
    linker.import("lib/clock");
    linker.import("post/frame");
    let stand_ins = "fn fxrun_variation(index: u32) -> vec4f { return vec4f(); }
        fn fxrun_value(index: u32) -> vec4f { return vec4f(); }";
    linker.provide("pipeline/stand_ins", stand_ins.into());
    linker.import("pipeline/stand_ins");
    match shader.role {
        Role::Effect => {}
        Role::Material => {
            linker.import("surface/particle");
            linker.import("surface/mipmapped");
        }
        Role::Behavior => linker.import("particles/moving"),
    }
    format!(
        "{}\n{stage} fn fxrun_check() {{ fxrun_begin(); {calls} {filters} {stages}}}",
        linker.link()
    )
}
