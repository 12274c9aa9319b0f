//! How large things are. The forecast and the code that allocates both count with these.

use std::f32::consts::TAU;

use super::cost::UPLOAD_COPIES;
use crate::{
    scene::{Emitter, Line},
    value::{Clock, Quad},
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
/// An emitter's own forces at one step, or one field's.
pub const FORCE_VEC4S: u32 = 3;

/// A quad that the CPU makes is also in the frame.
pub const QUAD_BYTES: u64 = (UPLOAD_COPIES + 1) * size_of::<Quad>() as u64;
/// Measured: a node's share of the world, of the frame's lists and of the driver's.
pub const INSTANCE_BYTES: u64 = 1200;
/// Measured: what an emitter adds to that.
pub const STREAM_BYTES: u64 = 256;
/// Measured on Mesa's software adapter: what wgpu and the driver hold for a pass until it has run.
pub const PASS_BYTES: u64 = 20 << 10;

/// Knots of a `Trail` node in a second.
pub const TRAIL_RATE: f64 = 120.0;
const MOST_WAVE_PIECES: f32 = 20_000.0;

/// The most quads of a `Trail` node that reaches back so far.
pub fn trail_quads(seconds: f64) -> u64 {
    (seconds.max(0.0) * TRAIL_RATE).ceil() as u64 + 1
}

/// The longest straight piece of a waving line. `amplitude` is in pixels.
pub fn wave_chord(length: f32, wavelength: f32, amplitude: f32) -> f32 {
    // A chord of this length strays a tenth of a pixel from the sharpest crest.
    let smooth = wavelength / TAU * (0.8 / amplitude.max(1.0)).sqrt();
    smooth.max(length / MOST_WAVE_PIECES)
}

/// The most quads of a line that is drawn with `scale` pixels to a unit.
pub fn line_quads(line: &Line, clock: Clock, scale: f32) -> u64 {
    let corners = line.points.len() as u64;
    let Some(wave) = &line.wave else {
        return corners;
    };
    let length: f32 = line
        .points
        .windows(2)
        .map(|pair| pair[0].xyz(clock).distance(pair[1].xyz(clock)))
        .sum();
    let chord = wave_chord(
        length,
        wave.wavelength.at(clock),
        wave.amplitude.at(clock).abs() * scale,
    );
    2 * corners + (length / chord) as u64
}

/// The slots in the ring of an emitter that has about this many births at once.
pub fn ring_slots(births: u64) -> u64 {
    births.saturating_add(2)
}

/// The `vec4`s of one particle's state, where it has one.
pub fn state_vec4s(emitter: &Emitter) -> u32 {
    MOTION_VEC4S + emitter.trail.as_ref().map_or(0, |trail| trail.points)
}
