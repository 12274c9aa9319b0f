//! Gathers the live regions into the two stacks and the display's owner.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Running, ledger::Ledger, region::Volume};
use crate::{
    scene::{AppliesTo, Curve, Effect, Layer, NodeKind, RegionShape},
    world::{View, World},
};

pub struct Stacks<'a> {
    /// Each live region's instance and weight.
    pub regions: Vec<(usize, f32)>,
    /// Every effect on the whole picture, idle or not, in the order they run.
    pub effects: Vec<Running<'a>>,
    /// Effects that run on other nodes, by those nodes' ids.
    pub targeted: FxHashMap<u64, Vec<Running<'a>>>,
    pub ledger: Ledger,
    pub curve: Curve,
    /// A bit for each curve that any region has, live or not, and for the scene's own.
    pub curves: u8,
    pub exposure: f32,
}

impl<'a> Stacks<'a> {
    pub fn new(world: &World<'a>, view: &View) -> Self {
        let own = &world.scene.settings.display;
        let mut claims = Vec::new();
        let curve = own.curve.unwrap_or(Curve::Linear);
        let exposure = own.exposure.at(world.clock());
        let mut stacks = Self {
            regions: Vec::new(),
            effects: Vec::new(),
            targeted: FxHashMap::default(),
            ledger: Ledger::default(),
            curve,
            curves: world.scene.curves,
            exposure,
        };
        for (index, instance) in world.instances.iter().enumerate() {
            let NodeKind::PostProcess(region) = &instance.node.kind else {
                continue;
            };
            // One that was spawned with values of its own may have another curve.
            stacks.curves |= region.curve_bit();
            if !instance.is_present(world.now) {
                continue;
            }
            if region.shape == RegionShape::Global && region.asks_for_display() {
                claims.push((
                    region.display_order,
                    instance.run.map_or(0.0, |run| run.from.max(0.0)),
                    index,
                ));
            }
            let volume = Volume::of(region, instance);
            let mask = volume
                .as_ref()
                .filter(|_| region.applies_to == AppliesTo::Pixels)
                .map(|volume| volume.mask(view));
            let at_camera = volume
                .filter(|_| mask.is_none())
                .map_or(1.0, |volume| volume.weight_at(view.eye));
            let weight = at_camera * instance.opacity(world.now);
            stacks.regions.push((index, weight));
            for effect in region.effects.0.iter().filter(|effect| effect.life.enabled) {
                let mut running = Running::new(world, index, effect);
                running.weight = weight;
                running.mask = mask;
                running.priority += region.priority;
                for target in region
                    .targets
                    .iter()
                    .filter_map(|target| instance.scene.by_path.get(&target.path))
                {
                    stacks
                        .targeted
                        .entry(instance.scene.nodes[*target].id)
                        .or_default()
                        .push(running.clone());
                }
                if region.targets.is_empty() {
                    stacks.effects.push(running);
                }
            }
        }
        stacks
            .targeted
            .values_mut()
            .chain([&mut stacks.effects])
            .for_each(order_and_merge);
        stacks.effects.sort_by_key(|running| running.layer);

        claims.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        claims
            .into_iter()
            .for_each(|(.., index)| stacks.ledger.register(index));
        if let Some(owner) = stacks.ledger.owner().map(|index| &world.instances[index])
            && let NodeKind::PostProcess(region) = &owner.node.kind
        {
            stacks.curve = region.curve();
            stacks.exposure = region
                .display
                .as_ref()
                .map_or(1.0, |display| display.exposure.at(owner.clock));
        }
        stacks
    }

    pub fn of_layer(&self, layer: Layer) -> impl Iterator<Item = &Running<'a>> {
        self.effects
            .iter()
            .filter(move |running| running.layer == layer)
    }

    /// The effects on a drawn node or a group: its own, and those of regions that target it.
    pub fn on_node(&self, world: &World<'a>, index: usize) -> Vec<Running<'a>> {
        let node = world.instances[index].node;
        let own = node
            .look
            .effects
            .0
            .iter()
            .filter(|effect| effect.life.enabled)
            .map(|effect| Running::new(world, index, effect));
        let mut effects: Vec<_> = own
            .chain(self.targeted.get(&node.id).into_iter().flatten().cloned())
            .collect();
        effects.sort_by(|a, b| a.priority.total_cmp(&b.priority));
        effects
    }
}

/// An effect in a stack, with or without its values.
pub trait Stacked<'a> {
    fn effect(&self) -> &'a Effect;

    fn priority(&self) -> f64;

    /// Takes in a later effect of the same kind and `merge` key.
    fn merge(&mut self, other: &Self);
}

impl<'a> Stacked<'a> for Running<'a> {
    fn effect(&self) -> &'a Effect {
        self.effect
    }

    fn priority(&self) -> f64 {
        self.priority
    }

    fn merge(&mut self, other: &Self) {
        Running::merge(self, other);
    }
}

/// Sorts by priority, and folds effects that share a `merge` key into the first of them.
pub fn order_and_merge<'a>(stack: &mut Vec<impl Stacked<'a>>) {
    stack.sort_by(|a, b| a.priority().total_cmp(&b.priority()));
    let mut first_with_key = FxHashMap::<_, usize>::default();
    for next in std::mem::take(stack) {
        let effect = next.effect();
        let Some(key) = &effect.life.merge else {
            stack.push(next);
            continue;
        };
        match first_with_key.entry((effect.material.shader.key, key)) {
            Entry::Occupied(first) => stack[*first.get()].merge(&next),
            Entry::Vacant(place) => {
                place.insert(stack.len());
                stack.push(next);
            }
        }
    }
}
