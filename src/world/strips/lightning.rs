//! Lightning: bends within bends, and branches.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::path::{MeasuredPath, left_of};
use crate::{
    scene::{
        Jag,
        footprint::{PIECES_IN_A_BEND, jag_bends},
    },
    value::{Clock, hash},
};

/// Sets a line's lightning apart from its other randomness.
const JAG_SALT: u64 = 5;
/// The share of the amplitude that bends of each size have, from the largest, each half as long.
const OCTAVES: [f32; 4] = [0.48, 0.27, 0.16, 0.09];
/// Keeps a frame that is exactly on a redraw from rounding down to the one before.
const REDRAW_MARGIN: f64 = 1e-6;

pub struct Bolt {
    pub trunk: MeasuredPath,
    pub branches: Vec<Branch>,
}

pub struct Branch {
    pub path: MeasuredPath,
    /// How far its start is from the trunk's, along the way there.
    pub root_distance: f32,
    /// The same for where it, or its parent, leaves the trunk.
    pub fork_distance: f32,
    /// Its width at its start, as a share of the trunk's.
    pub width: f32,
}

/// One drawing of a line's lightning.
struct Strike {
    amplitude: f32,
    wavelength: f32,
    /// Whether it also strays out of its plane, so that it looks the same from every side.
    has_depth: bool,
    seed: u64,
    draws: u64,
}

pub fn bolt(path: &MeasuredPath, jag: &Jag, clock: Clock, has_depth: bool) -> Bolt {
    let redraws = (jag.rate.cycles(clock) + REDRAW_MARGIN).floor() as i64;
    let mut strike = Strike {
        amplitude: jag.amplitude.at(clock),
        wavelength: jag.wavelength.at(clock),
        has_depth,
        seed: hash::mix(hash::mix(clock.seed, JAG_SALT), redraws as u64),
        draws: 0,
    };
    let trunk = strike.jagged(path, 1.0);
    let mut branches = Vec::new();
    for number in 0..jag.branches {
        // They are spread along the trunk, and take turns on its two sides.
        let share = (number as f32 + strike.pick(0.0..1.0)) / jag.branches as f32;
        let side = if (u64::from(number) + strike.seed % 2).is_multiple_of(2) {
            1.0
        } else {
            -1.0
        };
        let length = path.length() * strike.pick(0.14..0.36) * (1.0 - 0.4 * share);
        let branch = strike.branch(&trunk, 0.08 + 0.72 * share, side, length);
        let twig_share = strike.pick(0.25..0.6);
        let twig = strike.branch(&branch.path, twig_share, -side, 0.55 * length);
        if strike.pick(0.0..1.0) < 0.7 {
            branches.push(Branch {
                root_distance: branch.root_distance + twig.root_distance,
                fork_distance: branch.root_distance,
                width: branch.width * (1.0 - twig.root_distance / branch.path.length()),
                ..twig
            });
        }
        branches.push(branch);
    }
    Bolt { trunk, branches }
}

impl Strike {
    fn next_seed(&mut self) -> u64 {
        self.draws += 1;
        hash::mix(self.seed, self.draws)
    }

    fn pick(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * hash::unit(self.next_seed())
    }

    /// `size` scales its bends.
    fn jagged(&mut self, path: &MeasuredPath, size: f32) -> MeasuredPath {
        let length = path.length();
        let bends = jag_bends(length, self.wavelength * size);
        let pieces = bends * PIECES_IN_A_BEND;
        let spacing = length / pieces as f32;
        // A short path would otherwise fold up.
        let amplitude = (self.amplitude * size).min(length / 2.0);
        let [sideways, depthwise, lengthwise] = [(); 3].map(|()| self.next_seed());

        let point = |index: u32| {
            let is_inner = index > 0 && index < pieces;
            let nudge = if is_inner {
                0.35 * signed(lengthwise, index)
            } else {
                0.0
            };
            let distance = (index as f32 + nudge) * spacing;
            let direction = path.direction_at(distance, spacing);
            let left = left_of(direction);
            let mut offset = left * stray(sideways, index, pieces);
            if self.has_depth {
                offset += direction.cross(left) * stray(depthwise, index, pieces);
            }
            path.point_at(distance) + offset * amplitude
        };
        MeasuredPath::new((0..=pieces).map(point).collect())
    }

    /// It starts on the knot of `parent` that is nearest to `share` of the way along.
    fn branch(&mut self, parent: &MeasuredPath, share: f32, side: f32, length: f32) -> Branch {
        let knot = (share * (parent.points.len() - 1) as f32).round() as usize;
        let root = parent.points[knot];
        let root_distance = parent.distances[knot];
        let direction = parent.direction_at(root_distance, parent.length() / 4.0);
        let roll = if self.has_depth {
            self.pick(-1.4..1.4)
        } else {
            0.0
        };
        let aside: Vec3 = Quat::from_axis_angle(direction, roll) * left_of(direction) * side;
        let way = (direction + aside * self.pick(0.4..1.0)).normalize();
        let straight = MeasuredPath::new(vec![root, root + way * length]);
        Branch {
            path: self.jagged(&straight, 0.6),
            root_distance,
            fork_distance: root_distance,
            width: self.pick(0.45..0.7),
        }
    }
}

/// From −1 to 1.
fn signed(seed: u64, index: u32) -> f32 {
    2.0 * hash::unit(hash::mix(seed, index.into())) - 1.0
}

/// From −1 to 1, and 0 at both ends: a sum of zigzags.
fn stray(seed: u64, index: u32, pieces: u32) -> f32 {
    let zigzag = |(octave, weight): (u32, f32)| {
        let stride = PIECES_IN_A_BEND >> octave;
        let corner = |at: u32| {
            let is_end = at == 0 || at >= pieces;
            if is_end {
                0.0
            } else {
                signed(hash::mix(seed, octave.into()), at)
            }
        };
        let last = index - index % stride;
        let share = (index % stride) as f32 / stride as f32;
        weight * (corner(last) * (1.0 - share) + corner(last + stride) * share)
    };
    (0..).zip(OCTAVES).map(zigzag).sum()
}
