//! The quad of each sprite and shape.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};

use crate::{
    assets::Picture,
    scene::{Filter, Kind, Sheet},
    value::{Blend, Quad, QuadKind, hash, quad_bits, snap_frequency},
    world::Instance,
};

pub struct Shape<'a> {
    pub quad: Quad,
    pub kind: QuadKind,
    pub blend: Blend,
    pub picture: Option<&'a Arc<Picture>>,
}

/// `place` takes the node's own plane to pixels.
pub fn shape<'a>(instance: &Instance<'a>, place: Affine2, depth: f32) -> Option<Shape<'a>> {
    let clock = instance.clock;
    let outlined = |half: Vec2, corner: f32, stroke: f32| {
        (half + stroke / 2.0, Vec4::new(half.x, half.y, corner.min(half.min_element()), stroke / 2.0))
    };
    let (mut kind, (half, a), color, blend, picture) = match &instance.node.kind {
        Kind::Sprite(sprite, picture) => {
            let cell = picture.cell_size().as_vec2();
            let half = sprite.size.as_ref().map_or(cell, |size| size.xy(clock)) / 2.0;
            let shown = sprite.sheet.as_ref().map_or(Vec2::ZERO, |sheet| sheet_cell(sheet, instance));
            (QuadKind::Picture, (half, Vec4::from((shown, cell))), &sprite.color, sprite.blend, Some(picture))
        }
        Kind::Rect(rect) => {
            let (corner, stroke) = (rect.corner_radius.at(clock), rect.stroke.at(clock));
            let kind = if corner == 0.0 && stroke == 0.0 { QuadKind::Square } else { QuadKind::Box };
            (kind, outlined(rect.size.xy(clock) / 2.0, corner, stroke), &rect.color, rect.blend, None)
        }
        Kind::Ellipse(oval) => {
            (QuadKind::Ellipse, outlined(oval.size.xy(clock) / 2.0, 0.0, oval.stroke.at(clock)), &oval.color, oval.blend, None)
        }
        Kind::Blob(blob, ramp) => {
            let (radius, shift) = (blob.radius.at(clock), blob.hue_shift.xy(clock));
            let along = |axis: glam::Vec3A| shift.dot(axis.truncate());
            let (axes, middle) = (instance.pose.matrix3, along(instance.pose.translation) % 360.0);
            (
                QuadKind::Blob,
                (Vec2::splat(radius), Vec4::new(along(axes.x_axis) * radius, along(axes.y_axis) * radius, middle, 0.0)),
                &blob.color,
                blob.blend,
                Some(ramp),
            )
        }
        _ => return None,
    };
    let (right, up) = (place.x_axis * half.x, place.y_axis * half.y);
    if !right.perp_dot(up).is_normal() {
        return None;
    }
    let mut is_nearest = false;
    if let Kind::Sprite(sprite, picture) = &instance.node.kind {
        is_nearest = sprite.filter == Filter::Nearest || instance.scene.settings.pixel_art;
        let (texels, pixels) = (picture.cell_size().as_vec2(), 2.0 * Vec2::new(right.length(), up.length()));
        let is_upright = right == Vec2::X * texels.x / 2.0 && up == Vec2::NEG_Y * texels.y / 2.0;
        if is_upright && (place.translation - texels / 2.0).fract() == Vec2::ZERO && sprite.sheet.is_none() {
            kind = QuadKind::Copy;
        } else if !is_nearest && (texels / pixels).max_element() > 1.001 {
            kind = QuadKind::Mipped;
        }
    }
    let quad = Quad {
        center: place.translation,
        depth,
        bits: quad_bits(kind, Blend::Normal, is_nearest),
        axes: Vec4::from((right, up)),
        color: color.at(clock),
        a,
        b: Vec4::W,
    };
    Some(Shape { quad, kind, blend, picture })
}

/// The column and row of the frame to show.
fn sheet_cell(sheet: &Sheet, instance: &Instance) -> Vec2 {
    let ((first, played), [least, most], clock) = (sheet.played(), sheet.starts(), instance.clock);
    let start = u64::from(least) + hash::mix(clock.seed, 3) % u64::from(most - least + 1);
    let fps = if sheet.looping { snap_frequency(sheet.fps / f64::from(played), clock.loop_seconds) * f64::from(played) } else { sheet.fps };
    let frame = start + (clock.wrapped() * fps + 1e-6) as u64;
    let cell = first + if sheet.looping { frame % u64::from(played) } else { frame.min(u64::from(played) - 1) } as u32;
    Vec2::new((cell % sheet.columns) as f32, (cell / sheet.columns) as f32)
}
