//! Walks a frame's items in order. Text, meshes and layers become pictures, and all goes on a draw list.

use std::mem;

use glam::{Vec2, Vec4};

use super::{
    canvas::Canvas,
    context::DrawContext,
    depth::Occluders,
    layer,
    list::{DrawList, Paste, QuadLook},
    refraction::refract,
    small_layers::draw_small_layers,
    solids::{self, draw_meshes, draw_occluders},
    submit::draw_list,
    text::PlacedText,
};
use crate::{
    frame::{Content, Item, NodeLayer},
    graph::{Backing, TextureId},
    post::{Destination, NodeReading, Operation, ShaderPicture},
    value::{Blend, QuadKind},
    world::Area,
};

/// Layers and texts that wait on one list. Beyond this it is drawn, so that the next ones can have
/// their textures.
const MOST_WAITING_BYTES: u64 = 128 << 20;

pub fn draw_items(context: &mut DrawContext, canvas: &mut Canvas, items: &[Item]) {
    let first_pass = context.graph.passes.len();
    let small_layers = draw_small_layers(context, canvas.area, items);
    let mut list = DrawList::default();
    list.items.reserve(context.streams.len().min(items.len()));
    list.quads
        .reserve(context.frame.quads.len().min(items.len()));
    let mut waiting_bytes = 0;
    let mut index = 0;
    for run in items.chunk_by(are_drawn_together) {
        if context.budget.is_spent(context.graph) {
            let passes_so_far = context.graph.passes.len() - first_pass;
            let passes_left = passes_to_come(items, index, passes_so_far);
            context.budget.skip(passes_left);
            break;
        }
        let drawn_already = small_layers.get(index).copied().flatten();
        index += run.len();
        if run[0].blend == Blend::Refract {
            draw_list(context, canvas, mem::take(&mut list));
            waiting_bytes = 0;
            refract(context, canvas, run);
            continue;
        }
        if let Some(paste) = drawn_already {
            list.add_paste(context, paste);
            continue;
        }
        let first_new = list.items.len();
        if !run[0].is_mesh() {
            add_item(context, canvas.area, &run[0], &mut list);
        } else if let Some(paste) = draw_meshes(context, canvas.area, run) {
            list.add_paste(context, paste);
        }
        for picture in list.items[first_new..].iter().filter_map(|new| new.picture) {
            let texture = &context.graph.textures[picture.0];
            if !matches!(texture.backing, Backing::Picture(_)) {
                waiting_bytes += texture.desc.bytes();
            }
        }
        if waiting_bytes > MOST_WAITING_BYTES {
            draw_list(context, canvas, mem::take(&mut list));
            waiting_bytes = 0;
        }
    }
    draw_list(context, canvas, list);
}

fn are_drawn_together(a: &Item, b: &Item) -> bool {
    if a.blend == Blend::Refract || b.blend == Blend::Refract {
        return a.blend == b.blend;
    }
    a.is_mesh() && b.is_mesh() && solids::can_share_a_picture(a, b)
}

/// A guess at the passes of the items from `next` on, given the passes of those before.
fn passes_to_come(items: &[Item], next: usize, passes_so_far: usize) -> u64 {
    let count_layers = |items: &[Item]| {
        let is_layer = |item: &&Item| matches!(item.content, Content::Layer(_));
        items.iter().filter(is_layer).count() as u64
    };
    let (done, to_come) = items.split_at(next);
    passes_so_far as u64 * count_layers(to_come) / count_layers(done).max(1)
}

fn add_item(context: &mut DrawContext, canvas: Area, item: &Item, list: &mut DrawList) {
    // An edge is smoothed over the pixel beyond it.
    let touched = item.bounds.grown(Vec2::ONE);
    let seen = touched.intersection(canvas.bounds());
    if seen.is_empty() && context.options.optimizations.bounds {
        return;
    }
    let blend = item.blend;
    match &item.content {
        Content::Quads {
            range,
            kind,
            picture,
        } => {
            let look = QuadLook {
                kind: *kind,
                blend,
                picture: *picture,
            };
            list.add_quads(context, &context.frame.quads[range.clone()], look);
        }
        Content::Particles {
            streams,
            with_trails,
        } => list.add_particles(context, item, streams.clone(), *with_trails),
        Content::Surface(surfaced) => {
            if solids::occludes(item) {
                draw_occluders(context);
            }
            list.add_surface(context, item, surfaced, blend);
        }
        Content::Text {
            outlines,
            place,
            color,
            depth,
        } => {
            let Some(area) = seen.area() else { return };
            let text = PlacedText::new(outlines, *place, area);
            let plain = text
                .mask(context)
                .map(|mask| (mask, QuadKind::Mask, *color));
            let colored = text.color_glyphs(context, color.truncate());
            let colored = colored.map(|glyphs| (glyphs, QuadKind::Copy, Vec4::ONE.with_w(color.w)));
            for (picture, kind, color) in plain.into_iter().chain(colored) {
                let paste = Paste {
                    kind,
                    color,
                    depth: *depth,
                    ..Paste::new(picture, area, blend)
                };
                list.add_paste(context, paste);
            }
        }
        &Content::Reduced {
            ref items,
            pixel_size,
        } => {
            // Enlarging reads one of its pixels beyond each edge.
            let reduced = canvas
                .bounds()
                .scaled(1.0 / pixel_size as f32)
                .grown(Vec2::ONE)
                .aligned();
            let area = reduced
                .area()
                .and_then(|whole| solids::area_of(context, items, whole));
            let Some(area) = area else { return };
            context.pixel_size = pixel_size;
            let picture = draw_apart(context, area, items).texture(context.graph);
            context.pixel_size = 1;
            list.add_paste(
                context,
                Paste {
                    pixel_size,
                    ..Paste::new(picture, area, blend)
                },
            );
        }
        Content::Layer(inner) => {
            let Some(area) = layer::area(context, inner, item.bounds, canvas.bounds()) else {
                return;
            };
            let paste = Paste {
                color: Vec4::ONE.with_w(inner.opacity),
                ..Paste::new(draw_layer(context, inner, area), area, blend)
            };
            list.add_paste(context, paste);
        }
    }
}

/// On a new, clear canvas.
fn draw_apart(context: &mut DrawContext, area: Area, items: &[Item]) -> Canvas {
    let mut canvas = Canvas::flat(area, Vec4::ZERO, false, context.options.executor);
    draw_items(context, &mut canvas, items);
    canvas
}

/// Draws a layer's items and runs its effects, unless the cache has the result.
fn draw_layer(context: &mut DrawContext, inner: &NodeLayer, area: Area) -> TextureId {
    let key = layer::cache_key(context, inner, area);
    if let Some(known) = key.and_then(|key| context.cache.find(context.graph, key)) {
        return known;
    }
    let mut canvas = draw_apart(context, area, &inner.items);
    // Many nodes may have layers, and each way to read one directly would be another pipeline.
    canvas.settle(context.graph);
    let post = context.post.for_layer();
    let effects: Vec<_> = inner.chain.effects.iter().map(Operation::Effect).collect();
    draw_read_nodes(context, &mut canvas, &effects);
    canvas.apply(context.graph, &post, &effects, Destination::WORKING);
    let texture = canvas.texture(context.graph);
    if let Some(key) = key {
        context.cache.offer(context.graph, key, texture);
    }
    texture
}

/// Draws the nodes that these operations read. They must be the next to run on the canvas.
pub fn draw_read_nodes(context: &mut DrawContext, canvas: &mut Canvas, operations: &[Operation]) {
    let running = operations.iter().filter_map(|operation| match operation {
        Operation::Effect(effect) if effect.weight > 0.0 => Some(effect),
        _ => None,
    });
    for picture in running.flat_map(|effect| &effect.pictures) {
        let &ShaderPicture::Node(reading) = picture else {
            continue;
        };
        // Drawing another canvas would overwrite light that waits to be added to this one.
        canvas.settle(context.graph);
        let occluders = mem::replace(&mut context.occluders, Occluders::Ignored);
        let mut apart = Canvas::flat(canvas.area, Vec4::ZERO, false, context.options.executor);
        for items in nearest_copies(context, reading) {
            draw_items(context, &mut apart, items);
        }
        context.occluders = occluders;
        canvas
            .drawn_nodes
            .add(reading, apart.texture(context.graph));
    }
}

/// The items of those copies of a node that share the most ancestors with the reader.
fn nearest_copies<'f>(context: &DrawContext<'f>, reading: NodeReading) -> Vec<&'f [Item<'f>]> {
    let instances = &context.world.instances;
    let all = &context.frame.read_nodes;
    let families = context
        .world
        .lineage(reading.reader)
        .map(|index| index..instances[index].end);
    for family in families.chain(std::iter::once(0..instances.len())) {
        let first = all.partition_point(|read| read.instance < family.start);
        let within = all[first..]
            .iter()
            .take_while(|read| read.instance < family.end);
        let named = within.filter(|read| *instances[read.instance].node.path == *reading.path);
        let found: Vec<_> = named.map(|read| &read.items[..]).collect();
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}
