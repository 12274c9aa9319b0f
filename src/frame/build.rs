//! Sorts a world's instances into what is drawn, with a layer for each node that has effects.

use std::ops::Range;

use glam::Vec2;

use super::{
    Chain,
    chain::{Growth, host},
    content::{Drawn, Workspace, plain_item},
    emitters::add_emitter,
    items::{Content, Frame, Item, NodeLayer, ReadNode},
    looks::SurfaceLook,
    surfaced::add_surfaced,
};
use crate::{
    particles::{Stream, Tables},
    post::{Running, Stacks},
    scene::{Node, NodeKind},
    value::{Blend, SplitBlend},
    world::{Bounds, Instance, View, World},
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
            workspace: Workspace {
                world,
                view,
                streams,
                tables,
                frame: Self::default(),
                next_stream: 0,
            },
        };
        let top = Inherited {
            order: 0.0,
            opacity: 1.0,
            whole_opacity: 1.0,
            is_read: false,
        };
        let mut items = Vec::with_capacity(world.instances.len());
        builder.workspace.frame.quads.reserve(world.instances.len());
        builder.add_siblings(0..world.instances.len(), top, &mut items);
        sort(&mut items);
        let mut frame = builder.workspace.frame;
        frame.world = items;
        sort(&mut frame.overlay);
        frame.read_nodes.sort_by_key(|read| read.instance);
        frame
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
    /// Whether it is part of what only an effect reads.
    is_read: bool,
}

struct ItemBuilder<'a, 'w> {
    world: &'w World<'a>,
    view: &'w View,
    stacks: &'w Stacks<'a>,
    crops_layers: bool,
    workspace: Workspace<'a, 'w>,
}

impl<'a, 'w> ItemBuilder<'a, 'w> {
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
            if instance.node.links.is_read_by_effect {
                self.add_read_node(range.start, above);
            } else if !above.is_read && (begins_ui || instance.node.look.above_effects) {
                self.add_to_overlay(range.start, above);
            } else {
                self.add_node(range.start, above, items);
            }
            range.start = instance.end;
        }
    }

    /// Its ancestors' opacity is left to what it masks.
    fn add_read_node(&mut self, instance: usize, above: Inherited) {
        let apart = Inherited {
            opacity: 1.0,
            is_read: true,
            ..above
        };
        let mut items = Vec::new();
        self.add_node(instance, apart, &mut items);
        sort(&mut items);
        self.workspace
            .frame
            .read_nodes
            .push(ReadNode { instance, items });
    }

    /// It leaves its ancestors' layers, and so takes their opacity along.
    fn add_to_overlay(&mut self, index: usize, above: Inherited) {
        // Its descendants may go to the overlay as well, and must come after it.
        let place = self.workspace.frame.overlay.len();
        let above = Inherited {
            opacity: above.whole_opacity,
            ..above
        };
        let mut items = Vec::new();
        self.add_node(index, above, &mut items);
        self.workspace.frame.overlay.splice(place..place, items);
    }

    fn add_node(&mut self, index: usize, above: Inherited, items: &mut Vec<Item<'a>>) {
        let instance = &self.world.instances[index];
        let opacity = instance.opacity(self.world.now);
        if opacity == 0.0 {
            return;
        }
        let own = Inherited {
            order: above.order + instance.order(),
            opacity: above.opacity * opacity,
            whole_opacity: above.whole_opacity * opacity,
            ..above
        };
        let may_have_a_layer = instance.node.may_have_a_layer();
        let needs_place = may_have_a_layer || !has_no_size(instance.node);
        let lens = self.view.lens(instance);
        let drawn = Drawn {
            index,
            instance,
            on_canvas: needs_place.then(|| lens.place(&instance.pose)).flatten(),
            order: own.order,
            opacity: own.opacity,
            blend: instance.node.kind.blend(),
        };
        // What only refracts has no colour for effects to work on.
        let only_refracts = drawn.blend == Blend::Refract && instance.end == index + 1;
        if !may_have_a_layer || only_refracts {
            self.add_own(drawn, items);
            self.add_siblings(index + 1..instance.end, own, items);
            return;
        }

        let effects = self.stacks.on_node(self.world, index);
        if !effects.iter().all(Running::is_idle) {
            items.extend(self.layer(drawn, own, &effects));
            return;
        }
        // Its children stay together whether or not an effect happens to be running.
        let rank = drawn.rank(self.view, None);
        let together = self.with_children(drawn, own).into_iter();
        items.extend(together.map(|item| Item { rank, ..item }));
    }

    /// What a node draws by itself.
    fn add_own(&mut self, drawn: Drawn<'a, 'w>, items: &mut Vec<Item<'a>>) {
        let workspace = &mut self.workspace;
        let Instance { scene, node, .. } = *drawn.instance;
        // The frame is going to be refused.
        if workspace.tables.is_over_limit() {
            return;
        }
        let only_drawn = self.world.events.only_drawn.as_ref();
        if only_drawn.is_some_and(|ids| !ids.contains(&node.id)) {
            return;
        }
        // Particles outlive their emitter.
        if let Some(emitter) = node.emitter() {
            return add_emitter(workspace, drawn, emitter, items);
        }
        if !drawn.instance.shows(self.world.now) {
            return;
        }
        match SurfaceLook::of(scene, node, node.facing) {
            Some(look) => add_surfaced(workspace, drawn, look, items),
            None => items.extend(plain_item(workspace, drawn)),
        }
    }

    /// What a node and its children draw, in order.
    fn with_children(&mut self, drawn: Drawn<'a, 'w>, inside: Inherited) -> Vec<Item<'a>> {
        let mut items = Vec::with_capacity(drawn.instance.end - drawn.index);
        self.add_own(drawn, &mut items);
        self.add_siblings(drawn.index + 1..drawn.instance.end, inside, &mut items);
        sort(&mut items);
        items
    }

    fn layer(
        &mut self,
        outer: Drawn<'a, 'w>,
        own: Inherited,
        effects: &[Running<'a>],
    ) -> Option<Item<'a>> {
        let instance = outer.instance;
        let fills_view = has_no_size(instance.node);
        let is_childless = instance.end == outer.index + 1;
        let blend = blend_with_layer(instance.node, is_childless);
        let mut drawn = Drawn {
            opacity: 1.0,
            blend: blend.inside,
            ..outer
        };
        if is_childless
            && !fills_view
            && let Some(placement) = &mut drawn.on_canvas
        {
            let place = &mut placement.transform.translation;
            *place = (*place * LAYER_STEPS_PER_PIXEL).round() / LAYER_STEPS_PER_PIXEL;
        }
        let items = self.with_children(
            drawn,
            Inherited {
                opacity: 1.0,
                ..own
            },
        );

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
        let place = match drawn.on_canvas {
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
            rank: outer.rank(view, None),
            bounds,
            blend: blend.outside,
            content: Content::Layer(Box::new(layer)),
        })
    }
}

/// Such a node's effects take the whole view as their frame.
fn has_no_size(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Group | NodeKind::Emitter(..))
}

/// A node that is alone on its layer leaves its blend to the layer, as far as that can be done.
pub fn blend_with_layer(node: &Node, is_childless: bool) -> SplitBlend {
    let blend = node.kind.blend();
    match node.kind {
        _ if !is_childless => SplitBlend {
            inside: blend,
            outside: Blend::Normal,
        },
        NodeKind::Emitter(..) | NodeKind::Cylinder(..) | NodeKind::Mesh(..) => {
            blend.split_for_many()
        }
        _ => blend.split_for_one(),
    }
}

/// By order, then what is opaque, then from far to near. Ties keep the order of the file.
fn sort(items: &mut [Item]) {
    // Adding 0 makes −0 equal to 0.
    let compare = |a: f32, b: f32| (a + 0.0).total_cmp(&(b + 0.0));
    items.sort_by(|a, b| {
        let (a, b) = (a.rank, b.rank);
        let by_order = compare(a.order, b.order);
        by_order
            .then(a.phase.cmp(&b.phase))
            .then(compare(b.depth, a.depth))
    });
}
