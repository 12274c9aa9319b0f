//! A *stage* is a function of an effect's that is worked out into a picture first. The effect then
//! reads that picture, so neighbouring pixels share the work.

use glam::{UVec2, Vec2};

use super::{context::PostOptions, fusion::ChainStep};
use crate::effect::{Input, Output, Program, Step};

/// For a picture of `size` pixels, whose stage has texels at most `spacing` pixels apart. The
/// outermost texels lie on the outermost pixels, so nothing is read beyond them.
pub fn texels_per_pixel(size: UVec2, spacing: f32) -> Vec2 {
    let gaps = (size.as_vec2() - 1.0).max(Vec2::ONE);
    (gaps / spacing).ceil() / gaps
}

/// The program of each stage of an effect; none for another step.
pub fn programs(member: &ChainStep, options: PostOptions) -> Vec<Program> {
    let Step::Effect {
        shader,
        masked,
        stops,
    } = &member.step
    else {
        return Vec::new();
    };
    let program = |stage: usize| {
        let step = Step::Stage {
            shader: shader.clone(),
            stage,
            masked: *masked,
            stops: *stops,
        };
        Program {
            has_1d_tables: member.has_1d_table,
            ..options.program(Input::Same, vec![step], Output::AsIs)
        }
    };
    (0..shader.header.stages.len()).map(program).collect()
}
