//! `Life` and `Vary`: values that differ from particle to particle.
//!
//! No field knows of them. Whatever fills a struct for the GPU is a function of a clock, and a clock
//! can stand for one particle. Calling that function for a few chosen particles gives the struct's
//! *variations*, which `shaders/draw/variation.wgsl` adds up for any other:
//!
//! ```text
//! value = plain value + curve₀(life) + r₁·curve₁(life) + r₂·curve₂(life) + …
//! ```
//!
//! Each `r` is one `Vary`'s number. For a `Vary` within another, it is multiplied by the outer one's
//! number, or by what that leaves of 1.

use glam::{UVec4, Vec4};

use super::{Anim, Clock, Individual, Key, LinearCurve, Motion, Vec4Table};

/// In a salt: the weight is what that `Vary`'s number leaves of 1. A salt itself is even, and not 0.
const INVERTED: u32 = 1;

pub fn vary_salt(hash: u64) -> u32 {
    (hash as u32 & !INVERTED).max(2)
}

/// One `Vary`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Draw {
    /// Of the `Vary` that holds it, perhaps [`INVERTED`]; 0 for none.
    outer: u32,
    salt: u32,
}

/// The `Life`s and `Vary`s among some values.
#[derive(Clone, Debug, Default)]
pub struct Individuality {
    /// The shares of life between which they are all straight.
    places: Vec<f32>,
    draws: Vec<Draw>,
}

impl Individuality {
    pub fn is_empty(&self) -> bool {
        self.places.is_empty() && self.draws.is_empty()
    }

    pub fn add(&mut self, anim: &Anim) {
        self.add_within(anim, 0);
        self.places.sort_by(f32::total_cmp);
        self.places.dedup();
        self.draws.sort_unstable();
        self.draws.dedup();
    }

    fn add_within(&mut self, anim: &Anim, outer: u32) {
        let Some(motion) = anim.motion() else { return };
        match motion {
            Motion::Vary { min, max, salt } => {
                self.draws.push(Draw { outer, salt: *salt });
                self.add_within(min, salt | INVERTED);
                self.add_within(max, *salt);
                return;
            }
            Motion::Life { keys } => self.add_places(keys),
            _ => {}
        }
        for part in motion.parts() {
            self.add_within(part, outer);
        }
    }

    fn add_places(&mut self, keys: &[Key]) {
        self.places.extend(keys.iter().map(|key| key.time as f32));
        for [from, to] in keys.array_windows() {
            let pieces = to.easing.pieces();
            let shares = (1..pieces).map(|piece| f64::from(piece) / f64::from(pieces));
            let places = shares.map(|share| from.time + (to.time - from.time) * share);
            self.places.extend(places.map(|place| place as f32));
        }
    }

    /// The variations of whatever `values` gives. They begin with a list of terms for each of its
    /// `vec4`s, and all places are counted from there, so they can be copied anywhere.
    pub fn tabulate(&self, clock: Clock, values: impl Fn(Clock) -> Vec<Vec4>) -> Vec4Table {
        let of = |life: f32, raised: [u32; 2]| {
            let individual = Individual { life, raised };
            values(Clock {
                individual,
                ..clock
            })
        };
        let plain = values(clock);
        let mut terms = vec![Vec::new(); plain.len()];
        for draw in [Draw::default()].iter().chain(&self.draws) {
            let outer = if draw.outer & INVERTED == 0 {
                draw.outer
            } else {
                0
            };
            let difference = |life: f32| -> Vec<Vec4> {
                let without = match draw.salt {
                    0 => plain.clone(),
                    _ => of(life, [outer, 0]),
                };
                let pairs = of(life, [outer, draw.salt]).into_iter().zip(without);
                pairs.map(|(with, without)| with - without).collect()
            };
            for (index, curve) in self.curves(difference).into_iter().enumerate() {
                if curve.0.iter().any(|(_, value)| *value != Vec4::ZERO) {
                    terms[index].push((*draw, curve));
                }
            }
        }
        packed(&terms)
    }

    /// One for each `vec4`.
    fn curves(&self, values_at: impl Fn(f32) -> Vec<Vec4>) -> Vec<LinearCurve> {
        let first = values_at(0.0).into_iter();
        let mut curves: Vec<_> = first.map(|value| LinearCurve(vec![(0.0, value)])).collect();
        for &place in self.places.iter().filter(|&&place| place > 0.0) {
            // There may be a jump here.
            for side in [place.next_down(), place] {
                for (curve, value) in curves.iter_mut().zip(values_at(side)) {
                    curve.add_corner(place, value);
                }
            }
        }
        curves
    }
}

fn packed(terms: &[Vec<(Draw, LinearCurve)>]) -> Vec4Table {
    let mut table = Vec4Table(vec![UVec4::ZERO; terms.len()]);
    for (index, own) in terms.iter().enumerate() {
        let term = |(draw, curve): &(Draw, LinearCurve)| {
            let stops = table.push_curve(curve);
            UVec4::new(draw.outer, draw.salt, stops.first, stops.count)
        };
        let written: Vec<_> = own.iter().map(term).collect();
        table.0[index] = UVec4::new(table.next(), written.len() as u32, 0, 0);
        table.0.extend(written);
    }
    table
}
