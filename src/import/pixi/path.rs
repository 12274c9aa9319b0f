//! `movePath`: a formula for how far a particle strays to the side of its way.

use exmex::Express;

use crate::import::curve::Curve;

const LONGEST_FORMULA: usize = 1000;
const STEPS: usize = 400;

/// Its speed and its heading over a life of `seconds`. The heading is in degrees
/// counter-clockwise. `None` if the formula cannot be read.
pub fn speed_and_steer(
    formula: &str,
    seconds: f64,
    speed_at: impl Fn(f64) -> f64,
) -> Option<[Curve<1>; 2]> {
    let formula = Some(formula.replace("Math.", "")).filter(|own| own.len() <= LONGEST_FORMULA)?;
    let formula = exmex::parse::<f64>(&formula).ok()?;
    let aside = |distance: f64| {
        formula
            .eval_relaxed(&[distance])
            .ok()
            .filter(|own| own.is_finite())
    };
    let mut distance = 0.0;
    let mut slopes = Vec::new();
    for step in 0..=STEPS {
        const PROBE: f64 = 0.01;
        slopes.push((aside(distance + PROBE)? - aside(distance)?) / PROBE);
        distance += speed_at(step as f64 / STEPS as f64) * seconds / STEPS as f64;
    }
    let slope_at = |share: f64| slopes[(share * STEPS as f64).round() as usize];
    Some([
        Curve::of(&[], |share| [speed_at(share) * slope_at(share).hypot(1.0)]),
        // The formula's y points down.
        Curve::of(&[], |share| [-slope_at(share).atan().to_degrees()]),
    ])
}
