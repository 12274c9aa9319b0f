//! A cartoon cloud: billows made of round lobes, cel-shaded from the upper left.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};

use super::dice::PaintDice;
use super::painting::{Painting, edge_coverage};

const SHADE: f32 = 0.56;
const MID_TONE: f32 = 0.78;
const HIGHLIGHT: f32 = 1.0;
const TO_LIGHT: Vec2 = Vec2::new(-0.6, 0.8);

/// The x, y and radius of each billow, from the back to the front.
const BILLOWS: [(f32, f32, f32); 7] = [
    (0.28, 0.52, 0.44),
    (-0.36, 0.44, 0.47),
    (0.54, 0.0, 0.43),
    (-0.55, -0.16, 0.42),
    (-0.03, 0.08, 0.52),
    (0.35, -0.47, 0.43),
    (-0.25, -0.55, 0.39),
];
const LOBES_PER_BILLOW: usize = 5;
/// How far a billow dims those behind it, in its own radii.
const HALO: f32 = 1.17;

/// A disc ringed by lobes.
struct PuffBillow {
    centre: Vec2,
    radius: f32,
    /// The centre and radius of each lobe, in units of the billow's radius.
    lobes: [(Vec2, f32); LOBES_PER_BILLOW],
}

impl PuffBillow {
    fn new(dice: &mut PaintDice, centre: Vec2, radius: f32) -> Self {
        let start = dice.between(0.0, TAU);
        let lobe = |index: usize| {
            let turn = (index as f32 + dice.between(-0.15, 0.15)) / LOBES_PER_BILLOW as f32;
            let size = dice.between(0.4, 0.66);
            // Each lobe just touches the billow's radius.
            (Vec2::from_angle(start + TAU * turn) * (1.0 - size), size)
        };
        Self {
            centre,
            radius,
            lobes: std::array::from_fn(lobe),
        }
    }

    /// The coverage of the billow when moved `shift` radii towards the light and scaled.
    fn coverage(&self, point: Vec2, shift: f32, scale: f32) -> f32 {
        /// The disc that fills the gaps between the lobes, in radii.
        const CORE: f32 = 0.7;

        let radius = self.radius * scale;
        let local = (point - self.centre - TO_LIGHT * shift * self.radius) / radius;
        let depths = self
            .lobes
            .map(|(centre, size)| size - centre.distance(local));
        let depth = depths.into_iter().fold(CORE - local.length(), f32::max);
        edge_coverage(depth * radius)
    }

    /// Each lighter tone is a copy of the outline, nearer to the light.
    fn tone(&self, point: Vec2) -> f32 {
        // Billows on the far side of the cloud catch less light.
        let exposure = self.centre.dot(TO_LIGHT);
        let mid_tone = self.coverage(point, 0.32 - 0.15 * exposure, 0.98);
        let highlight = self.coverage(point, 0.44 - 0.2 * exposure, 0.7 + 0.16 * exposure);
        SHADE.lerp(MID_TONE, mid_tone).lerp(HIGHLIGHT, highlight)
    }
}

pub fn puff() -> Painting {
    let mut dice = PaintDice::new(20);
    let billows = BILLOWS.map(|(x, y, radius)| PuffBillow::new(&mut dice, Vec2::new(x, y), radius));
    Painting::shape(|point| {
        let mut brightness = MID_TONE;
        let mut alpha: f32 = 0.0;
        for billow in &billows {
            // Keeping highlights away from its outline sets a billow off from those behind.
            let halo = billow.coverage(point, 0.0, HALO);
            brightness = brightness.lerp(brightness.min(MID_TONE), halo);
            let coverage = billow.coverage(point, 0.0, 1.0);
            if coverage > 0.0 {
                alpha = alpha.lerp(1.0, coverage);
                // Dividing by alpha keeps the background's tone out of the outer edge.
                brightness = brightness.lerp(billow.tone(point), coverage / alpha);
            }
        }
        Vec2::new(brightness, alpha)
    })
}
