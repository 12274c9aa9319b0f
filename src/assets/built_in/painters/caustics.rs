//! The web of light on a pool's floor, found by following rays through a rippled surface.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use glam::{IVec2, Vec2};

use super::dice::PaintDice;
use super::painting::{Painting, SIDE};

/// Rays to a texel, each way. With fewer, the dark patches show moiré.
const RAYS_PER_TEXEL: usize = 3;
const RAYS_ACROSS: usize = RAYS_PER_TEXEL * SIDE as usize;
/// How many crests a wave may have across the tile.
const CRESTS: RangeInclusive<f32> = 3.5..=7.5;
/// How far a wave with one crest would push a ray, in tiles. Deeper water folds the light more.
const DEPTH: f32 = 0.07;
/// The share of each ray that scatters into a glow around the bright lines.
const GLOW: f32 = 0.35;
/// How fast the glow fades from one texel to the next.
const GLOW_FALLOFF: f32 = 0.72;
const EXPOSURE: f32 = 0.45;
const CONTRAST: f32 = 1.35;

/// A sine wave with a whole number of crests each way, so that it tiles.
struct PoolWave {
    /// The furthest that it pushes a ray.
    push: Vec2,
    crests_in_y: f32,
    /// The phase at each ray of the first row, as a direction. Other rows need only turn these.
    phases: Vec<Vec2>,
}

impl PoolWave {
    fn new(dice: &mut PaintDice, crests: Vec2) -> Self {
        let strength = dice.between(0.6, 1.4) * DEPTH / crests.length().powf(1.5);
        let start = dice.between(0.0, TAU);
        let phase = |column| Vec2::from_angle(start + TAU * crests.x * ray_position(column));
        Self {
            push: crests.normalize() * strength,
            crests_in_y: crests.y,
            phases: (0..RAYS_ACROSS).map(phase).collect(),
        }
    }
}

pub fn caustics() -> Painting {
    let waves = waves();
    let mut light = vec![0.0; (SIDE * SIDE) as usize];
    for row in 0..RAYS_ACROSS {
        for landing in landings(&waves, ray_position(row)) {
            deposit(&mut light, landing);
        }
    }
    let glow = blur_and_transpose(&blur_and_transpose(&light));
    let expose = |(direct, glow): (&f32, &f32)| {
        let light = direct + GLOW * (glow - direct);
        1.0 - (-(EXPOSURE * light).powf(CONTRAST)).exp()
    };
    let values: Vec<f32> = light.iter().zip(&glow).map(expose).collect();
    Painting::tile(&values)
}

fn ray_position(index: usize) -> f32 {
    index as f32 / RAYS_ACROSS as f32
}

fn waves() -> Vec<PoolWave> {
    let mut dice = PaintDice::new(31);
    let most = *CRESTS.end() as i32;
    let mut waves = Vec::new();
    for y in 0..=most {
        for x in -most..=most {
            let crests = IVec2::new(x, y).as_vec2();
            // A wave and its opposite are the same wave.
            let is_repeat = y == 0 && x < 0;
            if CRESTS.contains(&crests.length()) && !is_repeat {
                waves.push(PoolWave::new(&mut dice, crests));
            }
        }
    }
    waves
}

/// Where the row of rays that enters the water at `y` meets the floor.
fn landings(waves: &[PoolWave], y: f32) -> Vec<Vec2> {
    let start = |column| Vec2::new(ray_position(column), y);
    let mut rays: Vec<Vec2> = (0..RAYS_ACROSS).map(start).collect();
    for wave in waves {
        let turn = Vec2::from_angle(TAU * wave.crests_in_y * y);
        for (ray, &phase) in rays.iter_mut().zip(&wave.phases) {
            *ray += wave.push * turn.rotate(phase).x;
        }
    }
    rays
}

/// Shares a ray's light between the four texels around where it lands.
fn deposit(light: &mut [f32], uv: Vec2) {
    const RAY_LIGHT: f32 = 1.0 / (RAYS_PER_TEXEL * RAYS_PER_TEXEL) as f32;

    // Moving on by a whole tile keeps rays that left by the top or the left positive.
    let position = (uv + 1.0) * SIDE as f32;
    let texel = position.as_uvec2();
    let within = position - texel.as_vec2();
    for (y, share_y) in [(texel.y, 1.0 - within.y), (texel.y + 1, within.y)] {
        for (x, share_x) in [(texel.x, 1.0 - within.x), (texel.x + 1, within.x)] {
            light[(y % SIDE * SIDE + x % SIDE) as usize] += RAY_LIGHT * share_x * share_y;
        }
    }
}

/// Blurs the rows and turns them into columns, so that doing it twice blurs both ways.
fn blur_and_transpose(light: &[f32]) -> Vec<f32> {
    const REACH: i32 = 14;

    let weight = |offset: i32| GLOW_FALLOFF.powi(offset.abs());
    let weights: Vec<f32> = (-REACH..=REACH).map(weight).collect();
    let total: f32 = weights.iter().sum();
    let blurred = |index: u32| {
        let (x, y) = (index / SIDE, index % SIDE);
        let tap = |(offset, weight): (i32, &f32)| {
            let x = (x + SIDE).wrapping_add_signed(offset) % SIDE;
            weight * light[(y * SIDE + x) as usize]
        };
        (-REACH..).zip(&weights).map(tap).sum::<f32>() / total
    };
    (0..SIDE * SIDE).map(blurred).collect()
}
