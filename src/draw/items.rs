//! Walks a frame's items in order. Text and layers become pictures, and all goes on a draw list.

use glam::{Vec2, Vec4};

use super::{
    canvas::Canvas,
    context::DrawContext,
    layer,
    list::{DrawList, QuadLook},
    submit::draw_list,
    text::PlacedText,
};
use crate::{
    frame::{Content, Item, NodeLayer},
    graph::{Backing, TextureId},
    post::{Destination, Operation},
    value::{Blend, Quad, QuadKind, quad_bits},
    world::{Area, IN_FRONT},
};

/// Layers and texts that wait on one list. Beyond this it is drawn, so that the next ones can have
/// their textures.
const MOST_WAITING_BYTES: u64 = 128 << 20;

pub fn draw_items(context: &mut DrawContext, canvas: &mut Canvas, items: &[Item]) {
    let first_pass = context.graph.passes.len();
    let mut list = DrawList::default();
    let mut waiting_bytes = 0;
    for (index, item) in items.iter().enumerate() {
        if context.budget.is_spent(context.graph) {
            let passes_so_far = context.graph.passes.len() - first_pass;
            let passes_left = passes_to_come(items, index, passes_so_far);
            context.budget.skip(passes_left);
            break;
        }
        let first_new = list.items.len();
        add_item(context, canvas.area, item, &mut list);
        for picture in list.items[first_new..].iter().filter_map(|new| new.picture) {
            let texture = &context.graph.textures[picture.0];
            if !matches!(texture.backing, Backing::Picture(_)) {
                waiting_bytes += texture.desc.bytes();
            }
        }
        if waiting_bytes > MOST_WAITING_BYTES {
            draw_list(context, canvas, std::mem::take(&mut list));
            waiting_bytes = 0;
        }
    }
    draw_list(context, canvas, list);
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
    let seen = touched.intersection(canvas.bounds()).area();
    if seen.is_none() && context.options.optimizations.bounds {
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
                picture: picture.map(|picture| context.graph.picture(picture)),
            };
            list.add_quads(context, &context.quads[range.clone()], look);
        }
        Content::Particles(streams) => list.add_particles(context, streams.clone()),
        Content::Text {
            outlines,
            place,
            color,
            depth,
        } => {
            let Some(area) = seen else { return };
            let text = PlacedText::new(outlines, *place, area);
            let paste = Paste {
                area,
                blend,
                depth: *depth,
            };
            if let Some(mask) = text.mask(context) {
                paste.add(context, list, QuadKind::Mask, mask, *color);
            }
            if let Some(glyphs) = text.color_glyphs(context, color.truncate()) {
                let tint = Vec4::ONE.with_w(color.w);
                paste.add(context, list, QuadKind::Copy, glyphs, tint);
            }
        }
        Content::Layer(inner) => {
            let Some(area) = layer::area(context, inner, item.bounds, canvas.bounds()) else {
                return;
            };
            let texture = draw_layer(context, inner, area);
            let paste = Paste {
                area,
                blend,
                // What it holds has met the host's depth already.
                depth: IN_FRONT,
            };
            let tint = Vec4::ONE.with_w(inner.opacity);
            paste.add(context, list, QuadKind::Copy, texture, tint);
        }
    }
}

/// Draws a layer's items and runs its effects, unless the cache has the result.
fn draw_layer(context: &mut DrawContext, inner: &NodeLayer, area: Area) -> TextureId {
    let key = layer::cache_key(context, inner, area);
    if let Some(known) = key.and_then(|key| context.cache.find(context.graph, key)) {
        return known;
    }
    let mut canvas = Canvas::flat(area, Vec4::ZERO, false, context.options.executor);
    draw_items(context, &mut canvas, &inner.items);

    let graph = &mut *context.graph;
    // Many nodes may have layers, and each way to read one directly would be another pipeline.
    canvas.settle(graph);
    let post = context.post.for_layer();
    let effects: Vec<_> = inner.chain.effects.iter().map(Operation::Effect).collect();
    canvas.apply(graph, &post, &effects, Destination::WORKING);
    let texture = canvas.texture(graph);
    if let Some(key) = key {
        context.cache.offer(graph, key, texture);
    }
    texture
}

/// Lays a picture over an area, texel for pixel.
struct Paste {
    area: Area,
    blend: Blend,
    depth: f32,
}

impl Paste {
    fn add(
        &self,
        context: &DrawContext,
        list: &mut DrawList,
        kind: QuadKind,
        picture: TextureId,
        color: Vec4,
    ) {
        let half = self.area.size.as_vec2() / 2.0;
        let quad = Quad {
            center: self.area.bounds().center(),
            depth: self.depth,
            bits: quad_bits(kind, self.blend, false),
            axes: Vec4::new(half.x, 0.0, 0.0, -half.y),
            color,
            ..Quad::default()
        };
        let look = QuadLook {
            kind,
            blend: self.blend,
            picture: Some(picture),
        };
        list.add_quads(context, &[quad], look);
    }
}
