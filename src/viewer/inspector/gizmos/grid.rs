//! A grid on the ground: the plane y = 0 in perspective, and else the picture's own.

use egui::{Align2, Color32, FontId, Rect, Ui, vec2};
use glam::{Vec2, Vec3};

use crate::{
    authoring::numbers::round_step, viewer::inspector::common::COMPONENT_COLORS, world::Lens,
};

/// The least points between two lines, at the camera's target.
const SPACING: f32 = 40.0;
/// To each side of the origin, in perspective.
const GROUND_LINES: i32 = 12;

pub fn grid(ui: &Ui, rect: Rect, lens: &Lens) {
    let step = round_step(f64::from(SPACING / lens.focus_scale)) as f32;
    let (axes, middle, count) = if lens.is_perspective {
        ([0, 2], Vec3::ZERO, GROUND_LINES)
    } else {
        let center = Vec2::new(rect.width(), rect.height()) / 2.0;
        let middle = lens.world_from_pixel().transform_point3(center.extend(0.0));
        let count = (center.length() / SPACING).ceil() as i32 + 1;
        ([0, 1], (middle.with_z(0.0) / step).round(), count)
    };
    let painter = ui.painter_at(rect);
    let spot = |cell: Vec3| {
        let pixel = lens.project(cell * step)?.pixel;
        (pixel.abs().max_element() < 1e5).then(|| rect.min + vec2(pixel.x, pixel.y))
    };
    // In pieces, since in perspective one end may be behind the camera.
    let piece_length = if lens.is_perspective {
        1
    } else {
        2 * count as usize
    };
    for [along, across] in [axes, [axes[1], axes[0]]] {
        for line in -count..=count {
            let through = middle + Vec3::AXES[across] * line as f32;
            let color = if through[across] == 0.0 {
                COMPONENT_COLORS[along].gamma_multiply(0.5)
            } else {
                Color32::from_gray(150).gamma_multiply(0.22)
            };
            let cells = (-count..=count).step_by(piece_length);
            let spots = cells.filter_map(|cell| spot(through + Vec3::AXES[along] * cell as f32));
            painter.line(spots.collect(), (1.0, color));
        }
    }
    let (place, font) = (
        rect.left_bottom() + vec2(6.0, -4.0),
        FontId::proportional(10.0),
    );
    painter.text(
        place,
        Align2::LEFT_BOTTOM,
        format!("grid {step}"),
        font,
        Color32::GRAY,
    );
}
