//! The values and the textures that one effect takes in its pass.

use glam::{UVec2, Vec2, Vec4};

use super::{
    blur::Blurrer,
    context::PostContext,
    distance::distances,
    pictures::{DrawnNodes, picture_textures},
    stages,
    values::Applied,
};
use crate::{
    effect::Edge,
    graph::{Graph, TextureId},
};

pub(super) struct EffectTextures {
    /// Its blurs, its distance field, its stages, then its pictures. An absent one is white.
    pub textures: Vec<Option<TextureId>>,
    /// For each blur and stage.
    texels_per_pixel: Vec<Vec2>,
    /// The place of the first stage that has yet to be made.
    next_stage: usize,
}

impl EffectTextures {
    /// Adds the passes that blur or measure its `input`. An idle effect is given none. Its stages
    /// are left to the caller, and have a texel for each pixel.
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
        let mut blurrer = input.map(|input| Blurrer::new(context, effect, input, center));
        for mut shape in effect.blurs.iter().copied() {
            if context.is_cropped && effect.shader.header.extends_edge {
                shape.edge = Edge::Repeat;
            }
            let blurred = blurrer.as_mut().map(|blurrer| blurrer.blur(graph, &shape));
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
        let next_stage = textures.len();
        for _ in &effect.stage_spacings {
            textures.push(None);
            texels_per_pixel.push(Vec2::ONE);
        }
        textures.extend(picture_textures(graph, &effect.pictures, nodes));
        Self {
            textures,
            texels_per_pixel,
            next_stage,
        }
    }

    /// Gives its stages no more texels than they ask for. Returns their sizes.
    pub fn reduce_stages(&mut self, effect: &Applied, size: UVec2) -> Vec<UVec2> {
        let of_stages = &mut self.texels_per_pixel[effect.blurs.len()..];
        for (scale, &spacing) in of_stages.iter_mut().zip(&effect.stage_spacings) {
            *scale = stages::texels_per_pixel(size, spacing);
        }
        let sizes = of_stages.iter().map(|&scale| scaled_size(size, scale));
        sizes.map(|size| size.as_uvec2()).collect()
    }

    /// They come in order.
    pub fn add_stage(&mut self, texture: TextureId) {
        self.textures[self.next_stage] = Some(texture);
        self.next_stage += 1;
    }
}

fn scaled_size(size: UVec2, texels_per_pixel: Vec2) -> Vec2 {
    (size.as_vec2() * texels_per_pixel).ceil()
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
        values.push(Vec4::from((scale, scaled_size(size, scale))));
    }
}
