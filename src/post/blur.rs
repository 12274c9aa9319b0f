//! Gaussian blurs. A picture is halved until its σ is a few texels, so a wide blur costs no more
//! than a narrow one.

use std::sync::Arc;

use glam::{BVec2, UVec2, Vec2, Vec4};

use super::{
    context::{PassGeometry, PostContext, PostOptions},
    fullscreen,
    pictures::{DrawnNodes, picture_textures},
    program::shader_bindings,
    values::{Applied, BlurShape},
};
use crate::{
    effect::{Edge, Input, Output, Program, Shader, Space, Step},
    graph::{Bindings, COLOR_FORMAT, Graph, PipelineList, ShaderFile, TextureId},
    scene::Executor,
    value::wgsl_struct,
};

/// The least σ in texels that a bilinear enlargement leaves smooth.
const SMOOTH_SIGMA: f32 = 2.0;
/// A rough blur takes these narrower ones, in pixels, for its first halvings, which cost the most.
const ROUGH_SIGMAS: [f32; 3] = [1.0, 3.5, 9.0];
/// In texels squared. A rough blur adds up to this much in one pass. More would look like a box.
const MOST_SOFTENING: f32 = 0.5;
/// A Gaussian is cut off at this many σ.
const SIGMAS_OF_REACH: f32 = 3.0;
/// In pixels squared. Less than this is not worth a pass.
const LEAST_VARIANCE: f32 = 0.02;
/// What the 1 3 3 1 filter of halving adds, in texels squared.
const HALVING_VARIANCE: f32 = 0.75;
/// The pixels along a texel's side that preparing an input may choose from.
const INPUT_REDUCTIONS: [u32; 3] = [4, 2, 1];

const HALVE: ShaderFile = ShaderFile::new("post/halve").sharing(&[Halving::LAYOUT]);
const SOFTEN: ShaderFile = ShaderFile::new("post/soften").sharing(&[Softening::LAYOUT]);
const GAUSSIAN: ShaderFile = ShaderFile::new("post/gaussian").sharing(&[Gaussian::LAYOUT]);
const ADD_OCTAVE: ShaderFile = ShaderFile::new("post/add_octave").sharing(&[OctaveSum::LAYOUT]);

wgsl_struct! {
    struct Halving {
        input_size: Vec2,
        /// 1 for each axis that is halved, and else 0.
        axes: Vec2,
        /// The share of the edge's colour that lies beyond it: 0 or 1.
        beyond_edge: f32,
        padding: f32,
    }
}

wgsl_struct! {
    struct Softening {
        input_size: Vec2,
        /// In texels squared.
        variance: Vec2,
        beyond_edge: f32,
        padding: f32,
    }
}

wgsl_struct! {
    struct Gaussian {
        input_size: Vec2,
        direction: Vec2,
        beyond_edge: f32,
        /// In texels, as the next is.
        sigma: f32,
        reach: f32,
        padding: f32,
    }
}

wgsl_struct! {
    struct OctaveSum {
        coarse_size: Vec2,
        /// Coarse texels for each fine one.
        coarse_scale: Vec2,
        fine_weight: f32,
        coarse_weight: f32,
    }
}

/// A picture on its way to being blurred.
#[derive(Clone, Copy)]
struct Level {
    texture: TextureId,
    /// Pixels along a texel's sides.
    texel_size: Vec2,
    /// How much it is blurred already, in pixels squared.
    variance: Vec2,
}

pub struct Blurred {
    pub texture: TextureId,
    pub texels_per_pixel: Vec2,
}

/// Makes the blurs of one effect.
pub struct Blurrer<'a> {
    context: &'a PostContext,
    effect: &'a Applied<'a>,
    input: TextureId,
    /// The middle of the effect's frame there.
    center: Vec2,
    /// Blurs of one input begin alike, so each halving is kept, by its texture, axes and edge.
    halvings: Vec<((TextureId, BVec2, Edge), Level)>,
}

impl<'a> Blurrer<'a> {
    pub fn new(
        context: &'a PostContext,
        effect: &'a Applied<'a>,
        input: TextureId,
        center: Vec2,
    ) -> Self {
        Self {
            context,
            effect,
            input,
            center,
            halvings: Vec::new(),
        }
    }

    pub fn blur(&mut self, graph: &mut Graph, shape: &BlurShape) -> Blurred {
        let Self {
            context,
            effect,
            input,
            ..
        } = *self;
        let executor = context.options.executor;
        let mut level = if needs_preparing(effect.shader, shape.index, context.options) {
            prepare_input(graph, context, input, self.center, effect, shape)
        } else {
            Level {
                texture: input,
                texel_size: Vec2::ONE,
                variance: Vec2::ZERO,
            }
        };
        let mut octaves = Vec::new();
        for octave in octaves_of(shape, context.view_size) {
            level = self.shrink(graph, level, octave.sigma, shape);
            level = widen(graph, executor, level, octave.sigma, shape);
            octaves.push((level, octave.weight));
        }
        add_octaves(graph, executor, octaves)
    }

    /// Halves a level for as long as a σ of `sigma` pixels allows.
    fn shrink(
        &mut self,
        graph: &mut Graph,
        mut level: Level,
        sigma: Vec2,
        shape: &BlurShape,
    ) -> Level {
        loop {
            let least = level
                .texel_size
                .map(|side| least_sigma_to_halve(side, shape));
            let axes = sigma.cmpge(least);
            if !axes.any() {
                return level;
            }
            let key = (level.texture, axes, shape.edge);
            if let Some((_, halved)) = self.halvings.iter().find(|(known, _)| *known == key) {
                level = *halved;
                continue;
            }
            level = halve(
                graph,
                self.context.options.executor,
                level,
                axes.into(),
                shape.edge,
            );
            self.halvings.push((key, level));
        }
    }
}

/// In pixels, for texels with this side.
fn least_sigma_to_halve(side: f32, shape: &BlurShape) -> f32 {
    let rough = ROUGH_SIGMAS.get((side as u32).ilog2() as usize);
    let rough = rough.copied().filter(|_| shape.is_rough);
    rough.unwrap_or(2.0 * SMOOTH_SIGMA * side)
}

/// Each comes with its weight, finest first.
fn add_octaves(graph: &mut Graph, executor: Executor, mut octaves: Vec<(Level, f32)>) -> Blurred {
    // From the coarsest up, so that each sum is made at the size of its finer part.
    let (mut sum, mut sum_weight) = octaves.pop().expect("the blur itself is one");
    for (fine, fine_weight) in octaves.into_iter().rev() {
        let values = graph.uniform(&OctaveSum {
            coarse_size: graph.size(sum.texture).as_vec2(),
            coarse_scale: fine.texel_size / sum.texel_size,
            fine_weight,
            coarse_weight: sum_weight,
        });
        let bindings = Bindings::new()
            .read("values", values)
            .read("fine", fine.texture)
            .read("coarse", sum.texture);
        let size = graph.size(fine.texture);
        let texture = fullscreen::filter(graph, executor, ADD_OCTAVE, bindings, size);
        sum = Level { texture, ..fine };
        sum_weight = 1.0;
    }
    Blurred {
        texture: sum.texture,
        texels_per_pixel: 1.0 / sum.texel_size,
    }
}

struct Octave {
    sigma: Vec2,
    weight: f32,
}

/// The blur itself, and with `scatter` ever wider ones, up to a quarter of the view. Their weights
/// add up to 1.
fn octaves_of(shape: &BlurShape, view_size: UVec2) -> Vec<Octave> {
    let widest = view_size.max_element() as f32 / 4.0;
    let mut octaves = vec![Octave {
        sigma: shape.sigma,
        weight: 1.0,
    }];
    let mut sigma = shape.sigma.max(Vec2::ONE);
    while shape.scatter > 0.0 && sigma.max_element() < widest {
        // The widest fades in as it comes to fit, so that nothing pops while σ changes.
        let fit = (widest / sigma.max_element()).log2().min(1.0);
        let weight = shape.scatter.powi(octaves.len() as i32) * fit;
        sigma *= 2.0;
        octaves.push(Octave { sigma, weight });
    }
    let total: f32 = octaves.iter().map(|octave| octave.weight).sum();
    for octave in &mut octaves {
        octave.weight /= total;
    }
    octaves
}

/// Whether one blur of a texture gives that of each picture in it, if those are far enough apart.
pub fn suits_cells(shader: &Shader, options: PostOptions) -> bool {
    let mut blurs = shader.header.blurs.values().enumerate();
    blurs.all(|(index, blur)| blur.scatter.is_none() && !needs_preparing(shader, index, options))
}

/// In pixels: a multiple of the side of the texels that a blur ends with.
pub fn coarsest_texel(shape: &BlurShape) -> u32 {
    let mut side = 1;
    while shape.sigma.max_element() >= least_sigma_to_halve(side as f32, shape) {
        side *= 2;
    }
    side
}

/// In pixels: the farthest that a blur carries any colour.
pub fn spread(shape: &BlurShape) -> u32 {
    (SIGMAS_OF_REACH * shape.sigma.max_element()).ceil() as u32 + 3 * coarsest_texel(shape)
}

/// Whether the input must first go through the shader's `of` function, or into its colour space.
fn needs_preparing(shader: &Shader, blur: usize, options: PostOptions) -> bool {
    let changes_space = options.is_linear && shader.header.space == Space::Display;
    shader.header.blurs[blur].of.is_some() || changes_space
}

fn preparing_program(step: Step, reduction: u32, options: PostOptions) -> Program {
    Program {
        opaque: false,
        has_1d_tables: true,
        ..options.program(Input::Mean(reduction), vec![step], Output::AsIs)
    }
}

/// That pass also shrinks the picture, as far as the blur allows.
fn prepare_input(
    graph: &mut Graph,
    context: &PostContext,
    input: TextureId,
    center: Vec2,
    effect: &Applied,
    shape: &BlurShape,
) -> Level {
    let is_smooth = |&side: &u32| shape.sigma.min_element() >= SMOOTH_SIGMA * side as f32;
    let side = INPUT_REDUCTIONS.into_iter().find(is_smooth).unwrap_or(1);
    let input_size = graph.size(input);
    let output_size = input_size.map(|length| length.div_ceil(side));

    let frame = context.frame_uniform(
        graph,
        PassGeometry {
            input_center: center,
            output_center: center,
            input_size,
            output_size,
            repeats_edge: shape.edge == Edge::Repeat,
        },
    );
    let mut values = effect.values.to_vec();
    // The effect's own blurs, distances and stages do not exist yet, but keep their places.
    let scaled_pictures = effect.shader.header.scaled_pictures(effect.stops);
    values.resize(values.len() + scaled_pictures, Vec4::ONE);
    let own_textures = effect.shader.header.textures(effect.stops);
    let mut textures = vec![Some(input)];
    textures.resize(1 + own_textures - effect.pictures.len(), None);
    textures.extend(picture_textures(
        graph,
        &effect.pictures,
        &DrawnNodes::default(),
    ));
    let bindings = shader_bindings(graph, &values, &textures).and(&frame);

    let step = Step::BlurInput {
        shader: effect.shader.clone(),
        blur: shape.index,
        stops: effect.stops,
    };
    let program = preparing_program(step, side, context.options);
    let texture = graph.padded_texture(output_size, COLOR_FORMAT);
    let label = format!("{} input", effect.name);
    let executor = context.options.executor;
    fullscreen::run(graph, executor, label, program, bindings, texture);
    let box_variance = (side * side - 1) as f32 / 12.0;
    Level {
        texture,
        texel_size: Vec2::splat(side as f32),
        variance: Vec2::splat(box_variance),
    }
}

/// Takes a level on to a σ of `sigma` pixels, counting what the last enlargement will add.
fn widen(
    graph: &mut Graph,
    executor: Executor,
    mut level: Level,
    sigma: Vec2,
    shape: &BlurShape,
) -> Level {
    let beyond_edge = f32::from(shape.edge == Edge::Repeat);
    let enlargement = (level.texel_size * level.texel_size - 1.0) / 6.0;
    let missing = (sigma * sigma - level.variance - enlargement).max(Vec2::ZERO);
    let size = graph.size(level.texture);
    level.variance += missing;
    let in_texels = missing / (level.texel_size * level.texel_size);
    let is_slight = in_texels.max_element() <= MOST_SOFTENING;
    if shape.is_rough && is_slight && missing.max_element() > LEAST_VARIANCE {
        let values = graph.uniform(&Softening {
            input_size: size.as_vec2(),
            variance: in_texels,
            beyond_edge,
            padding: 0.0,
        });
        let bindings = Bindings::new()
            .read("values", values)
            .read("input", level.texture);
        level.texture = fullscreen::filter(graph, executor, SOFTEN, bindings, size);
        return level;
    }
    for axis in 0..2 {
        if missing[axis] <= LEAST_VARIANCE {
            continue;
        }
        let sigma_in_texels = missing[axis].sqrt() / level.texel_size[axis];
        let reach = SIGMAS_OF_REACH * sigma_in_texels;
        let values = graph.uniform(&Gaussian {
            input_size: size.as_vec2(),
            direction: Vec2::AXES[axis],
            beyond_edge,
            sigma: sigma_in_texels,
            // A halo can do without the faint texel at the cut, which often saves two taps.
            reach: if shape.is_rough {
                reach.floor()
            } else {
                reach.ceil()
            },
            padding: 0.0,
        });
        let bindings = Bindings::new()
            .read("values", values)
            .read("input", level.texture);
        level.texture = fullscreen::filter(graph, executor, GAUSSIAN, bindings, size);
    }
    level
}

fn halve(graph: &mut Graph, executor: Executor, level: Level, axes: Vec2, edge: Edge) -> Level {
    let input_size = graph.size(level.texture).as_vec2();
    let values = graph.uniform(&Halving {
        input_size,
        axes,
        beyond_edge: f32::from(edge == Edge::Repeat),
        padding: 0.0,
    });
    let bindings = Bindings::new()
        .read("values", values)
        .read("input", level.texture);
    let shrink = 1.0 + axes;
    let size = (input_size / shrink).ceil().as_uvec2();
    Level {
        texture: fullscreen::filter(graph, executor, HALVE, bindings, size),
        texel_size: level.texel_size * shrink,
        variance: level.variance + HALVING_VARIANCE * axes * level.texel_size * level.texel_size,
    }
}

/// What the blurs of an effect can need, whatever its values.
pub fn list_pipelines(
    shader: &Arc<Shader>,
    stops: usize,
    options: PostOptions,
    list: &mut PipelineList,
) {
    let executor = options.executor;
    for (index, blur) in shader.header.blurs.values().enumerate() {
        list.insert(fullscreen::filter_pipeline(HALVE, executor));
        list.insert(fullscreen::filter_pipeline(GAUSSIAN, executor));
        if blur.rough {
            list.insert(fullscreen::filter_pipeline(SOFTEN, executor));
        }
        if blur.scatter.is_some() {
            list.insert(fullscreen::filter_pipeline(ADD_OCTAVE, executor));
        }
        if !needs_preparing(shader, index, options) {
            continue;
        }
        for reduction in INPUT_REDUCTIONS {
            let step = Step::BlurInput {
                shader: shader.clone(),
                blur: index,
                stops,
            };
            let program = preparing_program(step, reduction, options);
            let target = fullscreen::working_desc();
            list.insert(fullscreen::pipeline(program, target, executor));
        }
    }
}
