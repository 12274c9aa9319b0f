//! Optical flow, by Lucas and Kanade's method on a pyramid.
//!
//! It works from the pictures alone, so it also follows what has no velocity of its own, such as a
//! texture that scrolls or erodes.

use glam::{Mat2, Vec2, Vec3, Vec4};

use super::plane::Plane;

const ROUNDS: u32 = 3;
/// A squared slope. Where a picture is flatter than this, the coarser level's flow holds.
const FLATNESS: f32 = 2e-4;
/// In pixels of one level: how far one round may move the flow, which is as far as a slope is true.
const MOST_STEP: f32 = 1.0;

/// For each pixel of `from`, the way in pixels to where `to` shows the same, with y down.
pub fn flow(from: &Plane<Vec4>, to: &Plane<Vec4>) -> Plane<Vec2> {
    let guess = match from.halved().zip(to.halved()) {
        Some((small_from, small_to)) => {
            let ratio = from.size.as_vec2() / small_from.size.as_vec2();
            let coarse = flow(&small_from, &small_to).resized(from.size);
            Plane::from_fn(from.size, |pixel| coarse.at(pixel) * ratio)
        }
        None => Plane::from_fn(from.size, |_| Vec2::ZERO),
    };
    let from = from.blurred();
    let to = to.blurred();
    (0..ROUNDS).fold(guess, |flow, _| refined(&from, &to, &flow))
}

/// Solves, by least squares around each pixel, for the shift that explains what still differs.
fn refined(from: &Plane<Vec4>, to: &Plane<Vec4>, flow: &Plane<Vec2>) -> Plane<Vec2> {
    let size = from.size;
    let warped = Plane::from_fn(size, |pixel| to.sample(pixel.as_vec2() + flow.at(pixel)));
    let mean = Plane::from_fn(size, |pixel| from.at(pixel).midpoint(warped.at(pixel)));
    // The matrix and the right side of the normal equations.
    let matrices = Plane::from_fn(size, |pixel| {
        let [x, y] = mean.slopes(pixel);
        Vec3::new(x.dot(x), x.dot(y), y.dot(y))
    });
    let sides = Plane::from_fn(size, |pixel| {
        let [x, y] = mean.slopes(pixel);
        let own = flow.at(pixel);
        let difference = from.at(pixel) - warped.at(pixel) + x * own.x + y * own.y;
        Vec2::new(x.dot(difference), y.dot(difference))
    });
    let matrices = matrices.blurred().blurred().blurred();
    let sides = sides.blurred().blurred().blurred();
    let solved = Plane::from_fn(size, |pixel| {
        let [xx, xy, yy] = matrices.at(pixel).to_array();
        let matrix = Mat2::from_cols_array(&[xx + FLATNESS, xy, xy, yy + FLATNESS]);
        let own = flow.at(pixel);
        let wanted = matrix.inverse() * (sides.at(pixel) + own * FLATNESS);
        own + (wanted - own).clamp_length_max(MOST_STEP)
    });
    solved.blurred()
}
