//! Runs effects and the display transform over a picture.

use glam::{Vec2, Vec4};

use super::{
    arguments::{EffectTextures, write_effect_values},
    context::{PassGeometry, PostContext},
    fullscreen,
    fusion::{ChainStep, FusedPass, fuse},
    import::Import,
    pictures::{DrawnNodes, ShaderPicture},
    program::shader_bindings,
    stages,
    summed_light::SummedLight,
    values::Applied,
};
use crate::{
    assets::has_1d_part,
    effect::{Input, Output, Step},
    graph::{Bindings, COLOR_FORMAT, Graph, TextureId},
    scene::Curve,
    world::Area,
};

/// One thing that is done to a picture, with its values.
#[derive(Clone, Copy)]
pub enum Operation<'a> {
    Effect(&'a Applied<'a>),
    Display(DisplayTransform),
}

#[derive(Clone, Copy)]
pub struct DisplayTransform {
    pub exposure: f32,
    /// One texel that takes the place of `exposure`.
    pub metered_exposure: Option<TextureId>,
    pub curve: Curve,
    /// A bit for each curve that it may be given while the scene runs.
    pub possible_curves: u8,
}

impl Operation<'_> {
    fn is_idle(&self) -> bool {
        matches!(self, Self::Effect(effect) if effect.weight == 0.0)
    }

    pub(super) fn chain_step(&self) -> ChainStep {
        match self {
            Self::Effect(effect) => {
                let mut pictures = effect.pictures.iter().filter_map(ShaderPicture::given);
                ChainStep {
                    step: Step::Effect {
                        shader: effect.shader.clone(),
                        masked: effect.mask.is_some(),
                        stops: effect.stops,
                    },
                    has_1d_table: pictures.any(|picture| has_1d_part(picture)),
                    is_transient: effect.is_transient,
                }
            }
            Self::Display(display) => {
                ChainStep::display(display.metered_exposure.is_some(), display.possible_curves)
            }
        }
    }
}

/// What the first pass reads.
#[derive(Clone, Copy)]
pub enum PassInput {
    Texture(TextureId),
    /// This and the next need a pass that [can read directly](EffectPasses::can_read_directly).
    File(Import),
    Light {
        light: SummedLight,
        background: Vec4,
    },
}

/// Where and how the last pass stores its result.
#[derive(Clone, Copy)]
pub struct Destination {
    /// `None` for a new texture.
    pub texture: Option<TextureId>,
    pub output: Output,
}

impl Destination {
    /// A new picture for further passes.
    pub const WORKING: Self = Self {
        texture: None,
        output: Output::Working,
    };
}

/// Some operations, fused into passes.
pub struct EffectPasses<'a> {
    context: &'a PostContext,
    operations: &'a [Operation<'a>],
    nodes: &'a DrawnNodes,
    passes: Vec<FusedPass>,
    target: Option<TextureId>,
}

impl<'a> EffectPasses<'a> {
    /// `None` if they would leave the picture as it is.
    pub fn new(
        context: &'a PostContext,
        operations: &'a [Operation<'a>],
        nodes: &'a DrawnNodes,
        destination: Destination,
    ) -> Option<Self> {
        let chain: Vec<_> = operations.iter().map(Operation::chain_step).collect();
        let mut passes = fuse(&chain, context.options, destination.output);
        passes.retain(|pass| {
            let is_idle = operations[pass.steps.clone()]
                .iter()
                .all(Operation::is_idle);
            !is_idle || pass.program.output != Output::Working
        });
        (!passes.is_empty()).then_some(Self {
            context,
            operations,
            nodes,
            passes,
            target: destination.texture,
        })
    }

    /// Whether the input need not be made into a texture first.
    pub fn can_read_directly(&self) -> bool {
        self.context.options.fuses && self.passes[0].reads_only_own_pixel
    }

    /// `area` is where the input lies in the view. Returns the texture with the result.
    pub fn add_to(mut self, graph: &mut Graph, mut input: PassInput, area: Area) -> TextureId {
        let last = self.passes.pop().expect("there is at least one pass");
        for pass in std::mem::take(&mut self.passes) {
            let result = graph.padded_texture(area.size, COLOR_FORMAT);
            self.add_pass(graph, pass, input, area, result);
            input = PassInput::Texture(result);
        }
        let result = self
            .target
            .unwrap_or_else(|| graph.padded_texture(area.size, COLOR_FORMAT));
        self.add_pass(graph, last, input, area, result);
        result
    }

    fn add_pass(
        &self,
        graph: &mut Graph,
        pass: FusedPass,
        input: PassInput,
        area: Area,
        target: TextureId,
    ) {
        let operations = &self.operations[pass.steps];
        let (reading, input_texture) = match input {
            PassInput::Texture(texture) => (Input::Same, Some(texture)),
            PassInput::File(import) => {
                let reading = Input::File {
                    conversion: import.conversion,
                    is_straight: import.is_straight,
                };
                (reading, Some(import.texture))
            }
            PassInput::Light { .. } => (Input::SummedLight, None),
        };

        // Only a pass's first effect can move the frame's middle.
        let first_effect = operations.iter().find_map(|operation| match operation {
            Operation::Effect(effect) => Some(effect),
            Operation::Display(_) => None,
        });
        let corner = area.origin.as_vec2();
        let input_center = first_effect.map_or(Vec2::ZERO, |effect| effect.input_center) - corner;
        let output_center = first_effect.map_or(Vec2::ZERO, |effect| effect.output_center) - corner;
        let frame = self.context.frame_uniform(
            graph,
            PassGeometry {
                input_center,
                output_center,
                input_size: area.size,
                output_size: area.size,
                repeats_edge: true,
            },
        );
        // In the order that `Step` describes.
        let mut values = Vec::new();
        let mut textures = vec![input_texture];
        for operation in operations {
            match operation {
                Operation::Display(display) => {
                    let curve = f32::from(display.curve as u8);
                    values.push(Vec4::new(display.exposure, curve, 0.0, 0.0));
                    textures.extend(display.metered_exposure.map(Some));
                }
                Operation::Effect(effect) => {
                    let input = input_texture.filter(|_| !operation.is_idle());
                    let mut own = EffectTextures::new(
                        graph,
                        self.context,
                        effect,
                        input,
                        input_center,
                        self.nodes,
                    );
                    if let Some(input) = input {
                        self.add_stages(graph, effect, input, &frame, &mut own);
                    }
                    write_effect_values(effect, &own, area.size, &mut values);
                    textures.extend(own.textures);
                }
            }
        }

        let mut bindings = shader_bindings(graph, &values, &textures).and(&frame);
        if let PassInput::Light { light, background } = input {
            bindings = bindings.and(&light.read_bindings(graph, background));
        }
        let mut program = pass.program;
        program.input = reading;
        let executor = self.context.options.executor;
        fullscreen::run(
            graph,
            executor,
            label(operations),
            program,
            bindings,
            target,
        );
    }

    fn add_stages(
        &self,
        graph: &mut Graph,
        effect: &Applied,
        input: TextureId,
        frame: &Bindings,
        own: &mut EffectTextures,
    ) {
        if effect.stage_spacings.is_empty() {
            return;
        }
        let options = self.context.options;
        let sizes = own.reduce_stages(effect, graph.size(input));
        let mut values = Vec::new();
        write_effect_values(effect, own, graph.size(input), &mut values);
        let programs = stages::programs(&Operation::Effect(effect).chain_step(), options);
        for (program, size) in programs.into_iter().zip(sizes) {
            let textures = [&[Some(input)], &own.textures[..]].concat();
            let bindings = shader_bindings(graph, &values, &textures).and(frame);
            let target = graph.padded_texture(size, COLOR_FORMAT);
            let label = format!("{} stage", effect.name);
            fullscreen::run(graph, options.executor, label, program, bindings, target);
            own.add_stage(target);
        }
    }
}

/// The names of what runs, joined by `+`.
pub(super) fn label(operations: &[Operation]) -> String {
    let running = operations.iter().filter(|operation| !operation.is_idle());
    let names: Vec<&str> = running
        .map(|operation| match operation {
            Operation::Effect(effect) => effect.name,
            Operation::Display(_) => "display",
        })
        .collect();
    if names.is_empty() {
        "output".into()
    } else {
        names.join("+")
    }
}

/// Stores a finished picture in a target of another size. `filter` says how it is read.
pub fn resample(
    graph: &mut Graph,
    context: &PostContext,
    picture: TextureId,
    filter: Input,
    target: TextureId,
    output: Output,
) {
    let geometry = PassGeometry {
        input_center: Vec2::ZERO,
        output_center: Vec2::ZERO,
        input_size: graph.size(picture),
        output_size: graph.size(target),
        repeats_edge: true,
    };
    let frame = context.frame_uniform(graph, geometry);
    let bindings = shader_bindings(graph, &[], &[Some(picture)]).and(&frame);
    let program = context.options.program(filter, Vec::new(), output);
    let executor = context.options.executor;
    fullscreen::run(graph, executor, "output", program, bindings, target);
}
