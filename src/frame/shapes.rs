//! The quad of each sprite and shape.

use glam::{Vec2, Vec3A, Vec4, Vec4Swizzles};

use crate::{
    scene::{Blob, Facing, Filter, NodeKind, Sprite, Texture},
    value::{Blend, HARD_EDGES, LEAST_ANISOTROPY, Quad, QuadKind, quad_bits},
    world::{Instance, OnCanvas},
};

/// An edge is level if it rises by no more than this, as it may by rounding after a quarter turn.
const LEVEL_WITHIN_PIXELS: f32 = 1e-3;
/// A smaller sprite keeps smooth edges, or its light would flicker as it moves.
const SMALLEST_TILE_PIXELS: f32 = 4.0;

pub struct Shape {
    pub quad: Quad,
    pub kind: QuadKind,
}

/// The kinds of quad that a node can be drawn with, if it is drawn as plain quads.
pub fn possible_quad_kinds(node: &NodeKind) -> &'static [QuadKind] {
    match node {
        NodeKind::Sprite(..) => &[
            QuadKind::Copy,
            QuadKind::Picture,
            QuadKind::Mipped,
            QuadKind::Squeezed,
        ],
        NodeKind::Rect(_) => &[QuadKind::Square, QuadKind::Box],
        NodeKind::Ellipse(_) => &[QuadKind::Ellipse],
        NodeKind::Blob(..) => &[QuadKind::Blob],
        NodeKind::Text(_, outlines) if outlines.has_color_glyphs() => {
            &[QuadKind::Mask, QuadKind::Copy]
        }
        NodeKind::Text(..) => &[QuadKind::Mask],
        _ => &[],
    }
}

/// `None` for a node of another kind, and for a shape with no area.
pub fn shape(instance: &Instance, placement: OnCanvas) -> Option<Shape> {
    let clock = instance.clock;
    let shape = match &instance.node.kind {
        NodeKind::Sprite(node, texture) => sprite(instance, node, texture, placement),
        NodeKind::Blob(node, _) => blob(instance, node, placement),
        NodeKind::Rect(rect) => {
            let contour = Contour {
                half_size: rect.size.xy(clock) / 2.0,
                corner_radius: rect.corner_radius.at(clock),
                stroke: rect.stroke.at(clock),
            };
            let is_plain = contour.corner_radius == 0.0 && contour.stroke == 0.0;
            let kind = if is_plain {
                QuadKind::Square
            } else {
                QuadKind::Box
            };
            contour.shape(kind, placement, rect.color.at(clock))
        }
        NodeKind::Ellipse(ellipse) => {
            let contour = Contour {
                half_size: ellipse.size.xy(clock) / 2.0,
                corner_radius: 0.0,
                stroke: ellipse.stroke.at(clock),
            };
            contour.shape(QuadKind::Ellipse, placement, ellipse.color.at(clock))
        }
        _ => return None,
    };
    let axes = shape.quad.axes;
    axes.xy().perp_dot(axes.zw()).is_normal().then_some(shape)
}

/// The same for a card, which is of one `kind` however it is seen. Its bits are only its flags.
pub fn card_quad(instance: &Instance, placement: OnCanvas, kind: QuadKind) -> Option<Quad> {
    let mut quad = shape(instance, placement)?.quad;
    let edges = if instance.node.facing == Facing::Camera {
        quad.bits & HARD_EDGES
    } else {
        0
    };
    quad.bits = quad_bits(QuadKind::Any, Blend::Normal, kind == QuadKind::Picture) | edges;
    if let Some(texture) = instance.node.texture() {
        let frame = texture.frame_at(instance.clock);
        quad.b = Vec4::from((column_and_row(texture, frame.next_cell), frame.share, 1.0));
    }
    Some(quad)
}

/// `half_size` is in the node's own units.
fn placed_quad(kind: QuadKind, placement: OnCanvas, half_size: Vec2, color: Vec4) -> Quad {
    let right = placement.transform.x_axis * half_size.x;
    let up = placement.transform.y_axis * half_size.y;
    Quad {
        center: placement.transform.translation,
        depth: placement.depth,
        bits: quad_bits(kind, Blend::Normal, false),
        axes: Vec4::from((right, up)),
        color,
        a: Vec4::ZERO,
        // All shape, and no tent.
        b: Vec4::W,
    }
}

struct Contour {
    half_size: Vec2,
    corner_radius: f32,
    /// 0 to fill it.
    stroke: f32,
}

impl Contour {
    fn shape(&self, kind: QuadKind, placement: OnCanvas, color: Vec4) -> Shape {
        let half_stroke = self.stroke / 2.0;
        let corner_radius = self.corner_radius.min(self.half_size.min_element());
        let mut quad = placed_quad(kind, placement, self.half_size + half_stroke, color);
        quad.a = Vec4::from((self.half_size, corner_radius, half_stroke));
        Shape { quad, kind }
    }
}

fn blob(instance: &Instance, blob: &Blob, placement: OnCanvas) -> Shape {
    let clock = instance.clock;
    let kind = QuadKind::Blob;
    let radius = blob.radius.at(clock);
    let mut quad = placed_quad(kind, placement, Vec2::splat(radius), blob.color.at(clock));

    let hue_shift = blob.hue_shift.xy(clock);
    let degrees_along = |vector: Vec3A| hue_shift.dot(vector.truncate());
    let pose = instance.pose;
    quad.a.x = degrees_along(pose.matrix3.x_axis) * radius;
    quad.a.y = degrees_along(pose.matrix3.y_axis) * radius;
    quad.a.z = degrees_along(pose.translation + Vec3A::from(instance.scene_origin())) % 360.0;
    Shape { quad, kind }
}

fn sprite(instance: &Instance, sprite: &Sprite, texture: &Texture, placement: OnCanvas) -> Shape {
    let clock = instance.clock;
    let size = sprite
        .size
        .as_ref()
        .map_or(texture.size, |size| size.xy(clock));
    let mut quad = placed_quad(
        QuadKind::Picture,
        placement,
        size / 2.0,
        sprite.color.at(clock),
    );
    let right = quad.axes.xy();
    let up = quad.axes.zw();
    quad.center += right * texture.offset.x + up * texture.offset.y;

    let is_pixel_art = instance.scene.settings.pixel_art;
    if is_pixel_art && instance.node.facing == Facing::Camera {
        // Halves always round the same way, so that tiles which touch go on touching.
        let corner = quad.center - quad.extent();
        quad.center = (corner + 0.5).floor() + quad.extent();
    }

    let texels = texture.picture.cell_size().as_vec2();
    let pixels = 2.0 * Vec2::new(right.length(), up.length());
    let is_nearest = sprite.filter == Filter::Nearest || is_pixel_art;
    let is_at_own_size = right == Vec2::X * texels.x / 2.0 && up == Vec2::NEG_Y * texels.y / 2.0;
    let is_on_pixels = (quad.center - texels / 2.0).fract() == Vec2::ZERO;
    let shrinkage = (texels / pixels).max(Vec2::ONE);
    let is_shrunk = shrinkage.max_element() > 1.001;
    let is_squeezed = shrinkage.max_element() > LEAST_ANISOTROPY * shrinkage.min_element();
    let kind = if is_at_own_size && is_on_pixels && sprite.sheet.is_none() {
        QuadKind::Copy
    } else if is_squeezed && !is_nearest {
        QuadKind::Squeezed
    } else if is_shrunk && !is_nearest {
        QuadKind::Mipped
    } else {
        QuadKind::Picture
    };
    quad.bits = quad_bits(kind, Blend::Normal, is_nearest);
    // Two smooth edges that share a pixel let what is behind them through, as a seam between tiles.
    let is_level = right.abs().min_element() <= LEVEL_WITHIN_PIXELS
        && up.abs().min_element() <= LEVEL_WITHIN_PIXELS;
    let is_tile = texture.picture.has_tiles && pixels.min_element() >= SMALLEST_TILE_PIXELS;
    if is_pixel_art || (is_tile && is_level) {
        quad.bits |= HARD_EDGES;
    }
    quad.a = Vec4::from((
        column_and_row(texture, texture.frame_at(clock).cell),
        texels,
    ));
    Shape { quad, kind }
}

fn column_and_row(texture: &Texture, cell: u32) -> Vec2 {
    let columns = texture.picture.cells.x;
    Vec2::new((cell % columns) as f32, (cell / columns) as f32)
}
