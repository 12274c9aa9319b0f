//! The WGSL that a shader file may use without declaring it: `params`, `fx`, `source` and the rest
//! of what its header asks for.
//!
//! All of a pass's numbers are in one uniform array of `vec4f`, `fxrun_values`, whose entries are
//! called slots. Its textures are numbered, from `fxrun_texture_0`.

use super::{Param, ParamType, Role, Shader, header::Blur, shader::SOURCES, snake_case};
use crate::{limits, linker::shader_file};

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
    /// Its first slot in `fxrun_values`: `fx`, then the parameters, then one for each blur
    /// and stage.
    pub slot: usize,
    /// Its first texture: blurs, the distance, stages, then the parameters' textures.
    pub texture: usize,
    /// Entries in its list parameter.
    pub stops: usize,
    /// The bodies of [`SOURCES`].
    pub sources: [&'a str; 3],
    /// A function from the stored colour space to the shader's.
    pub convert: &'a str,
}

/// Declares what the shader may use, and `fxrun_begin`, which fills it in.
pub(super) fn interface(shader: &Shader, slots: &ShaderSlots) -> String {
    let header = &shader.header;
    let mut writer = InterfaceWriter {
        shader,
        slots,
        next_texture: slots.texture,
        next_size_slot: FX_SLOTS + header.slots(),
        lines: vec![shader_file("post/effect_clock").to_owned()],
        // WGSL has no empty struct.
        members: vec!["fxrun_unused: f32".to_owned()],
        member_values: vec!["0.0".to_owned()],
    };
    for (name, blur) in &header.blurs {
        writer.add_blur(name, blur);
    }
    if header.distance.is_some() {
        writer.add_distance();
    }
    for name in header.stages.keys() {
        writer.add_stage(name);
    }
    for (name, param) in &header.params {
        writer.add_param(name, param);
    }
    if shader.role == Role::Effect {
        writer.add_sources();
    }
    writer.finish()
}

struct InterfaceWriter<'a> {
    shader: &'a Shader,
    slots: &'a ShaderSlots<'a>,
    next_texture: usize,
    next_size_slot: usize,
    lines: Vec<String>,
    /// Of the struct `Params`.
    members: Vec<String>,
    member_values: Vec<String>,
}

impl InterfaceWriter<'_> {
    /// The expression for one of this shader's slots.
    fn slot(&self, index: usize) -> String {
        let slot = self.slots.slot + index;
        match self.shader.role {
            // Its values differ from step to step, so they are in the frame's table.
            Role::Behavior => format!("fxrun_value({slot}u)"),
            _ => format!("fxrun_values[{slot}]"),
        }
    }

    fn take_texture(&mut self) -> &'static str {
        self.next_texture += 1;
        TEXTURE_NAMES[self.next_texture - 1]
    }

    fn add_function(&mut self, signature: &str, result: &str) {
        self.lines
            .push(format!("fn {signature} {{ return {result}; }}"));
    }

    fn add_member(&mut self, name: &str, wgsl_type: &str, value: String) {
        self.members.push(format!("{name}: {wgsl_type}"));
        self.member_values.push(value);
    }

    /// The expression that reads the next blurred copy or stage at `p`.
    fn take_scaled(&mut self, reader: &str) -> String {
        let texture = self.take_texture();
        let shape = self.slot(self.next_size_slot);
        self.next_size_slot += 1;
        format!("{reader}({texture}, {shape}, p)")
    }

    fn add_blur(&mut self, name: &str, blur: &Blur) {
        if blur.each.is_none() {
            let blurred = self.take_scaled("fxrun_blurred");
            self.add_function(&format!("{name}(p: vec2f) -> vec4f"), &blurred);
            return;
        }
        self.lines
            .push(format!("fn {name}(p: vec2f, index: i32) -> vec4f {{"));
        for index in 0..self.slots.stops {
            let blurred = self.take_scaled("fxrun_blurred");
            self.lines
                .push(format!("if index == {index} {{ return {blurred}; }}"));
        }
        self.lines.push("return vec4f(); }".into());
    }

    /// Its two functions treat the frame's edge as `source` and `source_clamped` do.
    fn add_stage(&mut self, name: &str) {
        let staged = self.take_scaled("fxrun_staged");
        self.add_function(&format!("{name}_clamped(p: vec2f) -> vec4f"), &staged);
        let share = if self.shader.header.extends_edge {
            "fxrun_inside_extended(p)"
        } else {
            "fxrun_inside(p)"
        };
        self.add_function(
            &format!("{name}(p: vec2f) -> vec4f"),
            &format!("{staged} * {share}"),
        );
    }

    fn add_distance(&mut self) {
        let distance = format!("fxrun_distance({}, p)", self.take_texture());
        self.add_function("silhouette_distance(p: vec2f) -> f32", &distance);
    }

    fn add_param(&mut self, name: &str, param: &Param) {
        let mut slot = self.slot(FX_SLOTS + param.slot);
        if self.shader.role != Role::Effect {
            slot = format!("({slot} + fxrun_variation({}u))", param.slot);
        }
        match param.kind {
            ParamType::Float => self.add_member(name, "f32", format!("{slot}.x")),
            ParamType::Int => {
                self.add_member(name, "i32", format!("bitcast<i32>(fxrun_whole({slot}.yz))"))
            }
            ParamType::Bool => self.add_member(name, "bool", format!("{slot}.x != 0.0")),
            ParamType::Vec2 | ParamType::Point => {
                self.add_member(name, "vec2f", format!("{slot}.xy"))
            }
            ParamType::Color => self.add_member(name, "vec4f", slot.clone()),
            ParamType::Keyword => self.add_member(name, "i32", format!("i32({slot}.x)")),
            ParamType::Stops => self.add_stops(name, param),
            ParamType::Texture => self.add_texture(name, param),
            ParamType::Colors | ParamType::Palette => {
                let entry = format!("textureLoad({}, vec2i(index, 0), 0)", self.take_texture());
                self.add_function(&format!("{name}_entry(index: i32) -> vec4f"), &entry);
                self.add_member(&format!("{name}_count"), "i32", format!("i32({slot}.x)"));
            }
            ParamType::Node => {
                let sample = format!("fxrun_sample({}, p)", self.take_texture());
                self.add_function(&format!("sample_{name}(p: vec2f) -> vec4f"), &sample);
            }
            ParamType::Lut => {
                let graded = format!("fxrun_look_up({}, rgb)", self.take_texture());
                self.add_function(&format!("look_up_{name}(rgb: vec3f) -> vec3f"), &graded);
            }
        }
        if param.integrate {
            self.add_member(&format!("{name}_cycles"), "f32", format!("{slot}.w"));
        }
        for (index, keyword) in param.values.iter().enumerate() {
            let constant = format!("{name}_{}", snake_case(keyword)).to_uppercase();
            self.lines.push(format!("const {constant} = {index};"));
        }
    }

    fn add_texture(&mut self, name: &str, param: &Param) {
        let texture = self.take_texture();
        let sampler = if param.repeat {
            "fxrun_tiling_sampler"
        } else {
            "fxrun_sampler"
        };
        let place = "vec2f(uv.x, 1.0 - uv.y)";
        let sample = if param.mipmaps {
            let repeats = param.repeat;
            format!("fxrun_mipmapped({texture}, {place}, {repeats})")
        } else {
            format!("textureSampleLevel({texture}, {sampler}, {place}, 0.0)")
        };
        self.add_function(&format!("sample_{name}(uv: vec2f) -> vec4f"), &sample);
    }

    fn add_stops(&mut self, name: &str, param: &Param) {
        let mut stops = Vec::new();
        for entry in 0..limits::EFFECT_STOPS {
            let (number, color) = param.stop_slots(entry);
            let number = self.slot(FX_SLOTS + number);
            let color = self.slot(FX_SLOTS + color);
            stops.push(format!("Stop({number}.x, {color})"));
        }
        let wgsl_type = format!("array<Stop, {}>", limits::EFFECT_STOPS);
        self.add_member(
            name,
            &wgsl_type,
            format!("{wgsl_type}({})", stops.join(", ")),
        );

        // A known count lets the driver unroll loops over the list's blurs.
        let mut blurs = self.shader.header.blurs.values();
        let count = if blurs.any(|blur| blur.each.is_some()) {
            self.slots.stops.to_string()
        } else {
            format!("i32({}.x)", self.slot(FX_SLOTS + param.slot))
        };
        self.add_member(&format!("{name}_count"), "i32", count);
    }

    fn add_sources(&mut self) {
        for (name, body) in SOURCES.iter().zip(self.slots.sources) {
            let converted = format!("{}({body})", self.slots.convert);
            self.add_function(&format!("{name}(p: vec2f) -> vec4f"), &converted);
        }
    }

    fn finish(self) -> String {
        let fx: Vec<String> = (0..FX_SLOTS).map(|index| self.slot(index)).collect();
        let fx = fx.join(", ");
        let declarations = self.lines.join("\n");
        let members = self.members.join(", ");
        let values = self.member_values.join(", ");
        format!(
            "{declarations}
            struct Params {{ {members} }}
            var<private> params: Params;
            fn fxrun_begin() {{ fx = fxrun_fx({fx}); params = Params({values}); }}\n"
        )
    }
}
