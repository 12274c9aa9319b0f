//! The WGSL that stands between a shader file and the runtime: `params`, `fx`, `source` and the
//! rest of what a header declares.

use std::{collections::HashSet, fmt::Write};

use super::{ParamType, Role, Shader, shader::SOURCES, snake_case, wgsl};
use crate::{
    limits,
    linker::{Linker, shader_file},
    value::wgsl_constants,
};

/// The `vec4f`s that `fx` fills, as `fxrun_fx` in `shaders/lib/clock.wgsl` reads them.
pub const FX_SLOTS: usize = 4;

/// The variables of the textures that effects and materials read: as many as a shader may have.
pub const TEXTURE_NAMES: [&str; 16] = [
    "fxrun_texture_0",
    "fxrun_texture_1",
    "fxrun_texture_2",
    "fxrun_texture_3",
    "fxrun_texture_4",
    "fxrun_texture_5",
    "fxrun_texture_6",
    "fxrun_texture_7",
    "fxrun_texture_8",
    "fxrun_texture_9",
    "fxrun_texture_10",
    "fxrun_texture_11",
    "fxrun_texture_12",
    "fxrun_texture_13",
    "fxrun_texture_14",
    "fxrun_texture_15",
];

/// Where one use of a shader finds its values.
pub(super) struct ShaderSlots<'a> {
    /// Its first slot in `fxrun_values`: `fx`, then the parameters, then a slot a blur.
    pub slot: usize,
    /// Its first texture: blurs, then the distance, then the parameters' textures.
    pub texture: usize,
    /// Entries in its list parameter.
    pub stops: usize,
    /// The bodies of [`SOURCES`].
    pub sources: [&'a str; 3],
    /// A function from the stored colour space to the shader's.
    pub convert: &'a str,
}

/// Declares what the shader may use, and `fxrun_begin`, which fills it in.
fn interface(shader: &Shader, place: &ShaderSlots) -> String {
    let header = &shader.header;
    let mut text = shader_file("post/effect_clock").to_owned();
    let mut members = vec!["fxrun_unused: f32".to_owned()];
    let mut values = vec!["0.0".to_owned()];
    let at = |slot: usize| format!("fxrun_values[{}]", place.slot + slot);
    let mut textures = (place.texture..).map(|index| format!("fxrun_texture_{index}"));
    let mut texture = || textures.next().unwrap_or_default();

    let mut blur_slots = FX_SLOTS + header.slots()..;
    for (name, blur) in &header.blurs {
        let mut read = || {
            format!(
                "return fxrun_blurred({}, {}, p);",
                texture(),
                at(blur_slots.next().unwrap_or_default())
            )
        };
        let _ = match blur.each {
            None => writeln!(text, "fn {name}(p: vec2f) -> vec4f {{ {} }}", read()),
            Some(_) => {
                let cases: String = (0..place.stops)
                    .map(|index| format!("if index == {index} {{ {} }} ", read()))
                    .collect();
                writeln!(
                    text,
                    "fn {name}(p: vec2f, index: i32) -> vec4f {{ {cases}return vec4f(); }}"
                )
            }
        };
    }
    if header.distance.is_some() {
        let _ = writeln!(
            text,
            "fn silhouette_distance(p: vec2f) -> f32 {{ return fxrun_distance({}, p); }}",
            texture()
        );
    }
    for (name, param) in &header.params {
        let slot = at(FX_SLOTS + param.slot);
        let mut member = |name: &str, kind: &str, value: String| {
            members.push(format!("{name}: {kind}"));
            values.push(value);
        };
        match param.kind {
            ParamType::Float => member(name, "f32", format!("{slot}.x")),
            ParamType::Int => member(name, "i32", format!("bitcast<i32>(fxrun_whole({slot}.yz))")),
            ParamType::Bool => member(name, "bool", format!("{slot}.x != 0.0")),
            ParamType::Vec2 | ParamType::Point => member(name, "vec2f", format!("{slot}.xy")),
            ParamType::Color => member(name, "vec4f", slot.clone()),
            ParamType::Keyword => member(name, "i32", format!("i32({slot}.x)")),
            ParamType::Stops => {
                let stop = |index| {
                    format!(
                        "Stop({}.x, {})",
                        at(FX_SLOTS + param.slot + 1 + 2 * index),
                        at(FX_SLOTS + param.slot + 2 + 2 * index)
                    )
                };
                let kind = format!("array<Stop, {}>", limits::EFFECT_STOPS);
                member(
                    name,
                    &kind,
                    format!(
                        "{kind}({})",
                        (0..limits::EFFECT_STOPS)
                            .map(stop)
                            .collect::<Vec<_>>()
                            .join(", ")
                    ),
                );
                // A known count lets the driver unroll loops over the list's blurs.
                let count = if header.blurs.values().any(|blur| blur.each.is_some()) {
                    place.stops.to_string()
                } else {
                    format!("i32({slot}.x)")
                };
                member(&format!("{name}_count"), "i32", count);
            }
            ParamType::Texture => {
                let sample = format!(
                    "textureSampleLevel({}, fxrun_sampler, vec2f(uv.x, 1.0 - uv.y), 0.0)",
                    texture()
                );
                let _ = writeln!(
                    text,
                    "fn sample_{name}(uv: vec2f) -> vec4f {{ return {sample}; }}"
                );
            }
            ParamType::Lut => {
                let _ = writeln!(
                    text,
                    "fn look_up_{name}(rgb: vec3f) -> vec3f {{ return fxrun_look_up({}, rgb); }}",
                    texture()
                );
            }
        }
        if param.integrate {
            member(&format!("{name}_cycles"), "f32", format!("{slot}.w"));
        }
        for (index, value) in param.values.iter().enumerate() {
            let _ = writeln!(
                text,
                "const {}_{} = {index};",
                name.to_uppercase(),
                snake_case(value).to_uppercase()
            );
        }
    }
    if shader.role == Role::Effect {
        for (name, body) in SOURCES.iter().zip(place.sources) {
            let _ = writeln!(
                text,
                "fn {name}(p: vec2f) -> vec4f {{ return {}({body}); }}",
                place.convert
            );
        }
    }
    let fx: Vec<_> = (0..FX_SLOTS).map(at).collect();
    let _ = writeln!(
        text,
        "struct Params {{ {} }}\nvar<private> params: Params;",
        members.join(", ")
    );
    let _ = writeln!(
        text,
        "fn fxrun_begin() {{ fx = fxrun_fx({}); params = Params({}); }}",
        fx.join(", "),
        values.join(", ")
    );
    text
}

/// The shader and its interface, every symbol ending in `suffix` so that several can share a
/// module.
pub(super) fn instance(shader: &Shader, place: &ShaderSlots, suffix: &str) -> String {
    let interface = interface(shader, place);
    let provided: HashSet<_> = wgsl::symbols(&interface)
        .into_iter()
        .filter(|symbol| symbol.declares)
        .map(|symbol| symbol.name)
        .collect();
    let renamed = |text: &str, is_own: &dyn Fn(&str) -> bool| {
        wgsl::rename(text, |name| is_own(name).then(|| format!("{name}{suffix}")))
    };
    let own = renamed(&shader.source.text, &|name| {
        provided.contains(name) || shader.declared.contains(name)
    });
    format!(
        "{own}\n{}",
        renamed(&interface, &|name| provided.contains(name))
    )
}

/// The uniform and the textures that instances read.
pub(super) fn resources(slots: usize, textures: usize) -> String {
    let textures: String = (0..textures)
        .map(|index| format!("var fxrun_texture_{index}: texture_2d<f32>;\n"))
        .collect();
    format!(
        "var<uniform> fxrun_values: array<vec4f, {slots}>;\nvar fxrun_sampler: sampler;\n{textures}"
    )
}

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
    let call = if shader.role == Role::Effect {
        "effect(vec2f())"
    } else {
        "material(Particle())"
    };
    let filters: String = header
        .blurs
        .values()
        .filter_map(|blur| Some(format!("c = {}(c); ", blur.of.as_ref()?)))
        .collect();
    let mut linker = Linker::default();
    linker.provide(
        "pipeline/effects",
        resources(4096, header.textures(limits::EFFECT_STOPS)),
    );
    linker.import("lib/clock");
    linker.import("post/frame");
    if shader.role == Role::Material {
        linker.import("draw/particle");
    }
    format!(
        "{}\n@compute @workgroup_size(1) fn fxrun_check() {{ fxrun_begin(); var c: vec4f = {call}; {filters}}}",
        linker.link()
    )
}
