//! Runs one chain of effects on many small pictures at once. They lie apart in one texture, as its
//! *cells*, and each has values of its own. Blurs and distances are made of the whole texture.

use std::hash::{Hash, Hasher};

use glam::{UVec2, Vec2, Vec4};

use super::{
    arguments::{EffectTextures, write_effect_values},
    blur,
    context::{PassGeometry, PostContext, PostOptions},
    fullscreen,
    fusion::{ChainStep, FusedPass, fuse},
    passes::{Operation, label},
    pictures::{DrawnNodes, ShaderPicture},
    program::texture_bindings,
    stages,
    values::Applied,
};
use crate::{
    effect::{Edge, Input, Output, Program, Shader},
    graph::{
        BufferId, COLOR_FORMAT, ColorAttachment, DrawCall, Graph, Pipeline, PipelineList,
        RenderPass, RenderState, ShaderCode, TextureId,
    },
    linker::Linker,
    value::{Vec4Table, hash, wgsl_struct},
    world::Area,
};

/// The pixels beyond its bounds that a smooth edge may touch.
const LEAST_GAP: u32 = 2;

wgsl_struct! {
    struct CellList {
        output_size: Vec2,
        /// Where the first cell's entry is in the table, and the length of each.
        first: u32,
        stride: u32,
    }
}

pub struct Cell<'a> {
    /// Where it lies in the view.
    pub area: Area,
    pub effects: &'a [Applied<'a>],
    /// In the input, and between passes.
    pub corner: UVec2,
    pub result_corner: UVec2,
}

/// What cells must have in common, and how they must be laid out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CellKind {
    key: u64,
    /// The clear pixels between two.
    pub gap: u32,
    /// Each corner is at a multiple of this.
    pub alignment: u32,
}

impl CellKind {
    /// `None` if such effects need a texture of their own, or would change nothing.
    pub fn of(effects: &[Applied], options: PostOptions) -> Option<Self> {
        let mut hasher = hash::key_hasher();
        let mut gap = LEAST_GAP;
        let mut alignment = 1;
        for effect in effects {
            if !suits_cells(effect.shader, options) {
                return None;
            }
            (effect.shader.key, effect.mask.is_some(), effect.stops).hash(&mut hasher);
            for picture in &effect.pictures {
                if matches!(picture, ShaderPicture::Node(_)) {
                    return None;
                }
                picture.given().map(|given| given.key).hash(&mut hasher);
            }
            // One that is idle has no blur and no distance field.
            let is_prepared = effect.weight > 0.0 && effect.shader.header.prepares();
            is_prepared.hash(&mut hasher);
            if !is_prepared {
                continue;
            }
            for shape in &effect.blurs {
                if shape.edge != Edge::Clear {
                    return None;
                }
                shape.sigma.to_array().map(f32::to_bits).hash(&mut hasher);
                gap = gap.max(blur::spread(shape));
                alignment = alignment.max(blur::coarsest_texel(shape));
            }
            if let Some(search) = effect.distance.filter(|search| search.reach >= 0.0) {
                let reach = search.reach.ceil() as u32;
                reach.hash(&mut hasher);
                gap = gap.max(reach.saturating_add(LEAST_GAP));
            }
        }
        let key = hasher.finish();
        let runs = effects.iter().any(|effect| effect.weight > 0.0);
        runs.then_some(Self {
            key,
            gap,
            alignment,
        })
    }
}

fn suits_cells(shader: &Shader, options: PostOptions) -> bool {
    options.fuses && blur::suits_cells(shader, options)
}

#[derive(Debug, Hash)]
struct InCells(Program);

impl ShaderCode for InCells {
    fn link(&self, linker: &mut Linker) {
        self.0.link(linker);
        linker.provide_struct(&CellList::LAYOUT);
        // The program has defined `shade`, and a cell is never stored by a compute shader.
        linker.provide("pipeline/shade", String::new());
        linker.import("post/cells");
    }

    fn has_user_code(&self) -> bool {
        self.0.has_user_code()
    }
}

fn pipeline(program: Program) -> Pipeline {
    let state = RenderState {
        targets: vec![Some(COLOR_FORMAT.into())],
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        ..RenderState::default()
    };
    let code = InCells(Program {
        input: Input::Cells,
        ..program
    });
    Pipeline::render(code, state)
}

pub fn list_pipelines(chain: &[ChainStep], options: PostOptions, list: &mut PipelineList) {
    let mut shaders = chain.iter().filter_map(|member| member.step.shader());
    if shaders.all(|shader| suits_cells(shader, options)) {
        let passes = fuse(chain, options, Output::Working).into_iter();
        list.extend(passes.map(|pass| pipeline(pass.program)));
        let of_stages = chain
            .iter()
            .flat_map(|member| stages::programs(member, options));
        list.extend(of_stages.map(pipeline));
    }
}

fn cleared_like(graph: &mut Graph, texture: TextureId) -> ColorAttachment {
    ColorAttachment {
        texture: graph.padded_texture(graph.size(texture), COLOR_FORMAT),
        clear: Some(Vec4::ZERO),
    }
}

/// Some cells of one [`CellKind`].
pub struct CellBatch<'a> {
    pub context: &'a PostContext,
    /// There is at least one.
    pub cells: &'a [Cell<'a>],
    /// The frame's table, and its buffer.
    pub table: &'a mut Vec4Table,
    pub table_buffer: BufferId,
}

impl CellBatch<'_> {
    /// Of `result`, only the cells' own pixels change.
    pub fn add_to(mut self, graph: &mut Graph, mut input: TextureId, result: ColorAttachment) {
        let effects = self.cells[0].effects.iter();
        let chain: Vec<_> = effects
            .map(|effect| Operation::Effect(effect).chain_step())
            .collect();
        let mut passes = fuse(&chain, self.context.options, Output::Working);
        passes.retain(|pass| {
            let mut effects = self
                .cells
                .iter()
                .flat_map(|cell| &cell.effects[pass.steps.clone()]);
            effects.any(|effect| effect.weight > 0.0)
        });
        let last = passes.pop().expect("in each cell some effect runs");
        for pass in passes {
            let between = cleared_like(graph, input);
            self.add_fused_pass(graph, pass, input, between, |cell| cell.corner);
            input = between.texture;
        }
        self.add_fused_pass(graph, last, input, result, |cell| cell.result_corner);
    }

    /// With the passes of its blurs, distances and stages.
    fn add_fused_pass(
        &mut self,
        graph: &mut Graph,
        pass: FusedPass,
        input: TextureId,
        output: ColorAttachment,
        output_corner: fn(&Cell) -> UVec2,
    ) {
        // All cells have the same blurs, distances and pictures.
        let shared = &self.cells[0].effects[pass.steps.clone()];
        let textures_of = |effect: &Applied| {
            let own_input = (effect.weight > 0.0).then_some(input);
            EffectTextures::new(
                graph,
                self.context,
                effect,
                own_input,
                Vec2::ZERO,
                &DrawnNodes::default(),
            )
        };
        let mut textures: Vec<_> = shared.iter().map(textures_of).collect();

        // An effect that has stages begins its pass.
        if let Some(first) = shared.first().filter(|first| first.weight > 0.0) {
            let member = Operation::Effect(first).chain_step();
            for program in stages::programs(&member, self.context.options) {
                let stage = FusedPass {
                    steps: pass.steps.start..pass.steps.start + 1,
                    program,
                    ..pass
                };
                let staged = cleared_like(graph, input);
                self.add_pass(graph, stage, input, &textures[..1], staged, |cell| {
                    cell.corner
                });
                textures[0].add_stage(staged.texture);
            }
        }
        self.add_pass(graph, pass, input, &textures, output, output_corner);
    }

    fn add_pass(
        &mut self,
        graph: &mut Graph,
        pass: FusedPass,
        input: TextureId,
        textures: &[EffectTextures],
        output: ColorAttachment,
        output_corner: fn(&Cell) -> UVec2,
    ) {
        let first = self.table.next();
        let mut entry = Vec::new();
        for cell in self.cells {
            let effects = &cell.effects[pass.steps.clone()];
            let origin = cell.area.origin.as_vec2();
            entry.clear();
            entry.extend([
                Vec4::from((
                    effects[0].input_center - origin,
                    effects[0].output_center - origin,
                )),
                Vec4::from((cell.corner.as_vec2(), cell.area.size.as_vec2())),
                Vec4::from((output_corner(cell).as_vec2(), Vec2::ZERO)),
            ]);
            for (effect, own) in effects.iter().zip(textures) {
                write_effect_values(effect, own, cell.area.size, &mut entry);
            }
            if self.table.next() == first {
                self.table.0.reserve(entry.len() * self.cells.len());
            }
            self.table.push(entry.iter().copied());
        }
        let list = CellList {
            output_size: graph.size(output.texture).as_vec2(),
            first,
            stride: entry.len() as u32,
        };

        let mut all_textures = vec![Some(input)];
        all_textures.extend(textures.iter().flat_map(|own| &own.textures));
        let bindings = texture_bindings(graph, &all_textures)
            .read("fxrun_cells", graph.uniform(&list))
            .read(
                "fxrun_shared_frame",
                graph.uniform(&self.context.frame(PassGeometry::UNPLACED)),
            )
            .read("fxrun_table", self.table_buffer);
        let call = DrawCall {
            vertices: 0..4,
            instances: 0..self.cells.len() as u32,
            ..fullscreen::draw_call(pipeline(pass.program), bindings)
        };
        let shared = &self.cells[0].effects[pass.steps];
        let operations: Vec<_> = shared.iter().map(Operation::Effect).collect();
        let render = RenderPass {
            colors: vec![output],
            draws: vec![call],
            ..RenderPass::default()
        };
        graph.render(
            format!("{} ×{}", label(&operations), self.cells.len()),
            render,
        );
    }
}
