//! The chains of effects that a scene can come to run, and their pipelines, found without a clock.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{
    blur,
    context::PostOptions,
    distance, fullscreen,
    fusion::{ChainStep, fuse},
    stack::{Stacked, order_and_merge},
    stages,
};
use crate::{
    assets::has_1d_part,
    effect::{Input, Output, Program, Step},
    graph::{PipelineList, TextureDesc},
    scene::{AppliesTo, Effect, Layer, Node, NodeId, NodeKind, PostProcess, RegionShape, Scene},
    value::hash,
};

/// A transient region cuts the fused passes around it, so each one and each pair make other
/// pipelines. Those are listed for this many regions that cut differently.
const MOST_KINDS_OF_CUT: usize = 16;

/// An effect as it would stand in a chain.
#[derive(Clone, Copy)]
pub struct PossibleEffect<'a> {
    effect: &'a Effect,
    priority: f64,
    is_masked: bool,
    is_transient: bool,
}

impl<'a> Stacked<'a> for PossibleEffect<'a> {
    fn effect(&self) -> &'a Effect {
        self.effect
    }

    fn priority(&self) -> f64 {
        self.priority
    }

    /// Merging changes only values.
    fn merge(&mut self, _: &Self) {}
}

impl PossibleEffect<'_> {
    pub fn layer(&self) -> Layer {
        self.effect.layer()
    }

    pub fn chain_step(&self) -> ChainStep {
        let material = &self.effect.material;
        ChainStep {
            step: Step::Effect {
                shader: material.shader.clone(),
                masked: self.is_masked,
                stops: material.stops(),
            },
            has_1d_table: material.pictures().any(|picture| has_1d_part(picture)),
            is_transient: self.is_transient,
        }
    }
}

/// One instance that a region can have.
#[derive(Clone, Copy)]
struct PossibleRegion<'a> {
    region: &'a PostProcess,
    is_transient: bool,
}

impl<'a> PossibleRegion<'a> {
    fn effects(self) -> impl Iterator<Item = PossibleEffect<'a>> {
        let region = self.region;
        let is_masked =
            region.shape != RegionShape::Global && region.applies_to == AppliesTo::Pixels;
        let enabled = region.effects.0.iter().filter(|effect| effect.life.enabled);
        enabled.map(move |effect| PossibleEffect {
            effect,
            priority: effect.life.priority + region.priority,
            is_masked,
            is_transient: self.is_transient,
        })
    }
}

/// All the instances that a scene's regions can have, in the order that a world would list them.
pub struct PossibleRegions<'a> {
    on_the_whole: Vec<PossibleRegion<'a>>,
    by_target: FxHashMap<NodeId, Vec<PossibleRegion<'a>>>,
}

/// What a node takes over from its ancestors.
#[derive(Clone, Copy)]
struct Lineage {
    is_transient: bool,
    is_looping: bool,
}

impl<'a> PossibleRegions<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let mut regions = Self {
            on_the_whole: Vec::new(),
            by_target: FxHashMap::default(),
        };
        let top = Lineage {
            is_transient: false,
            is_looping: scene.settings.seamless,
        };
        for &root in &scene.roots {
            regions.add(scene, &scene.nodes[root], top);
        }
        // What is spawned comes after all of the scene's own nodes.
        let spawned = Lineage {
            is_transient: true,
            is_looping: false,
        };
        for (_, node) in scene.enabled_nodes() {
            if !node.plays_on_start() {
                regions.add(scene, node, spawned);
            }
        }
        regions
    }

    fn add(&mut self, scene: &'a Scene, node: &'a Node, outer: Lineage) {
        let common = &node.common;
        let region = match &node.kind {
            NodeKind::PostProcess(region) => Some(region),
            _ => None,
        };
        if !common.enabled || (region.is_none() && node.children.is_empty()) {
            return;
        }
        let is_looping = outer.is_looping || node.lifespan.included_loop.is_some();
        let latest_start = f64::from(common.start.bounds().y);
        for copy in 0..common.copies {
            let is_delayed = latest_start + common.stagger * f64::from(copy) > 0.0 && !is_looping;
            let own = Lineage {
                is_transient: outer.is_transient || !node.plays_on_start() || is_delayed,
                is_looping,
            };
            if let Some(region) = region {
                self.add_region(scene, region, own.is_transient);
            }
            for &child in &node.children {
                self.add(scene, &scene.nodes[child], own);
            }
        }
    }

    fn add_region(&mut self, scene: &Scene, region: &'a PostProcess, is_transient: bool) {
        let possible = PossibleRegion {
            region,
            is_transient,
        };
        if region.targets.is_empty() {
            self.on_the_whole.push(possible);
        }
        for target in &region.targets {
            if let Some(&node) = scene.by_path.get(&*target.path) {
                self.by_target.entry(node).or_default().push(possible);
            }
        }
    }

    /// The stacks on the whole picture: with all transient regions, with none, and with one or two.
    pub fn stacks(&self) -> Vec<Vec<PossibleEffect<'a>>> {
        let stack_with = |is_present: &dyn Fn(usize) -> bool| {
            let regions = self.on_the_whole.iter().enumerate();
            let present = regions.filter(|(index, one)| !one.is_transient || is_present(*index));
            let mut effects: Vec<_> = present.flat_map(|(_, one)| one.effects()).collect();
            order_and_merge(&mut effects);
            effects
        };
        let mut stacks = vec![stack_with(&|_| true), stack_with(&|_| false)];
        let cutters = self.regions_that_cut_differently();
        for (position, &first) in cutters.iter().enumerate() {
            for &second in &cutters[position..] {
                stacks.push(stack_with(&|index| index == first || index == second));
            }
        }
        stacks
    }

    fn regions_that_cut_differently(&self) -> Vec<usize> {
        let mut by_cut = IndexMap::new();
        let mut steady_before = 0;
        for (index, one) in self.on_the_whole.iter().enumerate() {
            if !one.is_transient {
                steady_before += 1;
                continue;
            }
            let place = |possible: PossibleEffect<'a>| {
                let merge = &possible.effect.life.merge;
                (possible.priority.to_bits(), possible.layer() as u8, merge)
            };
            let places: Vec<_> = one.effects().map(place).collect();
            let cut = hash::key((steady_before, places));
            by_cut.entry(cut).or_insert(index);
        }
        by_cut.into_values().take(MOST_KINDS_OF_CUT).collect()
    }

    /// The chains on a node's layer: alone, and with each transient region that targets it.
    pub fn chains_on(&self, id: NodeId, node: &'a Node) -> Vec<Vec<ChainStep>> {
        let regions = self.by_target.get(&id).map_or(&[][..], Vec::as_slice);
        let chain_with = |present: Option<usize>| {
            let enabled = node.look.effects.0.iter().filter(|own| own.life.enabled);
            let mut effects: Vec<_> = enabled
                .map(|effect| PossibleEffect {
                    effect,
                    priority: effect.life.priority,
                    is_masked: false,
                    is_transient: false,
                })
                .collect();
            let mut aimed = Vec::new();
            for (index, one) in regions.iter().enumerate() {
                if !one.is_transient || present == Some(index) {
                    aimed.extend(one.effects());
                }
            }
            order_and_merge(&mut aimed);
            effects.extend(aimed);
            effects.sort_by(|a, b| a.priority.total_cmp(&b.priority));
            // On a layer, a transient effect is fused like any other.
            let to_step = |effect: &PossibleEffect| ChainStep {
                is_transient: false,
                ..effect.chain_step()
            };
            effects.iter().map(to_step).collect()
        };
        let transient = (0..regions.len()).filter(|&index| regions[index].is_transient);
        let choices = transient.take(MOST_KINDS_OF_CUT).map(Some);
        choices.chain([None]).map(chain_with).collect()
    }
}

/// How a chain is run.
#[derive(Clone, Copy)]
pub struct ChainUse {
    pub options: PostOptions,
    pub output: Output,
    /// What the last pass writes, unless `output` is for another pass.
    pub target: TextureDesc,
    /// Whether its input may be summed light.
    pub may_read_light: bool,
}

/// The pipelines of a chain's passes, and of the blurs, distances and stages that they read.
pub fn list_chain(chain: &[ChainStep], usage: ChainUse, list: &mut PipelineList) {
    let options = usage.options;
    for pass in fuse(chain, options, usage.output) {
        let target = match pass.program.output {
            Output::Working => fullscreen::working_desc(),
            _ => usage.target,
        };
        // Any pass may be the first, since those that are idle are left out.
        if usage.may_read_light && options.fuses && pass.reads_only_own_pixel {
            let program = Program {
                input: Input::SummedLight,
                ..pass.program.clone()
            };
            list.insert(fullscreen::pipeline(program, target, options.executor));
        }
        list.insert(fullscreen::pipeline(pass.program, target, options.executor));
    }
    for member in chain {
        for program in stages::programs(member, options) {
            list.insert(fullscreen::pipeline(
                program,
                fullscreen::working_desc(),
                options.executor,
            ));
        }
        if let Step::Effect { shader, stops, .. } = &member.step {
            blur::list_pipelines(shader, *stops, options, list);
            if shader.header.distance.is_some() {
                distance::list_pipelines(options.executor, list);
            }
        }
    }
}
