//! Voronoi cells that swell like pebbles: dark at their borders and round at their centres.

use glam::Vec2;

use super::dice::PaintDice;
use super::painting::{Painting, sample_square};
use super::tone::even_out;

const COUNT: usize = 36;
/// Each centre is the roomiest of this many tries. More tries make the cells more alike.
const TRIES: usize = 12;
/// How far from its centre a cell's dome is half as high, in tiles. The dome rounds the contours.
const DOME_RADIUS: f32 = 0.085;
/// The share of the dome left on a border, so that borders erode gradually too.
const BORDER_HEIGHT: f32 = 0.25;
/// Borders further away than this, in tiles, no longer shape a cell.
const REACH: f32 = 0.08;

pub fn cells() -> Painting {
    let centres = scattered_centres();
    let values = sample_square(|uv| height(centres.map(|centre| wrapped_offset(uv, centre))));
    Painting::tile(&even_out(&values))
}

fn scattered_centres() -> [Vec2; COUNT] {
    let mut dice = PaintDice::new(4);
    let mut centres = [Vec2::ZERO; COUNT];
    for placed in 0..COUNT {
        let room = |point: Vec2| {
            let distance = |&centre: &Vec2| wrapped_offset(point, centre).length();
            centres[..placed].iter().map(distance).fold(1.0, f32::min)
        };
        let tries = (0..TRIES).map(|_| dice.point());
        let roomiest = tries.max_by(|&a, &b| room(a).total_cmp(&room(b)));
        centres[placed] = roomiest.unwrap_or_default();
    }
    centres
}

/// The height at a point, given the way from it to every centre.
fn height(mut offsets: [Vec2; COUNT]) -> f32 {
    let nearer_first = |a: &Vec2, b: &Vec2| a.length_squared().total_cmp(&b.length_squared());
    let (_, &mut own, others) = offsets.select_nth_unstable_by(0, nearer_first);
    // A product over all borders has no creases, where the distance to the nearest one would.
    let slope = |&other: &Vec2| {
        let to_border = 0.5 * (other + own).dot((other - own).normalize());
        let rest = (1.0 - to_border / REACH).max(0.0);
        1.0 - rest * rest * rest
    };
    let furthest = own.length() + 2.0 * REACH;
    let is_near = |other: &&Vec2| other.length_squared() < furthest * furthest;
    let pebble: f32 = others.iter().filter(is_near).map(slope).product();
    let dome = 1.0 / (1.0 + own.length_squared() / DOME_RADIUS.powi(2));
    (pebble + BORDER_HEIGHT) * dome
}

/// The shortest way from one point to another on a tile that repeats.
fn wrapped_offset(from: Vec2, to: Vec2) -> Vec2 {
    let offset = to - from;
    // Truncating is much quicker than `round` on CPUs with no instruction for rounding.
    offset - (offset + 0.5 * offset.signum()).as_ivec2().as_vec2()
}
