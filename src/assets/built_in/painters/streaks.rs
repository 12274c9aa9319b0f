//! Long fibres along x, which erode into needles.

use std::f32::consts::TAU;

use glam::Vec2;

use super::dice::PaintDice;
use super::painting::{Painting, SIDE};
use super::tone::even_out;

const MAJOR_FIBRES: usize = 13;
const FINE_FIBRES: usize = 44;
/// How softly fibres merge: the difference in height over which one takes over from another.
const MERGE: f32 = 0.05;
/// The height of the ground between fibres.
const FLOOR: f32 = -0.6;
/// Rounds a crest over about half a texel, so that its brightness does not flicker along it.
const CREST_ROUNDING: f32 = 0.5 / SIDE as f32;

/// A ridge whose every contour is a lens with two sharp tips.
struct StreakFibre {
    centre: Vec2,
    peak: f32,
    /// How far from the centre the ridge has dropped by 1, along it and across it.
    reach: Vec2,
    /// From -1 to 1: how much longer one end is than the other.
    lopsidedness: f32,
    /// How far the ridge strays in y.
    sway: f32,
    sway_phase: f32,
}

impl StreakFibre {
    /// The `index`th of `count` fibres that share the tile's height between them.
    fn new(dice: &mut PaintDice, index: usize, count: usize, peak: f32, reach: Vec2) -> Self {
        /// Steps of the golden ratio keep neighbours from lining up in x.
        const STAGGER: f32 = 0.618;

        let x = index as f32 * STAGGER + dice.between(0.0, 0.3);
        let y = (index as f32 + dice.between(0.15, 0.85)) / count as f32;
        Self {
            centre: Vec2::new(x.fract(), y),
            peak,
            reach,
            lopsidedness: dice.between(-0.3, 0.3),
            sway: dice.between(0.0, 0.004),
            sway_phase: dice.between(0.0, TAU),
        }
    }

    fn height(&self, offset: Vec2) -> f32 {
        let length = self.reach.x * (1.0 + self.lopsidedness * offset.x.signum());
        let crest_y = self.sway * (TAU * offset.x + self.sway_phase).sin();
        let across = Vec2::new(offset.y - crest_y, CREST_ROUNDING).length() - CREST_ROUNDING;
        self.peak - (offset.x / length).powi(2) - across / self.reach.y
    }

    /// Adds to the weights of the texels nearby. A long fibre wraps round and overlaps itself.
    fn add_to(&self, weights: &mut [f32]) {
        /// Further than this many reaches from its centre, a fibre is well under the floor.
        const EXTENT: Vec2 = Vec2::new(1.9, 2.4);

        let side = SIDE as i32;
        let first = ((self.centre - EXTENT * self.reach) * side as f32).as_ivec2();
        let last = ((self.centre + EXTENT * self.reach) * side as f32).as_ivec2();
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let offset = Vec2::new(x as f32, y as f32) / side as f32 - self.centre;
                let index = y.rem_euclid(side) * side + x.rem_euclid(side);
                weights[index as usize] += weight(self.height(offset));
            }
        }
    }
}

pub fn streaks() -> Painting {
    let mut weights = vec![weight(FLOOR); (SIDE * SIDE) as usize];
    for fibre in fibres() {
        fibre.add_to(&mut weights);
    }
    let heights: Vec<f32> = weights.iter().map(|sum| MERGE * sum.ln()).collect();
    Painting::tile(&even_out(&heights))
}

/// The logarithm of a sum of these is a smooth maximum of the heights.
fn weight(height: f32) -> f32 {
    // The limit keeps clear of subnormal numbers, which are slow.
    (height.max(2.0 * FLOOR) / MERGE).exp()
}

fn fibres() -> Vec<StreakFibre> {
    let mut dice = PaintDice::new(5);
    let mut fibres = Vec::new();
    for index in 0..MAJOR_FIBRES {
        let peak = dice.between(0.8, 1.0);
        let reach = Vec2::new(dice.between(0.36, 0.55), dice.between(0.018, 0.046));
        fibres.push(StreakFibre::new(
            &mut dice,
            index,
            MAJOR_FIBRES,
            peak,
            reach,
        ));
    }
    for index in 0..FINE_FIBRES {
        let peak = dice.between(0.25, 0.7);
        let reach = Vec2::new(dice.between(0.3, 0.52), dice.between(0.011, 0.02));
        fibres.push(StreakFibre::new(&mut dice, index, FINE_FIBRES, peak, reach));
    }
    fibres
}
