//! The quad of each sprite and shape.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};

use crate::{
    assets::Picture,
    scene::{Filter, NodeKind, Texture},
    value::{Blend, Clock, Quad, QuadKind, hash, quad_bits, snap_frequency},
    world::Instance,
};

pub struct Shape<'a> {
    pub quad: Quad,
    pub kind: QuadKind,
    pub blend: Blend,
    pub picture: Option<&'a Arc<Picture>>,
}

/// The kinds of quad that a node can be drawn with, apart from its particles and its layer.
pub fn possible_quad_kinds(node: &NodeKind) -> &'static [QuadKind] {
    match node {
        NodeKind::Sprite(..) => &[QuadKind::Copy, QuadKind::Picture, QuadKind::Mipped],
        NodeKind::Rect(_) => &[QuadKind::Square, QuadKind::Box],
        NodeKind::Ellipse(_) => &[QuadKind::Ellipse],
        NodeKind::Blob(..) => &[QuadKind::Blob],
        NodeKind::Line(_) | NodeKind::Trail(_) => &[QuadKind::Ribbon],
        NodeKind::Text(_, outlines) if outlines.has_color_glyphs() => {
            &[QuadKind::Mask, QuadKind::Copy]
        }
        NodeKind::Text(..) => &[QuadKind::Mask],
        NodeKind::Group
        | NodeKind::Emitter(..)
        | NodeKind::ForceField(_)
        | NodeKind::PostProcess(_) => &[],
    }
}

/// `place` takes the node's own plane to pixels.
pub fn shape<'a>(instance: &Instance<'a>, place: Affine2, depth: f32) -> Option<Shape<'a>> {
    let clock = instance.clock;
    let outlined = |half: Vec2, corner: f32, stroke: f32| {
        (
            half + stroke / 2.0,
            Vec4::new(half.x, half.y, corner.min(half.min_element()), stroke / 2.0),
        )
    };
    let (mut kind, (half, a), color, blend, picture) = match &instance.node.kind {
        NodeKind::Sprite(sprite, texture) => {
            let half = sprite
                .size
                .as_ref()
                .map_or(texture.size, |size| size.xy(clock))
                / 2.0;
            let cell = Vec4::from((
                sheet_cell(texture, clock),
                texture.picture.cell_size().as_vec2(),
            ));
            (
                QuadKind::Picture,
                (half, cell),
                &sprite.color,
                sprite.blend,
                Some(&texture.picture),
            )
        }
        NodeKind::Rect(rect) => {
            let corner = rect.corner_radius.at(clock);
            let stroke = rect.stroke.at(clock);
            let kind = if corner == 0.0 && stroke == 0.0 {
                QuadKind::Square
            } else {
                QuadKind::Box
            };
            (
                kind,
                outlined(rect.size.xy(clock) / 2.0, corner, stroke),
                &rect.color,
                rect.blend,
                None,
            )
        }
        NodeKind::Ellipse(oval) => (
            QuadKind::Ellipse,
            outlined(oval.size.xy(clock) / 2.0, 0.0, oval.stroke.at(clock)),
            &oval.color,
            oval.blend,
            None,
        ),
        NodeKind::Blob(blob, ramp) => {
            let radius = blob.radius.at(clock);
            let shift = blob.hue_shift.xy(clock);
            let along = |axis: glam::Vec3A| shift.dot(axis.truncate());
            let axes = instance.pose.matrix3;
            let middle = along(instance.pose.translation) % 360.0;
            (
                QuadKind::Blob,
                (
                    Vec2::splat(radius),
                    Vec4::new(
                        along(axes.x_axis) * radius,
                        along(axes.y_axis) * radius,
                        middle,
                        0.0,
                    ),
                ),
                &blob.color,
                blob.blend,
                Some(ramp),
            )
        }
        _ => return None,
    };
    let right = place.x_axis * half.x;
    let up = place.y_axis * half.y;
    if !right.perp_dot(up).is_normal() {
        return None;
    }
    let mut is_nearest = false;
    let mut center = place.translation;
    if let NodeKind::Sprite(
        sprite,
        Texture {
            picture, offset, ..
        },
    ) = &instance.node.kind
    {
        center += right * offset.x + up * offset.y;
        is_nearest = sprite.filter == Filter::Nearest || instance.scene.settings.pixel_art;
        let texels = picture.cell_size().as_vec2();
        let pixels = 2.0 * Vec2::new(right.length(), up.length());
        let is_upright = right == Vec2::X * texels.x / 2.0 && up == Vec2::NEG_Y * texels.y / 2.0;
        if is_upright && (center - texels / 2.0).fract() == Vec2::ZERO && sprite.sheet.is_none() {
            kind = QuadKind::Copy;
        } else if !is_nearest && (texels / pixels).max_element() > 1.001 {
            kind = QuadKind::Mipped;
        }
    }
    let quad = Quad {
        center,
        depth,
        bits: quad_bits(kind, Blend::Normal, is_nearest),
        axes: Vec4::from((right, up)),
        color: color.at(clock),
        a,
        b: Vec4::W,
    };
    Some(Shape {
        quad,
        kind,
        blend,
        picture,
    })
}

/// The column and row of the frame to show.
fn sheet_cell(texture: &Texture, clock: Clock) -> Vec2 {
    let Some(playback) = &texture.playback else {
        return Vec2::ZERO;
    };
    let [least, most] = playback.start_frames.to_array();
    let start = least + (hash::mix(clock.seed, 3) % u64::from(most - least + 1)) as u32;
    let frames = f64::from(playback.frames);
    let fps = if playback.looping {
        snap_frequency(playback.fps / frames, clock.loop_seconds) * frames
    } else {
        playback.fps
    };
    let cell = playback.cell(start, clock.wrapped() * fps);
    let columns = texture.picture.cells.x;
    Vec2::new((cell % columns) as f32, (cell / columns) as f32)
}
