//! A glint: a hot core in a glow, with many fine rays and a few long ones.

use std::f32::consts::TAU;

use glam::Vec2;

use super::dice::PaintDice;
use super::painting::{Painting, SHAPE_TEXEL};
use super::tone::{bell, smoothstep};

const FINE_RAYS: usize = 64;
/// The angle in degrees, the length and the strength of each long ray.
const LONG_RAYS: [(f32, f32, f32); 8] = [
    (0.0, 1.0, 2.2),
    (90.0, 0.95, 2.0),
    (180.0, 1.0, 2.2),
    (270.0, 0.95, 2.0),
    (42.0, 0.72, 1.1),
    (138.0, 0.6, 1.0),
    (222.0, 0.72, 1.1),
    (318.0, 0.6, 1.0),
];
const CORE_RADIUS: f32 = 0.075;
const GLOW_RADIUS: f32 = 0.17;
/// Rays stop narrowing here, since thinner ones would break up into dots.
const THINNEST: f32 = 0.7 * SHAPE_TEXEL;

struct FlareRay {
    direction: Vec2,
    length: f32,
    /// Half the width at the centre of the flare.
    width: f32,
    strength: f32,
}

impl FlareRay {
    fn light_at(&self, point: Vec2) -> f32 {
        let remaining = 1.0 - self.direction.dot(point) / self.length;
        let across = self.direction.perp_dot(point);
        if !(0.0..=1.0).contains(&remaining) || across.abs() > 3.0 * (THINNEST + self.width) {
            return 0.0;
        }
        let width = THINNEST + self.width * remaining.powi(4);
        self.strength * remaining * remaining * bell(across, width)
    }
}

pub fn flare() -> Painting {
    let rays = rays();
    Painting::shape(|point| {
        let radius = point.length();
        let core = 5.0 * bell(radius, CORE_RADIUS);
        // It has no tail, which bright light would turn into a disc.
        let glow = 1.5 * (-radius / GLOW_RADIUS).exp() * (1.0 - radius).max(0.0).powi(3);
        let streaks: f32 = rays.iter().map(|ray| ray.light_at(point)).sum();
        // The rays all cross at the centre, and would swell the core if they were not dimmed.
        let light = core + glow + streaks * smoothstep(-0.05, 0.25, radius);
        // Light saturates gradually, as on film.
        let exposure = 1.0 - (-light).exp();
        Vec2::new(1.0, exposure * smoothstep(0.99, 0.75, radius))
    })
}

fn rays() -> Vec<FlareRay> {
    let mut dice = PaintDice::new(7);
    let fine = (0..FINE_RAYS).map(|index| {
        let turn = (index as f32 + dice.between(0.0, 1.0)) / FINE_RAYS as f32;
        FlareRay {
            direction: Vec2::from_angle(TAU * turn),
            length: 0.42 + 0.55 * dice.between(0.0, 1.0).powi(2),
            width: dice.between(0.0, 0.01),
            strength: dice.between(0.2, 0.85),
        }
    });
    let long = LONG_RAYS.map(|(degrees, length, strength)| FlareRay {
        direction: Vec2::from_angle(degrees.to_radians()),
        length,
        width: 0.012 * strength,
        strength,
    });
    fine.chain(long).collect()
}
