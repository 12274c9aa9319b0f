//! Draws the layers of many small nodes together, such as a crowd of outlined sprites. Those with the
//! same effects share all their passes, and their results share one texture.

use std::cmp::Reverse;

use glam::{IVec2, UVec2, Vec4};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    canvas::Canvas,
    context::DrawContext,
    layer,
    list::{DrawList, Paste, QuadLook},
    shelves::Shelves,
    submit::draw_list,
};
use crate::{
    frame::{Content, Item, NodeLayer},
    graph::{COLOR_FORMAT, ColorAttachment, TextureId},
    particles::VEC4S,
    post::cells::{Cell, CellBatch, CellKind},
    value::{Blend, Quad},
    world::Area,
};

/// With fewer layers than this, each has passes of its own.
const FEWEST_LAYERS: usize = 6;
/// In pixels, with the gap that it needs.
const LARGEST_SIDE: u32 = 384;
/// Of the texture that a batch is drawn on.
const BATCH_SIDE: u32 = 2048;

#[derive(Clone, Copy)]
struct SmallLayer<'a> {
    layer: &'a NodeLayer<'a>,
    /// All of it, even where that is out of view.
    area: Area,
    key: u64,
}

/// Where a layer's result is.
#[derive(Clone, Copy)]
struct Place {
    texture: TextureId,
    corner: UVec2,
}

/// For each item that has been drawn here, what lays it on the canvas. Empty if none has.
pub fn draw_small_layers(
    context: &mut DrawContext,
    canvas: Area,
    items: &[Item],
) -> Vec<Option<Paste>> {
    let is_layer = |item: &&Item| matches!(item.content, Content::Layer(_));
    // What hides things is known by its place in the view.
    let may_be_hidden = context.depth.is_some() || context.frame.solid_depth.is_some();
    if may_be_hidden || items.iter().filter(is_layer).count() < FEWEST_LAYERS {
        return Vec::new();
    }
    let found: Vec<_> = items
        .iter()
        .map(|item| small_layer(context, canvas, item))
        .collect();
    if found.iter().flatten().count() < FEWEST_LAYERS {
        return Vec::new();
    }

    let atlas = context.atlas.texture(context.graph, context.cache);
    let mut places = FxHashMap::with_capacity_and_hasher(found.len(), FxBuildHasher);
    let mut missing = IndexMap::<CellKind, Vec<SmallLayer>, FxBuildHasher>::default();
    for &(small, kind) in found.iter().flatten() {
        places.entry(small.key).or_insert_with(|| {
            let corner = context.atlas.find(small.key);
            if corner.is_none() {
                missing.entry(kind).or_default().push(small);
            }
            corner.map(|corner| Place {
                texture: atlas,
                corner,
            })
        });
    }
    for (kind, mut layers) in missing {
        // Rows of like heights waste the least.
        layers.sort_by_key(|small| Reverse(small.area.size.y));
        let mut left = &layers[..];
        while !left.is_empty() && !context.budget.is_spent(context.graph) {
            let drawn = draw_batch(context, kind, left, atlas);
            let keys = left.iter().map(|small| small.key);
            left = &left[drawn.len()..];
            places.extend(keys.zip(drawn.into_iter().map(Some)));
        }
    }

    let paste = |(item, found): (&Item, &Option<(SmallLayer, CellKind)>)| {
        let (small, _) = found.as_ref()?;
        let place = places[&small.key]?;
        Some(Paste {
            corner: place.corner,
            color: Vec4::ONE.with_w(small.layer.opacity),
            ..Paste::new(place.texture, small.area, item.blend)
        })
    };
    items.iter().zip(&found).map(paste).collect()
}

fn small_layer<'a>(
    context: &DrawContext,
    canvas: Area,
    item: &'a Item<'a>,
) -> Option<(SmallLayer<'a>, CellKind)> {
    let Content::Layer(layer) = &item.content else {
        return None;
    };
    let is_plain =
        |item: &Item| matches!(item.content, Content::Quads { .. }) && item.blend != Blend::Refract;
    if item.bounds.intersection(canvas.bounds()).is_empty() || !layer.items.iter().all(is_plain) {
        return None;
    }
    let area = item.bounds.area()?;
    let kind = CellKind::of(&layer.chain.effects, context.post.options.for_layer())?;
    if area.size.max_element().saturating_add(kind.gap) > LARGEST_SIDE || !area.holds(layer.content)
    {
        return None;
    }
    let key = layer::cache_key(context, layer, area)?;
    Some((SmallLayer { layer, area, key }, kind))
}

/// Draws as many of the layers as fit on one texture, which is at least one. Returns their places.
fn draw_batch(
    context: &mut DrawContext,
    kind: CellKind,
    layers: &[SmallLayer],
    atlas: TextureId,
) -> Vec<Place> {
    let room_of = |small: &SmallLayer| {
        (small.area.size + kind.gap).map(|side| side.next_multiple_of(kind.alignment))
    };
    // About square, and in few sizes, so that frames find the same textures.
    let pixels: u64 = layers
        .iter()
        .map(|small| u64::from(room_of(small).element_product()))
        .sum();
    let widest = layers
        .iter()
        .map(|small| room_of(small).x)
        .fold(1, u32::max);
    let width = (pixels.isqrt() as u32)
        .clamp(widest, BATCH_SIDE)
        .next_power_of_two();
    let mut shelves = Shelves::new(UVec2::new(width, BATCH_SIDE));
    let corners: Vec<_> = layers
        .iter()
        .map_while(|small| shelves.add(room_of(small)))
        .collect();
    let layers = &layers[..corners.len()];
    let size = shelves.used;
    let input = draw_contents(context, size, layers, &corners);

    let kept = context
        .atlas
        .add(layers.iter().map(|small| (small.key, small.area.size)));
    let result = ColorAttachment {
        texture: match kept {
            Some(_) => atlas,
            None => context.graph.padded_texture(size, COLOR_FORMAT),
        },
        clear: None,
    };
    let result_corners = kept.as_ref().unwrap_or(&corners);
    let cell = |index: usize| Cell {
        area: layers[index].area,
        effects: &layers[index].layer.chain.effects,
        corner: corners[index],
        result_corner: result_corners[index],
    };
    let cells: Vec<_> = (0..layers.len()).map(cell).collect();
    let batch = CellBatch {
        context: &context.post.for_layer(),
        cells: &cells,
        table: &mut context.tables.vec4s,
        table_buffer: context.graph.buffer(VEC4S, 0),
    };
    batch.add_to(context.graph, input, result);
    let place = |&corner: &UVec2| Place {
        texture: result.texture,
        corner,
    };
    result_corners.iter().map(place).collect()
}

/// Each layer's quads, moved to its corner.
fn draw_contents(
    context: &mut DrawContext,
    size: UVec2,
    layers: &[SmallLayer],
    corners: &[UVec2],
) -> TextureId {
    let mut list = DrawList::default();
    list.quads.reserve(layers.len());
    for (small, corner) in layers.iter().zip(corners) {
        let shift = (corner.as_ivec2() - small.area.origin).as_vec2();
        for item in &small.layer.items {
            let Content::Quads {
                range,
                kind,
                picture,
            } = &item.content
            else {
                continue;
            };
            let look = QuadLook {
                kind: *kind,
                blend: item.blend,
                picture: *picture,
            };
            for quad in &context.frame.quads[range.clone()] {
                let center = quad.center + shift;
                list.add_quads(context, &[Quad { center, ..*quad }], look);
            }
        }
    }
    let area = Area {
        origin: IVec2::ZERO,
        size,
    };
    let mut canvas = Canvas::flat(area, Vec4::ZERO, false, context.options.executor);
    draw_list(context, &mut canvas, list);
    canvas.texture(context.graph)
}
