//! Writes the WGSL of a [`Program`].
//!
//! The result is one function, `shade(pixel)`. It reads the input, hands the colour `c` through
//! each step, and returns what is to be stored.

use super::{
    Alpha, FileConversion, Input, Output, PassFrame, Program, Shader, Space, Step, TEXTURE_NAMES,
    glue, interface::ShaderSlots, wgsl,
};
use crate::{linker::Linker, value::wgsl_constants};

/// The files of `shaders` whose functions the generated code calls.
const CALLED_FILES: [&str; 6] = [
    "post/frame",
    "post/import",
    "post/source",
    "post/transparency",
    "post/display",
    "post/region",
];

impl Program {
    /// Adds its `shade(pixel) -> vec4f` to a shader, with all that it needs. The input is texture 0.
    pub fn add_to(&self, linker: &mut Linker) {
        let mut writer = ProgramWriter {
            program: self,
            declarations: String::new(),
            statements: Vec::new(),
            slot: 0,
            texture: 1,
            space: self.working_space(),
        };
        for (index, step) in self.steps.iter().enumerate() {
            writer.add_step(step, &format!("_step{index}"));
        }
        linker.provide("pipeline/effects", writer.finish());
        linker.provide(PassFrame::LAYOUT.module, PassFrame::LAYOUT.wgsl());
        wgsl::provide_library(linker, self.has_1d_tables);
        glue::import_for_instances(linker);
        for name in CALLED_FILES {
            linker.import(name);
        }
        if self.input == Input::SummedLight {
            linker.import("post/summed_light");
        }
    }

    /// What pictures between passes hold.
    fn working_space(&self) -> Space {
        if self.linear {
            Space::Light
        } else {
            Space::Display
        }
    }

    /// The name of the function between the two spaces; empty where they are the same.
    fn conversion(&self, from: Space, to: Space) -> &'static str {
        match to {
            _ if from == to => "",
            Space::Display if self.transparent_picture => "fxrun_picture_to_encoded",
            Space::Light if self.transparent_picture => "fxrun_picture_to_linear",
            Space::Display => "to_encoded",
            Space::Light => "to_linear",
        }
    }
}

struct ProgramWriter<'a> {
    program: &'a Program,
    declarations: String,
    /// The body of `fxrun_steps`.
    statements: Vec<String>,
    /// Where the next step's values and textures begin.
    slot: usize,
    texture: usize,
    /// What `c` holds after the steps so far.
    space: Space,
}

impl ProgramWriter<'_> {
    /// The expression for one of this step's slots.
    fn slot(&self, offset: usize) -> String {
        format!("fxrun_values[{}]", self.slot + offset)
    }

    /// The expression for `c` in another space.
    fn color_in(&self, space: Space) -> String {
        format!("{}(c)", self.program.conversion(self.space, space))
    }

    /// `suffix` ends every name that the step's shader declares.
    fn add_step(&mut self, step: &Step, suffix: &str) {
        match step {
            Step::Effect {
                shader,
                masked,
                stops,
            } => {
                self.declare_shader(step, shader, *stops, suffix);
                self.call_effect(shader, *masked, suffix);
            }
            Step::BlurInput {
                shader,
                blur,
                stops,
            } => {
                self.declare_shader(step, shader, *stops, suffix);
                if let Some(function) = &shader.header.blurs[*blur].of {
                    self.statements.push(format!(
                        "fxrun_carried = c;
                        fxrun_begin{suffix}();
                        c = fxrun_settle(vec4f(), {function}{suffix}(c), 1.0);"
                    ));
                }
            }
            Step::Stage {
                shader,
                stage,
                masked,
                stops,
            } => {
                self.declare_shader(step, shader, *stops, suffix);
                let stages = &shader.header.stages;
                // The stages' sizes are its last slots.
                let shape = self.slot(step.slots() - stages.len() + stage);
                let function = &stages[*stage].of;
                let mask = self.mask(*masked);
                let ease = ease(shader, *masked, suffix).unwrap_or_default();
                self.statements.push(format!(
                    "{{
                        let p = fxrun_staged_point(pixel, {shape});
                        let mask = {mask};
                        fxrun_begin{suffix}();
                        {ease}
                        c = fxrun_storable({function}{suffix}(p));
                    }}"
                ));
            }
            Step::Display { metered, curves } => self.call_display(*metered, *curves),
        }
        self.slot += step.slots();
        self.texture += step.textures();
    }

    /// Also takes `c` to the space that the shader works in.
    fn declare_shader(&mut self, step: &Step, shader: &Shader, stops: usize, suffix: &str) {
        let working = self.program.working_space();
        let wanted = match shader.header.space {
            Space::Display => Space::Display,
            Space::Light => working,
        };
        self.statements
            .push(format!("c = {};", self.color_in(wanted)));
        self.space = wanted;

        let mut slots = ShaderSlots {
            slot: self.slot + step.weight_slots(),
            texture: self.texture,
            stops,
            sources: ["fxrun_carried"; 3],
            convert: "",
        };
        if !shader.pointwise {
            slots.sources = [
                "fxrun_source(p)",
                "fxrun_source_clamped(p)",
                "fxrun_source_nearest(p)",
            ];
            if shader.header.extends_edge {
                slots.sources[0] = "fxrun_source_extended(p)";
            }
            slots.convert = self.program.conversion(working, wanted);
        }
        self.declarations += &glue::instance(shader, &slots, suffix);
    }

    /// The expression for the weight of the step's region at `p`.
    fn mask(&self, is_masked: bool) -> String {
        if !is_masked {
            return "1.0".into();
        }
        let is_sphere = format!("{}.y", self.slot(0));
        let rows: Vec<_> = (1..=Step::MASK_SLOTS).map(|row| self.slot(row)).collect();
        format!("fxrun_region_weight(p, {is_sphere}, {})", rows.join(", "))
    }

    fn call_effect(&mut self, shader: &Shader, is_masked: bool, suffix: &str) {
        let weight = format!("{}.x", self.slot(0));
        let mask = self.mask(is_masked);
        let (ease, cross_fade) = match ease(shader, is_masked, suffix) {
            Some(statement) => (statement, weight.clone()),
            None => (String::new(), format!("{weight} * mask")),
        };
        self.statements.push(format!(
            "{{
                let mask = {mask};
                if {weight} * mask > 0.0 {{
                    fxrun_carried = c;
                    fxrun_begin{suffix}();
                    {ease}
                    c = fxrun_settle(c, effect{suffix}(p), {cross_fade});
                }}
            }}"
        ));
    }

    fn call_display(&mut self, is_metered: bool, curves: u8) {
        let slot = self.slot(0);
        let exposure = if is_metered {
            format!("textureLoad({}, vec2i(), 0).r", TEXTURE_NAMES[self.texture])
        } else {
            format!("{slot}.x")
        };
        let tone = format!("fxrun_Tone({exposure}, {slot}.y, {curves}u)");
        let color = self.color_in(self.program.working_space());
        self.statements
            .push(format!("c = fxrun_display(fxrun_light({color}), {tone});"));
        self.space = Space::Display;
    }

    /// The statements that read the input and take it through the steps, into `c`.
    fn read(&self) -> String {
        let texel = match self.program.input {
            Input::Same | Input::Cells => "fxrun_load(vec2i(pixel))".into(),
            Input::Nearest => "fxrun_load_resized(pixel)".into(),
            Input::SummedLight => "with_summed_light(pixel, light_window.background)".into(),
            Input::File {
                conversion,
                is_straight,
            } => {
                let decodes = conversion == FileConversion::Decode;
                let encodes = conversion == FileConversion::Encode;
                let encoding = format!("fxrun_Encoding({decodes}, {encodes}, {is_straight})");
                format!("fxrun_import(fxrun_load(vec2i(pixel)), {encoding}, 0.0)")
            }
            Input::Mean(side) => return read_mean(side),
        };
        format!("let c = fxrun_steps(pixel, {texel});")
    }

    /// The expression for what is stored.
    fn stored(&self) -> String {
        let working = self.color_in(self.program.working_space());
        match self.program.output {
            Output::AsIs => "c".into(),
            Output::Working => working,
            Output::Light | Output::Hdr => format!("fxrun_light({working})"),
            Output::Encoded { alpha, decoded } => {
                let encoded = self.color_in(Space::Display);
                let is_straight = alpha == Alpha::Straight;
                format!("fxrun_encode({encoded}, pixel, {is_straight}, {decoded})")
            }
            Output::Composited { decoded } => {
                let encoded = self.color_in(Space::Display);
                format!("fxrun_encode_composited({encoded}, pixel, {decoded})")
            }
        }
    }

    fn finish(self) -> String {
        let constants = wgsl_constants![
            FXRUN_LINEAR = self.program.linear,
            FXRUN_OPAQUE = self.program.opaque
        ];
        let resources = if self.program.input == Input::Cells {
            glue::resources_of_cells(self.slot, self.texture)
        } else {
            glue::resources_of_one_picture(self.slot, self.texture)
        };
        let declarations = &self.declarations;
        let steps = self.statements.join("\n");
        let read = self.read();
        let stored = self.stored();
        format!(
            "{declarations}{constants}{resources}
            fn fxrun_steps(pixel: vec2f, input: vec4f) -> vec4f {{
                var c = input;
                let p = fxrun_point(pixel);
                {steps}
                return c;
            }}
            fn shade(pixel: vec2f) -> vec4f {{
                {read}
                return {stored};
            }}\n"
        )
    }
}

/// At a region's edge, a warp eases in by its intensity. Cross-faded, it would show twice.
fn ease(shader: &Shader, is_masked: bool, suffix: &str) -> Option<String> {
    let header = &shader.header;
    let can_ease =
        header.fades_itself && !header.blurs_or_measures() && header.runs_at_zero.is_none();
    (is_masked && can_ease).then(|| format!("fx{suffix}.intensity *= mask;"))
}

/// Averages a square of texels. It is written out, so that no driver is left with a loop.
fn read_mean(side: u32) -> String {
    let mut text = String::from("var c = vec4f();\n");
    for y in 0..side {
        for x in 0..side {
            text += &format!("c += fxrun_tap(vec2i(pixel) * {side} + vec2i({x}, {y}));\n");
        }
    }
    text + &format!("c /= {}.0;", side * side)
}
