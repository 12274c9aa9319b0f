//! Fuses a list of effects into the fewest passes.
//!
//! A pass is one effect that may sample anywhere, then any number that read only their own pixel.
//! An idle effect keeps its place, so crossing a region or tuning a value compiles nothing.

use std::ops::Range;

use super::context::PostOptions;
use crate::effect::{Input, Output, Program, Step};

/// What one pass may use under wgpu's default limits, beside its input and the frame's slots.
const MOST_TEXTURES: usize = 15;
const MOST_SLOTS: usize = 4000;
/// Drivers take too long over a shader with more.
const MOST_STEPS: usize = 32;

/// A step with all that decides its pass, but none of its values.
#[derive(Clone, Debug, Hash)]
pub struct ChainStep {
    pub step: Step,
    /// Whether a colour table that it reads has a 1D part.
    pub has_1d_table: bool,
    /// It comes and goes, so it gets a pass of its own and leaves the others' pipelines alone.
    pub is_transient: bool,
}

impl ChainStep {
    pub fn display(metered: bool, curves: u8) -> Self {
        Self {
            step: Step::Display { metered, curves },
            has_1d_table: false,
            is_transient: false,
        }
    }

    /// Whether it reads more of its input than its own pixel.
    fn samples_around(&self) -> bool {
        let shader = self.step.shader();
        shader.is_some_and(|shader| !shader.pointwise || shader.header.prepares())
    }
}

pub struct FusedPass {
    /// Its part of the chain.
    pub steps: Range<usize>,
    pub program: Program,
    /// Whether it can take its input from a file or from summed light, without a texture between.
    pub reads_only_own_pixel: bool,
}

/// The last pass stores `output`, even if that leaves it no steps.
pub fn fuse(chain: &[ChainStep], options: PostOptions, output: Output) -> Vec<FusedPass> {
    let pass = |range: Range<usize>, output: Output| {
        let members = &chain[range.clone()];
        let steps = members.iter().map(|member| member.step.clone()).collect();
        FusedPass {
            steps: range,
            program: Program {
                has_1d_tables: members.iter().any(|member| member.has_1d_table),
                ..options.program(Input::Same, steps, output)
            },
            reads_only_own_pixel: !members.iter().any(ChainStep::samples_around),
        }
    };
    let mut passes = Vec::new();
    let mut start = 0;
    while start < chain.len() {
        let end = start + fusable(&chain[start..], options);
        let can_finish = end == chain.len() && !chain[start].is_transient;
        if can_finish {
            passes.push(pass(start..end, output));
            return passes;
        }
        passes.push(pass(start..end, Output::Working));
        start = end;
    }
    if output != Output::Working {
        passes.push(pass(start..start, output));
    }
    passes
}

/// How many steps the next pass takes: at least one.
fn fusable(chain: &[ChainStep], options: PostOptions) -> usize {
    let head = &chain[0];
    if !options.fuses || head.is_transient {
        return 1;
    }
    let mut textures = head.step.textures();
    let mut slots = head.step.slots();
    let mut count = 1;
    for next in &chain[1..] {
        textures += next.step.textures();
        slots += next.step.slots();
        let has_room = textures <= MOST_TEXTURES && slots <= MOST_SLOTS && count < MOST_STEPS;
        if !has_room || next.samples_around() || next.is_transient {
            break;
        }
        count += 1;
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{effect::built_in, scene::Executor};

    const OPTIONS: PostOptions = PostOptions {
        executor: Executor::Raster,
        fuses: true,
        is_linear: true,
        is_opaque: true,
        is_layer: false,
    };

    /// A name that ends in `?` is transient.
    fn chain(names: &[&str]) -> Vec<ChainStep> {
        let step = |name: &&str| ChainStep {
            step: Step::Effect {
                shader: built_in(name.trim_end_matches('?')).unwrap().clone(),
                masked: false,
                stops: 0,
            },
            has_1d_table: false,
            is_transient: name.ends_with('?'),
        };
        names.iter().map(step).collect()
    }

    fn lengths(names: &[&str], options: PostOptions, output: Output) -> Vec<usize> {
        let passes = fuse(&chain(names), options, output);
        passes.iter().map(|pass| pass.steps.len()).collect()
    }

    #[test]
    fn an_effect_that_samples_around_begins_a_pass() {
        let names = ["Grayscale", "Vignette", "Wave", "Contrast", "Bloom"];
        assert_eq!(lengths(&names, OPTIONS, Output::Light), [2, 2, 1]);
    }

    #[test]
    fn a_transient_effect_is_alone_and_never_stores_the_output() {
        let names = [
            "Grayscale",
            "Vignette?",
            "Contrast",
            "Exposure",
            "Vignette?",
        ];
        assert_eq!(lengths(&names, OPTIONS, Output::Light), [1, 1, 2, 1, 0]);
        assert_eq!(lengths(&names, OPTIONS, Output::Working), [1, 1, 2, 1]);
    }

    #[test]
    fn a_long_chain_is_cut_and_an_unfused_one_is_all_apart() {
        assert_eq!(
            lengths(&["Contrast"; 70], OPTIONS, Output::Light),
            [32, 32, 6]
        );
        let unfused = PostOptions {
            fuses: false,
            ..OPTIONS
        };
        assert_eq!(lengths(&["Contrast"; 3], unfused, Output::Light), [1, 1, 1]);
    }

    #[test]
    fn only_the_last_pass_stores_the_output() {
        let passes = fuse(&chain(&["Wave", "Wave"]), OPTIONS, Output::Light);
        let outputs: Vec<_> = passes.iter().map(|pass| pass.program.output).collect();
        assert_eq!(outputs, [Output::Working, Output::Light]);
    }
}
