//! The values and the textures that one effect takes in its pass.

use glam::{UVec2, Vec2, Vec4};

use super::{
    blur::blur,
    context::PostContext,
    distance::distances,
    pictures::{DrawnNodes, picture_textures},
    values::Applied,
};
use crate::{
    effect::Edge,
    graph::{Graph, TextureId},
};

pub(super) struct EffectTextures {
    /// Its blurs, its distance field, then its pictures. An absent one is white.
    pub textures: Vec<Option<TextureId>>,
    /// For each blur.
    texels_per_pixel: Vec<Vec2>,
}

impl EffectTextures {
    /// Adds the passes that blur or measure its `input`. An idle effect is given none.
    pub fn new(
        graph: &mut Graph,
        context: &PostContext,
        effect: &Applied,
        input: Option<TextureId>,
        center: Vec2,
        nodes: &DrawnNodes,
    ) -> Self {
        let mut textures = Vec::new();
        let mut texels_per_pixel = Vec::new();
        for mut shape in effect.blurs.iter().copied() {
            if context.is_cropped && effect.shader.header.extends_edge {
                shape.edge = Edge::Repeat;
            }
            let blurred = input.map(|input| blur(graph, context, input, center, effect, &shape));
            texels_per_pixel.push(
                blurred
                    .as_ref()
                    .map_or(Vec2::ONE, |own| own.texels_per_pixel),
            );
            textures.push(blurred.map(|own| own.texture));
        }
        if let Some(search) = effect.distance {
            let executor = context.options.executor;
            let wanted = input.filter(|_| search.reach >= 0.0);
            textures.push(wanted.map(|input| distances(graph, executor, input, search)));
        }
        textures.extend(picture_textures(graph, &effect.pictures, nodes));
        Self {
            textures,
            texels_per_pixel,
        }
    }
}

/// `size` is that of the picture which it works on.
pub(super) fn write_effect_values(
    effect: &Applied,
    textures: &EffectTextures,
    size: UVec2,
    values: &mut Vec<Vec4>,
) {
    let is_sphere = effect.mask.is_some_and(|mask| mask.is_sphere);
    values.push(Vec4::new(effect.weight, f32::from(is_sphere), 0.0, 0.0));
    if let Some(mask) = effect.mask {
        values.extend(mask.rows);
    }
    values.extend_from_slice(&effect.values);
    for &scale in &textures.texels_per_pixel {
        values.push(Vec4::from((scale, (size.as_vec2() * scale).ceil())));
    }
}
