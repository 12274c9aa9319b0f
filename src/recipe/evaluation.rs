//! One instant of a scene, as plain data.

use crate::{
    frame::{Chain, Frame},
    graph::TextureId,
    particles::Stream,
    post::{DisplayTransform, Operation, Running, Stacks},
    scene::Layer,
    world::{Area, View, World},
};

pub struct Evaluation<'a> {
    pub world: World<'a>,
    pub view: View,
    pub stacks: Stacks<'a>,
    pub streams: Vec<Stream<'a>>,
    pub frame: Frame<'a>,
    /// The passes that the graph had when this instant was ready to be drawn.
    pub passes_before: u64,
}

impl<'a> Evaluation<'a> {
    /// Whether nothing is drawn, and no effect runs.
    pub fn is_empty(&self) -> bool {
        let has_items = !self.frame.world.is_empty() || !self.frame.overlay.is_empty();
        !has_items && self.stacks.effects.iter().all(Running::is_idle)
    }

    /// `file` is where the picture lies, if it does not fill the view.
    pub fn region_effects(&self, file: Option<Area>) -> RegionEffects<'a> {
        let effects = &self.stacks.effects;
        RegionEffects {
            chain: Chain::of_regions(&self.world, &self.view, file, effects),
            on_the_scene: self.stacks.of_layer(Layer::Scene).count(),
        }
    }

    pub fn display_transform(&self, metered_exposure: Option<TextureId>) -> DisplayTransform {
        DisplayTransform {
            exposure: self.stacks.exposure,
            metered_exposure,
            curve: self.stacks.curve,
            possible_curves: self.stacks.curves,
        }
    }
}

/// The effects of the two stacks, with their values for the whole picture.
pub struct RegionEffects<'a> {
    chain: Chain<'a>,
    /// The `Scene` stack's come first.
    on_the_scene: usize,
}

impl RegionEffects<'_> {
    pub fn of_layer(&self, layer: Layer) -> impl Iterator<Item = Operation<'_>> {
        let (scene, all) = self.chain.effects.split_at(self.on_the_scene);
        let effects = match layer {
            Layer::Scene => scene,
            Layer::All => all,
        };
        effects.iter().map(Operation::Effect)
    }
}
