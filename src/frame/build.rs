//! Sorts a world's instances into what is drawn, with a layer for each node that has effects.

use std::{cmp::Ordering, mem, ops::Range};

use glam::Vec2;

use super::{
    Chain,
    chain::{Growth, host},
    content::{ContentBuilder, Style},
    items::{Content, Frame, Item, NodeLayer},
};
use crate::{
    particles::{Stream, Tables},
    post::{Running, Stacks},
    scene::NodeKind,
    value::Blend,
    world::{Bounds, Instance, OnCanvas, View, World},
};

/// A layer of one shape lies on a grid of this many steps a pixel, so that a node which only moves
/// finds its picture in the cache.
const LAYER_STEPS_PER_PIXEL: f32 = 8.0;

impl<'a> Frame<'a> {
    /// Without `crops_layers`, the layer of a group or an emitter covers the view, wherever its
    /// content lies.
    pub fn new(
        world: &World<'a>,
        view: &View,
        stacks: &Stacks<'a>,
        streams: &[Stream<'a>],
        tables: &mut Tables,
        crops_layers: bool,
    ) -> Self {
        let mut builder = ItemBuilder {
            world,
            view,
            stacks,
            crops_layers,
            content: ContentBuilder {
                world,
                view,
                streams,
                tables,
                quads: Vec::new(),
            },
            overlay: Vec::new(),
        };
        let top = Inherited {
            order: 0.0,
            opacity: 1.0,
            whole_opacity: 1.0,
        };
        let mut items = Vec::new();
        builder.add_siblings(0..world.instances.len(), top, &mut items);
        sort(&mut items);
        sort(&mut builder.overlay);
        Self {
            world: items,
            overlay: builder.overlay,
            quads: builder.content.quads,
        }
    }
}

/// What a node takes over from its ancestors.
#[derive(Clone, Copy)]
struct Inherited {
    order: f32,
    /// Up to the nearest layer.
    opacity: f32,
    /// Up to the top.
    whole_opacity: f32,
}

impl Inherited {
    fn style(self) -> Style {
        Style {
            order: self.order,
            opacity: self.opacity,
            is_alone_in_layer: false,
        }
    }
}

struct ItemBuilder<'a, 'w> {
    world: &'w World<'a>,
    view: &'w View,
    stacks: &'w Stacks<'a>,
    crops_layers: bool,
    content: ContentBuilder<'a, 'w>,
    overlay: Vec<Item<'a>>,
}

impl<'a> ItemBuilder<'a, '_> {
    fn add_siblings(
        &mut self,
        mut range: Range<usize>,
        above: Inherited,
        items: &mut Vec<Item<'a>>,
    ) {
        while !range.is_empty() {
            let instance = &self.world.instances[range.start];
            let parent = instance.parent.map(|parent| &self.world.instances[parent]);
            let begins_ui = instance.is_ui && !parent.is_some_and(|parent| parent.is_ui);
            if begins_ui || instance.node.look.above_effects {
                self.add_to_overlay(range.start, above);
            } else {
                self.add_node(range.start, above, items);
            }
            range.start = instance.end;
        }
    }

    /// It leaves its ancestors' layers, and so takes their opacity along.
    fn add_to_overlay(&mut self, index: usize, above: Inherited) {
        // Its descendants may go to the overlay as well, and must come after it.
        let place = self.overlay.len();
        let above = Inherited {
            opacity: above.whole_opacity,
            ..above
        };
        let mut items = Vec::new();
        self.add_node(index, above, &mut items);
        self.overlay.splice(place..place, items);
    }

    fn add_node(&mut self, index: usize, above: Inherited, items: &mut Vec<Item<'a>>) {
        let instance = &self.world.instances[index];
        let opacity = instance.opacity(self.world.now);
        if opacity == 0.0 {
            return;
        }
        let own = Inherited {
            order: above.order + instance.node.look.order.at(instance.clock),
            opacity: above.opacity * opacity,
            whole_opacity: above.whole_opacity * opacity,
        };
        let place = || self.view.lens(instance).place(&instance.pose);
        if !instance.node.may_have_a_layer() {
            let placement = if has_no_size(instance) { None } else { place() };
            items.extend(self.content.item(index, placement, own.style()));
            self.add_siblings(index + 1..instance.end, own, items);
            return;
        }

        let effects = self.stacks.on_node(self.world, index);
        match place() {
            Some(placement) if !effects.iter().all(Running::is_idle) => {
                items.extend(self.layer(index, placement, own, &effects));
            }
            // Its children stay together whether or not an effect happens to be running.
            placement => {
                let together = self.with_children(index, placement, own, own.style());
                items.extend(together.into_iter().map(|item| Item {
                    order: own.order,
                    ..item
                }));
            }
        }
    }

    /// What a node and its children draw, in order.
    fn with_children(
        &mut self,
        index: usize,
        placement: Option<OnCanvas>,
        inside: Inherited,
        style: Style,
    ) -> Vec<Item<'a>> {
        let mut items = Vec::from_iter(self.content.item(index, placement, style));
        self.add_siblings(
            index + 1..self.world.instances[index].end,
            inside,
            &mut items,
        );
        sort(&mut items);
        items
    }

    fn layer(
        &mut self,
        index: usize,
        mut placement: OnCanvas,
        own: Inherited,
        effects: &[Running<'a>],
    ) -> Option<Item<'a>> {
        let instance = &self.world.instances[index];
        let fills_view = has_no_size(instance);
        let is_one_shape = !fills_view && instance.end == index + 1;
        if is_one_shape {
            let place = &mut placement.transform.translation;
            *place = (*place * LAYER_STEPS_PER_PIXEL).round() / LAYER_STEPS_PER_PIXEL;
        }
        let inside = Inherited {
            opacity: 1.0,
            ..own
        };
        let style = Style {
            is_alone_in_layer: is_one_shape,
            ..inside.style()
        };
        let mut items = self.with_children(index, Some(placement), inside, style);
        let blend = match items.first_mut() {
            Some(shape) if is_one_shape => mem::replace(&mut shape.blend, Blend::Normal),
            _ => Blend::Normal,
        };

        let view = self.view;
        let content = if fills_view && !self.crops_layers {
            view.bounds()
        } else {
            items
                .iter()
                .map(|item| item.bounds)
                .fold(Bounds::EMPTY, Bounds::union)
        };
        let hosted = effects
            .iter()
            .map(|running| (running, host(placement.transform, view)));
        let chain = if fills_view {
            Chain::new(self.world, view, view.bounds(), Growth::Fixed, hosted)
        } else if content.is_empty() {
            return None;
        } else {
            Chain::new(self.world, view, content, Growth::Reach, hosted)
        };
        let bounds = if !fills_view {
            Bounds::around(content.center(), chain.largest * view.density / 2.0)
        } else if chain.is_local() {
            content.grown(Vec2::splat(chain.reach() * view.density + 1.0))
        } else {
            view.bounds()
        };
        let layer = NodeLayer {
            items,
            content,
            chain,
            opacity: own.opacity,
        };
        Some(Item {
            order: own.order,
            bounds,
            blend,
            content: Content::Layer(Box::new(layer)),
        })
    }
}

/// Such a node's effects take the whole view as their frame.
fn has_no_size(instance: &Instance) -> bool {
    matches!(instance.node.kind, NodeKind::Group | NodeKind::Emitter(..))
}

/// Items of equal order keep the order of the file.
fn sort(items: &mut [Item]) {
    items.sort_by(|a, b| a.order.partial_cmp(&b.order).unwrap_or(Ordering::Equal));
}
