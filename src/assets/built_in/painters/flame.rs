//! One licking tongue of flame: a teardrop of heat, bent by eddies and torn into wisps.

use glam::{FloatExt, Vec2};

use super::noise::TilingFractal;
use super::painting::Painting;
use super::tone::{bell, smoothstep};

/// The height of the hottest point, and how far the teardrop reaches from it.
const CORE_Y: f32 = -0.46;
const REACH_DOWN: f32 = 0.48;
const REACH_UP: f32 = 1.32;
const REACH_SIDEWAYS: f32 = 0.57;
/// The width at the tip as a share of the width at the core.
const TIP_WIDTH: f32 = 0.55;

/// The size of the S that the flame makes, and its radians per unit of height.
const SWAY: f32 = 0.12;
const SWAY_RATE: f32 = 4.2;
/// How far one pass through the eddies moves a point at the top.
const EDDY_PUSH: Vec2 = Vec2::new(0.085, 0.07);
/// Noise is read more slowly in y, which draws it out upwards.
const EDDY_SCALE: Vec2 = Vec2::new(0.3, 0.24);
const WISP_SCALE: Vec2 = Vec2::new(0.4, 0.12);
/// How much heat the wisps add or take away at the top.
const TEARING: f32 = 0.62;

pub fn flame() -> Painting {
    let eddies = TilingFractal::new(4, 6.0, 2, 0.4);
    let wisps = TilingFractal::new(104, 8.0, 3, 0.42);
    Painting::shape(|point| {
        // The base burns steadily, and the flame grows wilder as it rises.
        let wildness = smoothstep(-1.0, 0.6, point.y);
        let source = bend(point, wildness, &eddies);
        let body = teardrop(source);
        // Wisps may reach a little beyond the body, but not fill the square.
        let tearing = TEARING * wildness.max(0.05) * smoothstep(-0.4, 0.1, body);
        let heat = body + tearing * wisps.at(source * WISP_SCALE);
        shade(point, heat, wildness)
    })
}

/// Where in the upright, unbent teardrop the gas at `point` came from.
fn bend(point: Vec2, wildness: f32, eddies: &TilingFractal) -> Vec2 {
    let mut source = point;
    source.x -= SWAY * wildness * (SWAY_RATE * point.y + 0.6).sin();
    // A second pass curls the bends of the first.
    for _ in 0..2 {
        source += EDDY_PUSH * wildness * eddies.vector_at(source * EDDY_SCALE);
    }
    source.x /= 1f32.lerp(TIP_WIDTH, smoothstep(CORE_Y, 1.0, source.y));
    source
}

/// 1 at the core and 0 on the outline.
fn teardrop(source: Vec2) -> f32 {
    let rise = source.y - CORE_Y;
    let reach = if rise < 0.0 { REACH_DOWN } else { REACH_UP };
    1.0 - Vec2::new(source.x / REACH_SIDEWAYS, rise / reach).length()
}

fn shade(point: Vec2, heat: f32, wildness: f32) -> Vec2 {
    // The edge is soft at the base, so that particles merge, and sharp at the tips.
    let edge = smoothstep(0.0, 0.4.lerp(0.13, wildness), heat);
    // A flame is a burning sheet, and looks brighter where it is seen edge on.
    let rim = 0.16 * wildness * bell(heat - 0.16, 0.08);
    let density = 0.58.lerp(1.0, smoothstep(0.1, 0.7, heat)) + rim;
    let cooling = 1.0 - 0.35 * smoothstep(0.1, 1.0, point.y);
    let margin = smoothstep(0.99, 0.88, point.abs().max_element());
    let brightness = 0.62.lerp(1.0, smoothstep(0.1, 0.9, heat)) + 0.5 * rim;
    Vec2::new(brightness, edge * density * cooling * margin)
}
