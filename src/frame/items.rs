//! Sorts a world's instances into what is drawn, in order, with a layer for each node that has
//! effects.

use std::{ops::Range, sync::Arc};

use glam::{Affine2, Vec2, Vec4};

use super::{
    Chain,
    chain::{Growth, host},
    ribbons, shapes,
};
use crate::{
    assets::{Outlines, Picture},
    particles::{Stream, Tables},
    post::{Running, Stacks},
    scene::NodeKind,
    value::{Blend, Quad, QuadKind, quad_bits},
    world::{Bounds, View, World},
};

pub struct Item<'a> {
    order: f32,
    /// The pixels that it may touch.
    pub bounds: Bounds,
    pub blend: Blend,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Quads {
        range: Range<usize>,
        kind: QuadKind,
        picture: Option<&'a Arc<Picture>>,
    },
    Text {
        outlines: &'a Outlines,
        place: Affine2,
        color: Vec4,
        depth: f32,
    },
    /// One emitter's streams.
    Particles(Range<usize>),
    Layer(Box<NodeLayer<'a>>),
}

/// A node and its children, drawn apart so that effects can run on them.
pub struct NodeLayer<'a> {
    pub items: Vec<Item<'a>>,
    /// The pixels that its items may touch.
    pub content: Bounds,
    pub chain: Chain<'a>,
    pub opacity: f32,
}

pub struct Frame<'a> {
    /// Drawn before the `Scene` stack.
    pub world: Vec<Item<'a>>,
    /// Drawn after the display transform.
    pub overlay: Vec<Item<'a>>,
    pub quads: Vec<Quad>,
}

/// What a node takes over from its ancestors.
#[derive(Clone, Copy)]
struct Inherited {
    order: f32,
    /// Up to the nearest layer, and up to the top.
    opacity: f32,
    whole_opacity: f32,
}

struct Builder<'a, 'w> {
    world: &'w World<'a>,
    view: &'w View,
    stacks: &'w Stacks<'a>,
    streams: &'w [Stream<'a>],
    tables: &'w mut Tables,
    crops_layers: bool,
    frame: Frame<'a>,
}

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
        let mut builder = Builder {
            world,
            view,
            stacks,
            streams,
            tables,
            crops_layers,
            frame: Self::empty(),
        };
        let mut items = Vec::new();
        builder.siblings(
            0..world.instances.len(),
            Inherited {
                order: 0.0,
                opacity: 1.0,
                whole_opacity: 1.0,
            },
            &mut items,
        );
        builder.frame.world = items;
        [&mut builder.frame.world, &mut builder.frame.overlay]
            .into_iter()
            .for_each(|items| sort(items));
        builder.frame
    }

    pub fn empty() -> Self {
        Self {
            world: Vec::new(),
            overlay: Vec::new(),
            quads: Vec::new(),
        }
    }
}

fn sort(items: &mut [Item]) {
    items.sort_by(|a, b| {
        a.order
            .partial_cmp(&b.order)
            .unwrap_or(std::cmp::Ordering::Equal)
    });
}

impl<'a> Builder<'a, '_> {
    fn siblings(&mut self, mut range: Range<usize>, above: Inherited, items: &mut Vec<Item<'a>>) {
        while !range.is_empty() {
            let instance = &self.world.instances[range.start];
            let is_first_ui = instance.is_ui
                && instance
                    .parent
                    .is_none_or(|parent| !self.world.instances[parent].is_ui);
            if is_first_ui || instance.node.look.above_effects {
                let mut escaped = Vec::new();
                let place = self.frame.overlay.len();
                self.node(
                    range.start,
                    Inherited {
                        opacity: above.whole_opacity,
                        ..above
                    },
                    &mut escaped,
                );
                self.frame.overlay.splice(place..place, escaped);
            } else {
                self.node(range.start, above, items);
            }
            range.start = instance.end;
        }
    }

    fn node(&mut self, index: usize, above: Inherited, items: &mut Vec<Item<'a>>) {
        let world = self.world;
        let instance = &self.world.instances[index];
        let opacity = instance.opacity(world.now);
        let order = above.order + instance.node.look.order.at(instance.clock);
        let own = Inherited {
            order,
            opacity: above.opacity * opacity,
            whole_opacity: above.whole_opacity * opacity,
        };
        let place = || self.view.lens(instance).place(&instance.pose);
        let children = index + 1..instance.end;
        let is_wide = matches!(instance.node.kind, NodeKind::Group | NodeKind::Emitter(..));
        if opacity == 0.0 {
            return;
        }
        if !instance.node.may_have_a_layer() {
            items.extend(self.item(index, if is_wide { None } else { place() }, own, false));
            return self.siblings(children, own, items);
        }
        let effects = self.stacks.on_node(world, index);
        let mut placed = place();
        let is_layer = placed.is_some() && !effects.iter().all(Running::is_idle);
        let is_leaf = is_layer && !is_wide && children.is_empty();
        if let Some((place, _)) = placed.as_mut().filter(|_| is_leaf) {
            // So that a node which only moves finds its picture in the cache.
            place.translation = (place.translation * 8.0).round() / 8.0;
        }
        let inside = Inherited {
            opacity: if is_layer { 1.0 } else { own.opacity },
            ..own
        };
        let mut inner = Vec::from_iter(self.item(index, placed, inside, is_leaf));
        let blend = if is_leaf {
            inner.first_mut().map_or(Blend::Normal, |item| {
                std::mem::replace(&mut item.blend, Blend::Normal)
            })
        } else {
            Blend::Normal
        };
        self.siblings(children, inside, &mut inner);
        sort(&mut inner);
        let Some((place, _)) = placed.filter(|_| is_layer) else {
            // Its children stay together whether or not an effect happens to be running.
            return items.extend(inner.into_iter().map(|item| Item { order, ..item }));
        };
        let content = if is_wide && !self.crops_layers {
            self.view.bounds()
        } else {
            let all = inner.iter().map(|item| item.bounds);
            all.fold(Bounds::EMPTY, Bounds::union)
        };
        let hosted = effects
            .iter()
            .map(|running| (running, host(place, self.view)));
        let chain = match is_wide {
            true => Chain::new(world, self.view, self.view.bounds(), Growth::Fixed, hosted),
            false if content.is_empty() => return,
            false => Chain::new(world, self.view, content, Growth::Reach, hosted),
        };
        let bounds = match is_wide {
            true if chain.is_local() => {
                content.grown(Vec2::splat(chain.reach() * self.view.density + 1.0))
            }
            true => self.view.bounds(),
            false => Bounds::around(content.center(), chain.largest * self.view.density / 2.0),
        };
        items.push(Item {
            order,
            bounds,
            blend,
            content: Content::Layer(Box::new(NodeLayer {
                items: inner,
                content,
                chain,
                opacity: own.opacity,
            })),
        });
    }

    /// What the node itself draws. A layer's only content leaves its blend to the layer.
    fn item(
        &mut self,
        index: usize,
        placed: Option<(Affine2, f32)>,
        own: Inherited,
        is_alone: bool,
    ) -> Option<Item<'a>> {
        let world = self.world;
        let instance = &self.world.instances[index];
        let lens = self.view.lens(instance);
        let first = self.frame.quads.len();
        let Inherited { order, opacity, .. } = own;
        let (kind, blend, picture) = match &instance.node.kind {
            NodeKind::Emitter(emitter, _) => {
                let [start, end] = [index, index + 1].map(|index| {
                    self.streams
                        .partition_point(|stream| stream.instance < index)
                });
                self.streams[start..end]
                    .iter()
                    .for_each(|stream| self.tables.jobs[stream.job as usize].opacity = opacity);
                let bounds = self.streams[start..end]
                    .iter()
                    .map(|stream| stream.bounds)
                    .reduce(Bounds::union)?;
                return Some(Item {
                    order,
                    bounds,
                    blend: emitter.blend,
                    content: Content::Particles(start..end),
                });
            }
            _ if !instance.is_present(world.now) => return None,
            NodeKind::Text(text, outlines) => {
                let (place, depth) = placed.filter(|_| !outlines.is_empty())?;
                let place = place * Affine2::from_scale(Vec2::splat(text.size.at(instance.clock)));
                let half = (outlines.extent.max - outlines.extent.min) / 2.0;
                let color = text.color.at(instance.clock);
                let bounds = Bounds::around(
                    place.transform_point2(outlines.extent.min + half),
                    place.x_axis.abs() * half.x + place.y_axis.abs() * half.y,
                );
                return Some(Item {
                    order,
                    bounds,
                    blend: text.blend,
                    content: Content::Text {
                        outlines,
                        place,
                        color: color.with_w(color.w * opacity),
                        depth,
                    },
                });
            }
            NodeKind::Line(line) => {
                ribbons::line(world, index, line, lens, &mut self.frame.quads);
                (QuadKind::Ribbon, line.blend, None)
            }
            NodeKind::Trail(trail) => {
                ribbons::trail(world, index, trail, lens, &mut self.frame.quads);
                (QuadKind::Ribbon, trail.blend, None)
            }
            _ => {
                let shape =
                    placed.and_then(|(place, depth)| shapes::shape(instance, place, depth))?;
                self.frame.quads.push(shape.quad);
                (shape.kind, shape.blend, shape.picture)
            }
        };
        let mut bounds = Bounds::EMPTY;
        for quad in &mut self.frame.quads[first..] {
            quad.color.w *= opacity;
            quad.bits |= quad_bits(
                QuadKind::Any,
                if is_alone { Blend::Normal } else { blend },
                false,
            );
            bounds = bounds.union(Bounds::around(quad.center, quad.extent()));
        }
        (!bounds.is_empty()).then_some(Item {
            order,
            bounds,
            blend,
            content: Content::Quads {
                range: first..self.frame.quads.len(),
                kind,
                picture,
            },
        })
    }
}
