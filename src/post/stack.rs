//! Gathers the live regions into the two stacks and the display's owner.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Running, ledger::Ledger, region::Volume};
use crate::{
    scene::{AppliesTo, Curve, Effect, Layer, NodeKind, PostProcess, RegionShape},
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

/// A region that asks for the display transform.
struct DisplayBid {
    order: f64,
    began: f64,
    instance: usize,
}

impl<'a> Stacks<'a> {
    pub fn new(world: &World<'a>, view: &View) -> Self {
        let display = &world.scene.settings.display;
        let mut stacks = Self {
            regions: Vec::new(),
            effects: Vec::new(),
            targeted: FxHashMap::default(),
            ledger: Ledger::default(),
            curve: display.curve.unwrap_or(Curve::Linear),
            curves: world.scene.curves,
            exposure: display.exposure.at(world.clock()),
        };
        let mut bids = Vec::new();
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
                let began = instance.run.map_or(0.0, |run| run.from.max(0.0));
                bids.push(DisplayBid {
                    order: region.display_order,
                    began,
                    instance: index,
                });
            }
            stacks.add_region(world, view, index, region);
        }
        for effects in stacks.targeted.values_mut() {
            order_and_merge(effects);
        }
        order_and_merge(&mut stacks.effects);
        stacks.effects.sort_by_key(|running| running.layer);
        stacks.give_display(world, bids);
        stacks
    }

    fn add_region(
        &mut self,
        world: &World<'a>,
        view: &View,
        index: usize,
        region: &'a PostProcess,
    ) {
        let instance = &world.instances[index];
        let mut weight = world.whole_opacity(index);
        let mut mask = None;
        match Volume::of(region, instance) {
            Some(volume) if region.applies_to == AppliesTo::Pixels => {
                mask = Some(volume.mask(view))
            }
            Some(volume) => weight *= volume.weight_at(view.eye),
            None => {}
        }
        self.regions.push((index, weight));

        for effect in region.effects.0.iter().filter(|effect| effect.life.enabled) {
            let mut running = Running::new(world, index, effect);
            running.weight = weight;
            running.mask = mask;
            running.priority += region.priority;
            if region.targets.is_empty() {
                self.effects.push(running);
                continue;
            }
            for target in &region.targets {
                if let Some(&node) = instance.scene.by_path.get(&*target.path) {
                    let id = instance.scene.nodes[node].id;
                    self.targeted.entry(id).or_default().push(running.clone());
                }
            }
        }
    }

    /// Takes the curve and the exposure from the region that wins the display, if any does.
    fn give_display(&mut self, world: &World, mut bids: Vec<DisplayBid>) {
        bids.sort_by(|a, b| {
            a.order
                .total_cmp(&b.order)
                .then(a.began.total_cmp(&b.began))
        });
        for bid in bids {
            self.ledger.register(bid.instance);
        }
        if let Some(owner) = self.ledger.owner().map(|index| &world.instances[index])
            && let NodeKind::PostProcess(region) = &owner.node.kind
        {
            self.curve = region.curve();
            let display = region.display.as_ref();
            self.exposure = display.map_or(1.0, |display| display.exposure.at(owner.clock));
        }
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
        let aimed = self.targeted.get(&node.id).into_iter().flatten();
        let of_its_copy = aimed.filter(|running| world.are_in_one_copy(running.owner, index));
        let mut effects = Vec::with_capacity(node.look.effects.0.len());
        effects.extend(own.chain(of_its_copy.cloned()));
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
