//! Puts a behaviour's file into the particle shaders, with its loops bounded.

use super::{
    Shader, glue,
    shader::{SPAWN, UPDATE},
    wgsl,
};
use crate::{limits, linker::Linker, value::wgsl_constants};

/// Goes at the top of each loop. A particle takes thousands of steps in a seek, so a loop that never
/// ends would hang the GPU.
const TAKE_A_TURN: &str = " if fxrun_turns_left == 0u { break; } fxrun_turns_left--; ";
pub(super) const TURNS_LEFT: &str = "var<private> fxrun_turns_left: u32;\n";

/// Offers the module `pipeline/behavior`, which defines `call_spawn` and `call_update`. Each takes the
/// seconds that have passed since the clock in its values.
pub fn provide_behavior(linker: &mut Linker, behavior: Option<&Shader>) {
    let defines = |name: &str| behavior.is_some_and(|shader| shader.declared.contains(name));
    let mut text = wgsl_constants![SPAWNS = defines(SPAWN), UPDATES = defines(UPDATE)];
    let calls = [(SPAWN, "", ""), (UPDATE, ", seconds: f32", ", seconds")];
    for (name, parameters, arguments) in calls {
        text += &format!("fn call_{name}(later: f32, particle: Moving{parameters}) -> Moving {{\n");
        if defines(name) {
            text += "begin_behavior(later);\n";
            text += &format!("return {name}_behavior(particle{arguments}); }}\n");
        } else {
            text += "return particle; }\n";
        }
    }
    if let Some(shader) = behavior {
        let turns = limits::BEHAVIOR_TURNS;
        text += &format!(
            "fn begin_behavior(later: f32) {{
                fxrun_begin_behavior();
                fx_behavior.time += later;
                fx_behavior.fraction += later;
                fxrun_turns_left = {turns}u;
            }}\n"
        );
        text += TURNS_LEFT;
        text += &glue::textures(shader.header.textures(0));
        text += &with_bounded_loops(&glue::instance(shader, &glue::ALONE, "_behavior"));
        glue::import_for_instances(linker);
    }
    linker.provide_importing("pipeline/behavior", text, vec!["particles/moving"]);
}

pub(super) fn with_bounded_loops(text: &str) -> String {
    let mut bounded = text.to_owned();
    for body in wgsl::loop_bodies(text).into_iter().rev() {
        bounded.insert_str(body, TAKE_A_TURN);
    }
    bounded
}
