//! Gradient noise that repeats once per unit square.

use glam::{IVec2, Vec2};

use crate::value::hash;

/// One octave of noise, from about -1 to 1.
///
/// Its lattice is turned, so that no grid lines up with the tile or with another octave.
struct TilingOctave {
    /// Where the tile's x axis ends on the lattice. Whole numbers keep the noise repeating.
    axis: IVec2,
    /// The slope at each lattice point of the box around the turned tile.
    slopes: Vec<Vec2>,
    /// The box runs from `-reach` to `reach` both ways.
    reach: i32,
}

impl TilingOctave {
    /// Noise with about `frequency` lattice cells across the tile.
    fn new(seed: u64, frequency: f32) -> Self {
        let axis = (random_direction(seed) * frequency).round().as_ivec2();
        let reach = axis.abs().element_sum() + 1;
        let slope = |corner: IVec2| {
            // Corners a whole tile apart get the same place, and so the same slope.
            let place = IVec2::new(axis.dot(corner), axis.perp_dot(corner));
            let place = place.rem_euclid(IVec2::splat(axis.length_squared()));
            random_direction(hash::mix(hash::mix(seed, place.x as u64), place.y as u64))
        };
        let row = |y| (-reach..=reach).map(move |x| IVec2::new(x, y));
        let slopes = (-reach..=reach).flat_map(row).map(slope).collect();
        Self {
            axis,
            slopes,
            reach,
        }
    }

    fn at(&self, point: Vec2) -> f32 {
        /// Brings the peaks of gradient noise up to about 1.
        const GAIN: f32 = 1.5;

        let in_box = self.axis.as_vec2().rotate(point.fract_gl()) + self.reach as f32;
        let cell = in_box.as_ivec2();
        let within = in_box - cell.as_vec2();
        let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
        let corner = |x: i32, y: i32| {
            let index = (cell.y + y) * (2 * self.reach + 1) + cell.x + x;
            self.slopes[index as usize].dot(within - IVec2::new(x, y).as_vec2())
        };
        let row = |y: i32| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
        GAIN * (row(0) + (row(1) - row(0)) * ease.y)
    }
}

/// A sum of octaves, each twice as fine as the last and `roughness` times as strong.
pub struct TilingFractal {
    octaves: Vec<TilingOctave>,
    roughness: f32,
}

impl TilingFractal {
    pub fn new(seed: u64, frequency: f32, octaves: u32, roughness: f32) -> Self {
        let octave = |index: u32| {
            let seed = hash::mix(seed, index.into());
            TilingOctave::new(seed, frequency * (1 << index) as f32)
        };
        Self {
            octaves: (0..octaves).map(octave).collect(),
            roughness,
        }
    }

    pub fn at(&self, point: Vec2) -> f32 {
        let add = |finer: f32, octave: &TilingOctave| octave.at(point) + self.roughness * finer;
        self.octaves.iter().rev().fold(0.0, add)
    }

    /// Two unrelated values, for bending the coordinates of something else.
    pub fn vector_at(&self, point: Vec2) -> Vec2 {
        const ELSEWHERE: Vec2 = Vec2::new(0.37, 0.59);
        Vec2::new(self.at(point), self.at(point + ELSEWHERE))
    }
}

fn random_direction(seed: u64) -> Vec2 {
    Vec2::from_angle(std::f32::consts::TAU * hash::unit(seed))
}
