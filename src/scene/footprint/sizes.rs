//! How large things are. The forecast and the code that allocates both count with these.

use std::f32::consts::TAU;

use super::cost::UPLOAD_COPIES;
use crate::{
    scene::{Emitter, Line, Trail},
    value::{Clock, Primitive, spline_pieces},
};

/// Steps of an emitter's grid in an epoch of about a second.
pub const EPOCH: i64 = 60;
/// A `vec4f`, the unit of particle states and of most tables.
pub const VEC4_BYTES: u64 = 16;
/// One particle's firing of one sub-emitter.
pub const EVENT_BYTES: u64 = 32;
/// Births that are evenly spaced.
pub const SPAN_BYTES: u64 = 48;
/// The values that describe a birth.
pub const BIRTH_BYTES: u64 = 128;
/// The rows of an affine matrix.
pub const POSE_VEC4S: u32 = 3;
/// A particle's state without its trail.
pub const MOTION_VEC4S: u32 = 2;
/// A force field at one step. An emitter's own forces take about as many.
pub const FIELD_VEC4S: u32 = 3;

/// A piece of a strip that the CPU makes is also in the frame, and in a draw list.
pub const PIECE_BYTES: u64 = (UPLOAD_COPIES + 2) * size_of::<Primitive>() as u64;
/// Measured: a node's share of the world, of the frame's lists and of the driver's.
pub const INSTANCE_BYTES: u64 = 1200;
/// Measured: what an emitter adds to that.
pub const STREAM_BYTES: u64 = 1024;
/// Measured on Mesa's software adapter: what wgpu and the driver hold for a pass until it has run.
pub const PASS_BYTES: u64 = 20 << 10;

const MOST_WAVE_PIECES: f32 = 20_000.0;
/// Pieces of lightning in each of its largest bends.
pub const PIECES_IN_A_BEND: u32 = 8;

/// Knots of a `Trail` node in a second. A blade's tip goes much further than its hilt.
pub fn trail_rate(trail: &Trail) -> f64 {
    if trail.blade.is_some() { 480.0 } else { 120.0 }
}

/// The most pieces of a `Trail` node that reaches back so far.
pub fn trail_pieces(trail: &Trail, seconds: f32) -> u64 {
    let on_grid = (f64::from(seconds.max(0.0)) * trail_rate(trail)).ceil() as u64;
    on_grid + 1 + trail.width_curve.straight_stops() + trail.color_gradient.straight_stops()
}

/// The largest bends in lightning of this length.
pub fn jag_bends(length: f32, wavelength: f32) -> u32 {
    (length / wavelength).round().clamp(1.0, 512.0) as u32
}

/// The longest straight piece of a waving line. `amplitude` is in pixels.
pub fn wave_chord(length: f32, wavelength: f32, amplitude: f32) -> f32 {
    // A chord of this length strays a tenth of a pixel from the sharpest crest.
    let smooth = wavelength / TAU * (0.8 / amplitude.max(1.0)).sqrt();
    smooth.max(length / MOST_WAVE_PIECES)
}

/// About the most pieces of a line that is drawn with `scale` pixels to a unit.
pub fn line_pieces(line: &Line, clock: Clock, scale: f32) -> u64 {
    let sides = || {
        let pairs = line.points.array_windows();
        pairs.map(|[start, end]| start.xyz(clock).distance(end.xyz(clock)))
    };
    let mut pieces = line.points.len() as u64;
    if line.smooth {
        pieces = sides()
            .map(|side| u64::from(spline_pieces(side * scale)))
            .sum();
    }
    if let Some(wave) = &line.wave {
        let length = sides().sum();
        let amplitude = wave.amplitude.at(clock).abs() * scale;
        let chord = wave_chord(length, wave.wavelength.at(clock), amplitude);
        pieces = 2 * pieces + (length / chord) as u64;
    }
    if let Some(jag) = &line.jag {
        let bends = jag_bends(sides().sum(), jag.wavelength.at(clock));
        // A branch and its twig have no more bends than the trunk, but for the rounding up.
        pieces += u64::from((bends + 2) * PIECES_IN_A_BEND * (1 + jag.branches));
    }
    pieces + line.width_curve.straight_stops()
}

/// The slots in the ring of an emitter that has about this many births at once.
pub fn ring_slots(births: u64) -> u64 {
    births.saturating_add(2)
}

/// The `vec4`s of one particle's state, where it has one.
pub fn state_vec4s(emitter: &Emitter, attributes: u32) -> u32 {
    let trail_points = emitter.trail.as_ref().map_or(0, |trail| trail.points);
    MOTION_VEC4S + attributes + trail_points
}
