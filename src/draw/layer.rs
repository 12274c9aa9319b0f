//! A node with effects is drawn on a layer of its own. This file says which pixels that needs, and
//! under what key it is kept while it stays the same.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use foldhash::quality::FoldHasher;
use glam::Vec2;

use super::{context::DrawContext, depth::Occluders, shading::Shading, surface::SurfaceShading};
use crate::{
    assets::Picture,
    frame::{Content, Item, NodeLayer, SurfaceItem},
    limits,
    post::{Applied, ShaderPicture},
    value::{Blend, Quad, hash},
    world::{Area, Bounds},
};

/// The part of `bounds` that can matter within `clip`, once the layer's effects have run.
pub fn area(
    context: &DrawContext,
    layer: &NodeLayer,
    bounds: Bounds,
    clip: Bounds,
) -> Option<Area> {
    let view_size = context.view.size.as_vec2();
    // An effect that is not local may bring in what lies outside the view.
    let slack = if layer.chain.is_local() {
        Vec2::ZERO
    } else {
        view_size / 2.0
    };
    let reach = layer.chain.reach() * context.view.density;
    let margin = (slack + reach).ceil().min(view_size);
    let largest_half = Vec2::splat(limits::PICTURE_SIDE as f32 / 2.0 - 1.0);
    let largest = Bounds::around(clip.center(), largest_half).union(clip);
    let mut needed = bounds
        .intersection(clip.grown(margin))
        .intersection(largest);
    if context.options.optimizations.bounds {
        // A very wide halo needs room only where there is something to spread.
        let near = margin.min(slack.max(view_size / 8.0));
        let read = clip.grown(Vec2::splat(layer.chain.displacement(context.view.density)));
        needed = needed.intersection(read.union(layer.content).grown(near));
    }
    let area = needed.area()?;
    if has_surfaces(&layer.items) {
        return area.bounds().aligned().area();
    }
    Some(area)
}

fn has_surfaces(items: &[Item]) -> bool {
    items.iter().any(|item| match &item.content {
        Content::Layer(inner) => has_surfaces(&inner.items),
        content => matches!(content, Content::Surface(_)),
    })
}

/// A hash of all that the layer's picture in `area` depends on, but not of where that area lies.
/// `None` if it must be drawn anew.
pub fn cache_key(context: &DrawContext, layer: &NodeLayer, area: Area) -> Option<u64> {
    let may_be_hidden = matches!(
        context.occluders,
        Occluders::Drawn(_) | Occluders::Resolved(_)
    );
    if context.depth.is_some() || may_be_hidden || !context.options.optimizations.caches {
        return None;
    }
    let mut fingerprint = Fingerprint {
        hasher: hash::key_hasher(),
        context,
        origin: area.origin.as_vec2(),
    };
    let is_linear = context.world.scene.is_linear();
    (
        area.size,
        context.view.size,
        is_linear,
        context.is_pixel_art(),
    )
        .hash(&mut fingerprint.hasher);
    fingerprint.add_floats(&[context.view.density]);
    fingerprint.add_layer(layer)?;
    Some(fingerprint.hasher.finish())
}

struct Fingerprint<'a> {
    hasher: FoldHasher<'static>,
    context: &'a DrawContext<'a>,
    /// Places are counted from here.
    origin: Vec2,
}

impl Fingerprint<'_> {
    fn add_floats<T: bytemuck::Pod>(&mut self, values: &[T]) {
        self.hasher.write(bytemuck::cast_slice(values));
    }

    fn add_point(&mut self, point: Vec2) {
        self.add_floats(&[point - self.origin]);
    }

    /// `None` if it holds particles, which change in every frame, or depends on other nodes.
    fn add_layer(&mut self, layer: &NodeLayer) -> Option<()> {
        for effect in &layer.chain.effects {
            self.add_effect(effect)?;
        }
        layer.items.iter().try_for_each(|item| self.add_item(item))
    }

    fn add_effect(&mut self, effect: &Applied) -> Option<()> {
        effect.shader.key.hash(&mut self.hasher);
        self.add_floats(&[effect.weight]);
        if effect.weight == 0.0 {
            return Some(());
        }
        self.add_floats(&effect.values);
        self.add_point(effect.input_center);
        if let Some(search) = effect.distance {
            self.add_floats(&[search.reach, search.threshold]);
            (search.metric as u8).hash(&mut self.hasher);
        }
        if let Some(mask) = effect.mask {
            self.add_floats(&mask.rows);
            mask.is_sphere.hash(&mut self.hasher);
        }
        for blur in &effect.blurs {
            self.add_floats(&[blur.sigma.x, blur.sigma.y, blur.scatter]);
            (blur.edge as u8).hash(&mut self.hasher);
        }
        self.add_pictures(&effect.pictures)
    }

    fn add_picture(&mut self, picture: Option<&Arc<Picture>>) {
        picture.map(|picture| picture.key).hash(&mut self.hasher);
        if picture.is_some_and(|picture| picture.changes()) {
            self.context.cache.frame().hash(&mut self.hasher);
        }
    }

    fn add_pictures(&mut self, pictures: &[ShaderPicture]) -> Option<()> {
        for picture in pictures {
            if matches!(picture, ShaderPicture::Node(_)) {
                return None;
            }
            self.add_picture(picture.given());
        }
        Some(())
    }

    /// Geometry is in the world, so it is known again only while it stays where it is.
    fn add_surface(&mut self, surfaced: &SurfaceItem, blend: Blend) -> Option<()> {
        let look = &surfaced.look;
        if look.emitted.is_some() || look.is_lit() || blend == Blend::Opaque {
            return None;
        }
        let context = self.context;
        SurfaceShading::new(look, blend, Shading::default(), false).hash(&mut self.hasher);
        look.model.key.hash(&mut self.hasher);
        for picture in look.pictures() {
            self.add_picture(Some(picture));
        }
        self.add_floats(&[self.origin]);
        self.add_floats(&[context.view.solid_lens(surfaced.is_ui).pixel_from_world]);
        self.add_floats(&context.frame.primitives[surfaced.range.clone()]);
        self.add_floats(context.tables.vec4s.get(surfaced.table_entries.clone()));
        if let Some(text) = &surfaced.text {
            text.outlines.key.hash(&mut self.hasher);
            self.add_floats(&[text.color]);
        }
        if let Some((values, pictures)) = &surfaced.material {
            self.add_floats(values);
            self.add_pictures(pictures)?;
        }
        Some(())
    }

    fn add_item(&mut self, item: &Item) -> Option<()> {
        item.blend.hash(&mut self.hasher);
        match &item.content {
            Content::Quads { range, picture, .. } => {
                self.add_picture(*picture);
                for quad in &self.context.frame.quads[range.clone()] {
                    self.add_floats(&[Quad {
                        center: quad.center - self.origin,
                        depth: 0.0,
                        ..*quad
                    }]);
                }
            }
            Content::Text {
                outlines,
                place,
                color,
                ..
            } => {
                outlines.key.hash(&mut self.hasher);
                self.add_floats(&[place.x_axis, place.y_axis]);
                self.add_point(place.translation);
                self.add_floats(&[*color]);
            }
            Content::Layer(inner) => {
                self.add_point(item.bounds.min);
                self.add_point(item.bounds.max);
                self.add_floats(&[inner.opacity]);
                self.add_layer(inner)?;
            }
            Content::Surface(surfaced) => self.add_surface(surfaced, item.blend)?,
            Content::Particles { .. } | Content::Reduced { .. } => return None,
        }
        Some(())
    }
}
