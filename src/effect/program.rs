//! One pass over a picture: read it, hand the colour through some steps, and store it.

use std::{fmt::Write, sync::Arc};

use super::{
    Shader, Space,
    glue::{self, FX_SLOTS, ShaderSlots},
    wgsl,
};
use crate::{linker::Linker, value::wgsl_constants};

/// The shape of a pass. Its values are uniforms, so equal programs share one pipeline.
#[derive(Clone, Debug, Hash)]
pub struct Program {
    /// Whether pictures between passes hold linear light.
    pub linear: bool,
    /// Whether there is a background behind everything.
    pub opaque: bool,
    /// Whether it works on the whole picture, and that has no such background. A node's layer is
    /// not the whole picture.
    pub transparent_picture: bool,
    /// Whether any colour table that it reads has a 1D part.
    pub has_1d_tables: bool,
    pub input: Input,
    pub steps: Vec<Step>,
    pub output: Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The texel under the pixel.
    Same,
    /// The nearest texel of a picture of another size.
    Nearest,
    /// The mean of a square of texels, each taken through the steps first.
    Mean(u32),
    /// The texel under the pixel, as a file has it.
    File {
        conversion: FileConversion,
        is_straight: bool,
    },
    /// No texture: summed light over a flat colour.
    SummedLight,
}

/// What takes a file's values to the scene's space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileConversion {
    Keep,
    /// From sRGB to light.
    Decode,
    Encode,
}

#[derive(Clone, Debug, Hash)]
pub enum Step {
    /// Takes a slot for its weight, [`Step::MASK_SLOTS`] if `masked`, then the shader's own.
    Effect {
        shader: Arc<Shader>,
        masked: bool,
        stops: usize,
    },
    /// Prepares a blur's input with the function that its `of` names.
    BlurInput {
        shader: Arc<Shader>,
        blur: usize,
        stops: usize,
    },
    /// Takes one slot, and a texture if the exposure is metered. `curves` has a bit for each that
    /// it may be given.
    Display { metered: bool, curves: u8 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// For another pass to read.
    Working,
    /// In whatever space the last step left it.
    AsIs,
    /// Linear light, premultiplied.
    Light,
    /// The same, after the effects of every layer. No display transform limits it, as HDR video
    /// needs.
    Hdr,
    /// For the eye. `decoded` suits a target that encodes for itself.
    Encoded { alpha: Alpha, decoded: bool },
}

/// How a transparent background is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Alpha {
    /// Colour apart from alpha, as image editors expect. Added light raises alpha to hold it.
    #[default]
    Straight,
    /// Colour times alpha. Added light is colour without alpha.
    Premultiplied,
}

impl Step {
    pub const MASK_SLOTS: usize = 4;

    pub fn shader(&self) -> Option<&Shader> {
        if let Self::Effect { shader, .. } | Self::BlurInput { shader, .. } = self {
            Some(shader)
        } else {
            None
        }
    }

    pub fn slots(&self) -> usize {
        match self {
            Self::Effect {
                shader,
                masked,
                stops,
            } => {
                1 + usize::from(*masked) * Self::MASK_SLOTS
                    + FX_SLOTS
                    + shader.header.slots()
                    + shader.header.blur_count(*stops)
            }
            Self::BlurInput { shader, stops, .. } => {
                FX_SLOTS + shader.header.slots() + shader.header.blur_count(*stops)
            }
            Self::Display { .. } => 1,
        }
    }

    pub fn textures(&self) -> usize {
        match self {
            Self::Effect { shader, stops, .. } | Self::BlurInput { shader, stops, .. } => {
                shader.header.textures(*stops)
            }
            Self::Display { metered, .. } => usize::from(*metered),
        }
    }
}

impl Program {
    /// The slots before the first step's, as `shaders/post/frame.wgsl` reads them.
    pub const FRAME_SLOTS: usize = 5;

    /// Adds its `shade(pixel) -> vec4f` to a shader, with all that it needs. The input is texture 0.
    pub fn add_to(&self, linker: &mut Linker) {
        let mut text = String::new();
        let mut body = String::new();
        let mut slot = Self::FRAME_SLOTS;
        let mut texture = 1;
        let mut encoded = !self.linear;
        for (index, step) in self.steps.iter().enumerate() {
            let suffix = format!("_step{index}");
            match step {
                Step::Effect { shader, stops, .. } | Step::BlurInput { shader, stops, .. } => {
                    let wanted = shader.header.space == Space::Display || !self.linear;
                    let _ = writeln!(
                        body,
                        "c = {}(c);",
                        self.conversion(std::mem::replace(&mut encoded, wanted), wanted)
                    );
                    let (sources, convert) = match shader.pointwise {
                        true => (["fxrun_carried"; 3], ""),
                        false => (
                            [
                                "fxrun_source(p)",
                                "fxrun_source_clamped(p)",
                                "fxrun_source_nearest(p)",
                            ],
                            self.conversion(!self.linear, wanted),
                        ),
                    };
                    let own = FX_SLOTS + shader.header.slots() + shader.header.blur_count(*stops);
                    let place = ShaderSlots {
                        slot: slot + step.slots() - own,
                        texture,
                        stops: *stops,
                        sources,
                        convert,
                    };
                    text += &glue::instance(shader, &place, &suffix);
                    body += &step_call(step, slot, &suffix);
                }
                Step::Display { metered, curves } => {
                    let exposure = match metered {
                        true => format!("textureLoad(fxrun_texture_{texture}, vec2i(), 0).r"),
                        false => format!("fxrun_values[{slot}].x"),
                    };
                    let working =
                        self.conversion(std::mem::replace(&mut encoded, true), !self.linear);
                    let tone = format!("fxrun_Tone({exposure}, fxrun_values[{slot}].y, {curves}u)");
                    let _ = writeln!(
                        body,
                        "c = fxrun_display(fxrun_light({working}(c)), {tone});"
                    );
                }
            }
            slot += step.slots();
            texture += step.textures();
        }
        text += &wgsl_constants![FXRUN_LINEAR = self.linear, FXRUN_OPAQUE = self.opaque];
        text += &glue::resources(slot, texture);
        let _ = writeln!(
            text,
            "fn fxrun_steps(pixel: vec2f, input: vec4f) -> vec4f {{\nvar c = input;\nlet p = fxrun_point(pixel);\n{body}return c;\n}}"
        );
        let _ = writeln!(
            text,
            "fn shade(pixel: vec2f) -> vec4f {{\n{}\nreturn {};\n}}",
            self.read(),
            self.store(encoded)
        );
        linker.provide("pipeline/effects", text);
        wgsl::provide_library(linker, self.has_1d_tables);
        glue::import_for_instances(linker);
        for name in [
            "post/frame",
            "post/import",
            "post/source",
            "post/transparency",
            "post/display",
            "post/region",
        ] {
            linker.import(name);
        }
        if self.input == Input::SummedLight {
            linker.import("post/summed_light");
        }
    }

    /// The name of the function between the two spaces; empty where they are the same.
    fn conversion(&self, from_encoded: bool, to_encoded: bool) -> &'static str {
        match (from_encoded, to_encoded) {
            (false, true) if self.transparent_picture => "fxrun_picture_to_encoded",
            (true, false) if self.transparent_picture => "fxrun_picture_to_linear",
            (false, true) => "to_encoded",
            (true, false) => "to_linear",
            _ => "",
        }
    }

    fn read(&self) -> String {
        match self.input {
            Input::Same => "let c = fxrun_steps(pixel, fxrun_load(vec2i(pixel)));".into(),
            Input::Nearest => "let c = fxrun_steps(pixel, fxrun_load_resized(pixel));".into(),
            Input::File {
                conversion,
                is_straight,
            } => {
                let decodes = conversion == FileConversion::Decode;
                let encodes = conversion == FileConversion::Encode;
                let encoding = format!("fxrun_Encoding({decodes}, {encodes}, {is_straight})");
                let texel = format!("fxrun_import(fxrun_load(vec2i(pixel)), {encoding}, 0.0)");
                format!("let c = fxrun_steps(pixel, {texel});")
            }
            Input::SummedLight => {
                let texel = "with_summed_light(pixel, light_window.background)";
                format!("let c = fxrun_steps(pixel, {texel});")
            }
            Input::Mean(n) => {
                let tap = |index: u32| {
                    format!(
                        "fxrun_tap(vec2i(pixel) * {n} + vec2i({}, {}))",
                        index % n,
                        index / n
                    )
                };
                let taps: Vec<_> = (0..n * n)
                    .map(|index| format!("c += {};", tap(index)))
                    .collect();
                format!("var c = vec4f();\n{}\nc /= {}.0;", taps.join("\n"), n * n)
            }
        }
    }

    fn store(&self, encoded: bool) -> String {
        let to = |wanted: bool| format!("{}(c)", self.conversion(encoded, wanted));
        match self.output {
            Output::AsIs => "c".into(),
            Output::Working => to(!self.linear),
            Output::Light | Output::Hdr => format!("fxrun_light({})", to(!self.linear)),
            Output::Encoded { alpha, decoded } => format!(
                "fxrun_encode({}, pixel, {}, {decoded})",
                to(true),
                alpha == Alpha::Straight
            ),
        }
    }
}

fn step_call(step: &Step, slot: usize, suffix: &str) -> String {
    let begin = format!("fxrun_carried = c; fxrun_begin{suffix}();");
    match step {
        Step::Effect { masked, shader, .. } => {
            let at = |offset: usize| format!("fxrun_values[{}]", slot + offset);
            let mask = if *masked {
                format!(
                    "fxrun_region_weight(p, {}.y, {}, {}, {}, {})",
                    at(0),
                    at(1),
                    at(2),
                    at(3),
                    at(4)
                )
            } else {
                "1.0".into()
            };
            // A warp eases in by its intensity; cross-faded, it would show twice.
            let eases = *masked
                && shader.header.fades_itself
                && !shader.header.prepares()
                && shader.header.runs_at_zero.is_none();
            let (ease, share) = if eases {
                (format!("fx{suffix}.intensity *= mask;"), "1.0")
            } else {
                (String::new(), "mask")
            };
            format!(
                "{{ let mask = {mask}; if {0}.x * mask > 0.0 {{ {begin} {ease} c = fxrun_settle(c, effect{suffix}(p), {0}.x * {share}); }} }}\n",
                at(0)
            )
        }
        Step::BlurInput { shader, blur, .. } => match &shader.header.blurs[*blur].of {
            Some(function) => {
                format!("{begin} c = fxrun_settle(vec4f(), {function}{suffix}(c), 1.0);\n")
            }
            None => String::new(),
        },
        Step::Display { .. } => String::new(),
    }
}
