//! Meshes, and the depth of all that is opaque. Both are drawn with several samples in a pixel.
//!
//! A run of meshes gets a small picture of its own, which is then laid on the canvas, so that
//! nothing else pays for their samples. Everything from the first opaque thing on is hidden, in
//! its own shader, by the distances of them all.

use glam::{Vec2, Vec4};

use super::{
    context::DrawContext,
    depth::{DEPTH_FORMAT, Occluders, PlacedTexture, SAMPLES},
    list::{DrawList, Paste},
    submit::SeparatePass,
    target::TargetKind,
};
use crate::{
    frame::{Content, Item},
    graph::{COLOR_FORMAT, ColorAttachment, DepthAttachment, RenderPass},
    value::{Blend, SplitBlend},
    world::{Area, Bounds},
};

/// How meshes of this blend are drawn on their own picture, and how that is laid down.
pub fn mesh_blend(blend: Blend) -> SplitBlend {
    match blend {
        // Over a clear picture it would take two draws for each mesh.
        Blend::Multiply => blend.split_for_one(),
        _ => blend.split_for_many(),
    }
}

pub fn mesh_target(blend: Blend) -> TargetKind {
    match blend {
        Blend::Opaque => TargetKind::SamplesAndDepth,
        _ => TargetKind::Samples,
    }
}

/// Whether two meshes that follow each other can be on one picture.
pub fn can_share_a_picture(a: &Item, b: &Item) -> bool {
    let is_ui = |item: &Item| item.surface().is_some_and(|own| own.is_ui);
    let (target, outside) = (mesh_target(a.blend), mesh_blend(a.blend).outside);
    target == mesh_target(b.blend)
        && outside == mesh_blend(b.blend).outside
        && outside != Blend::Multiply
        && is_ui(a) == is_ui(b)
}

/// The pixels of `canvas` that some items may touch.
pub fn area_of<'i>(
    context: &DrawContext,
    items: impl IntoIterator<Item = &'i Item<'i>>,
    canvas: Area,
) -> Option<Area> {
    if !context.options.optimizations.bounds {
        return Some(canvas);
    }
    let each_bounds = items.into_iter().map(|item| item.bounds);
    let bounds = each_bounds
        .fold(Bounds::EMPTY, Bounds::union)
        .grown(Vec2::splat(2.0));
    bounds.aligned().intersection(canvas.bounds()).area()
}

/// A list of the items that have a surface, with the blends that `blend_of` gives for their own.
pub fn surface_list<'i>(
    context: &mut DrawContext,
    items: impl IntoIterator<Item = &'i Item<'i>>,
    blend_of: impl Fn(Blend) -> Blend,
) -> DrawList {
    let mut list = DrawList::default();
    for item in items {
        if let Some(surfaced) = item.surface() {
            list.add_surface(context, item, surfaced, blend_of(item.blend));
        }
    }
    list
}

/// Whether it hides other things. The UI hides nothing.
pub fn occludes(item: &Item) -> bool {
    item.blend == Blend::Opaque && item.surface().is_some_and(|own| !own.is_ui)
}

fn all_occluders<'f>(context: &DrawContext<'f>) -> Vec<&'f Item<'f>> {
    fn add<'f>(items: &'f [Item<'f>], found: &mut Vec<&'f Item<'f>>) {
        for item in items {
            match &item.content {
                // What is fading out would leave a hole.
                Content::Layer(layer) if layer.opacity >= 1.0 => add(&layer.items, found),
                _ if occludes(item) => found.push(item),
                _ => {}
            }
        }
    }
    let mut found = Vec::new();
    add(&context.frame.world, &mut found);
    add(&context.frame.overlay, &mut found);
    found
}

fn new_depth(context: &mut DrawContext, area: Area) -> DepthAttachment {
    DepthAttachment {
        texture: context
            .graph
            .multisampled_texture(area.size, DEPTH_FORMAT, SAMPLES),
        clear: Some(0.0),
    }
}

/// Draws the depth of all that is opaque, unless that has been done.
pub fn draw_occluders(context: &mut DrawContext) {
    if !matches!(context.occluders, Occluders::NotYet) {
        return;
    }
    context.occluders = Occluders::Ignored;
    let items = all_occluders(context);
    let Some(area) = area_of(context, items.iter().copied(), context.view.area()) else {
        return;
    };
    let list = surface_list(context, items, |blend| blend);
    let depth = new_depth(context, area);
    let pass = SeparatePass {
        label: "depth",
        area,
        target: TargetKind::DepthOnly,
        pass: RenderPass {
            depth: Some(depth),
            ..RenderPass::default()
        },
    };
    if pass.draw(context, &list) {
        let texture = depth.texture;
        context.occluders = Occluders::Drawn(PlacedTexture { texture, area });
    }
}

/// Draws meshes that [`can_share_a_picture`], and returns how that picture goes on the canvas.
pub fn draw_meshes(context: &mut DrawContext, canvas: Area, meshes: &[Item]) -> Option<Paste> {
    let area = area_of(context, meshes, canvas)?;
    let blend = meshes[0].blend;
    // Where these are all that is opaque, their own depth buffer will do.
    let mut are_all_occluders = false;
    if occludes(&meshes[0]) && matches!(context.occluders, Occluders::NotYet) {
        let all = all_occluders(context);
        let is_own = |(found, own): (&&Item, &Item)| std::ptr::addr_eq(*found, own);
        are_all_occluders = context.options.optimizations.fusion
            && all.len() == meshes.len()
            && all.iter().zip(meshes).all(is_own);
        if !are_all_occluders {
            draw_occluders(context);
        }
    }

    let list = surface_list(context, meshes, |blend| mesh_blend(blend).inside);
    let color = ColorAttachment {
        texture: context
            .graph
            .multisampled_texture(area.size, COLOR_FORMAT, SAMPLES),
        clear: Some(Vec4::ZERO),
    };
    let depth = (blend == Blend::Opaque).then(|| new_depth(context, area));
    let pass = SeparatePass {
        label: "meshes",
        area,
        target: mesh_target(blend),
        pass: RenderPass {
            colors: vec![color],
            depth,
            ..RenderPass::default()
        },
    };
    if !pass.draw(context, &list) {
        return None;
    }
    if let Some(DepthAttachment { texture, .. }) = depth.filter(|_| are_all_occluders) {
        context.occluders = Occluders::Drawn(PlacedTexture { texture, area });
    }
    let picture = context.resolver().color(context.graph, color.texture);
    Some(Paste::new(picture, area, mesh_blend(blend).outside))
}
