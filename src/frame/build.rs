//! Sorts a world's instances into what is drawn, with a layer for each node that has effects.

use std::{mem, ops::Range};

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
    scene::{Emitter, NodeKind},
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
        let placement = place();
        if !effects.iter().all(Running::is_idle) {
            items.extend(self.layer(index, placement, own, &effects));
            return;
        }
        // Its children stay together whether or not an effect happens to be running.
        let depth = self.view.lens(instance).sorting_depth(&instance.pose);
        for item in self.with_children(index, placement, own, own.style()) {
            items.push(Item {
                order: own.order,
                depth,
                ..item
            });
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
        mut placement: Option<OnCanvas>,
        own: Inherited,
        effects: &[Running<'a>],
    ) -> Option<Item<'a>> {
        let instance = &self.world.instances[index];
        let fills_view = has_no_size(instance);
        let is_childless = instance.end == index + 1;
        let is_one_shape = is_childless && !fills_view;
        if is_one_shape && let Some(placement) = &mut placement {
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
        let mut items = self.with_children(index, placement, inside, style);
        let blend = match items.first_mut() {
            Some(shape) if is_one_shape => mem::replace(&mut shape.blend, Blend::Normal),
            _ if is_childless => instance
                .node
                .emitter()
                .map_or(Blend::Normal, blend_of_particles),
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
        // What it holds may be in view while the node itself is behind the camera.
        let lens = view.lens(instance);
        let place = match placement {
            Some(placement) => placement.transform,
            None => lens.at_focus(&instance.pose, view.bounds().center()),
        };
        let hosted = effects.iter().map(|running| (running, host(place, view)));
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
            depth: lens.sorting_depth(&instance.pose),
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

/// How a layer of nothing but an emitter's particles is laid down. They keep their own blend within
/// it as well, which together gives what they would have drawn without it.
pub fn blend_of_particles(emitter: &Emitter) -> Blend {
    match emitter.blend {
        Blend::Multiply | Blend::Screen => emitter.blend,
        // Added light has no alpha, so it adds by itself.
        Blend::Normal | Blend::Premultiplied | Blend::Additive => Blend::Normal,
    }
}

/// By order, then from far to near. Ties keep the order of the file.
fn sort(items: &mut [Item]) {
    // Adding 0 makes −0 equal to 0.
    let compare = |a: f32, b: f32| (a + 0.0).total_cmp(&(b + 0.0));
    items.sort_by(|a, b| compare(a.order, b.order).then(compare(b.depth, a.depth)));
}
