//! An invented alphabet, and the sigils that go with it.

use glam::{Affine2, Vec2};

use self::QuillMark::{Curve, Dot, Line, Loop};
use super::line_art::LineArt;

/// One movement of the pen, on a grid that runs from -4 to 4 with y pointing up.
pub enum QuillMark {
    Line(&'static [[i8; 2]]),
    Curve(&'static [[i8; 2]]),
    /// A circle's centre and radius.
    Loop([i8; 2], f32),
    Dot([i8; 2]),
}

/// The grid's steps from its middle to its top.
const GRID: f32 = 4.0;
/// The width of the thinnest strokes, in steps of the grid.
const HAIRLINE: f32 = 0.42;
/// From the middle of the nib to one of its corners, in steps of the grid.
const HALF_NIB: Vec2 = Vec2::new(0.3, 0.19);

// One to a line, so that the table reads as a list.
#[rustfmt::skip]
pub const LETTERS: [&[QuillMark]; 36] = [
    &[Line(&[[0, -4], [0, 4]]), Curve(&[[-2, 4], [-2, 0], [2, 0], [2, 4]]), Line(&[[-1, -2], [1, -2]])],
    &[Curve(&[[2, 3], [0, 5], [-3, 1], [2, 0]]), Line(&[[2, 0], [-1, -4]]), Dot([2, -3])],
    &[Line(&[[-2, -4], [-2, 4], [2, 2], [0, 0], [2, -2]]), Dot([1, -4])],
    &[Loop([0, 2], 1.9), Line(&[[0, 0], [0, -4], [2, -3]]), Dot([-2, -2])],
    &[Line(&[[-2, 4], [2, 4]]), Curve(&[[2, 4], [-3, -1], [-1, -5], [2, -3]]), Line(&[[-2, 1], [2, 0]])],
    &[Curve(&[[-2, 4], [-2, 1], [2, 1], [2, 4]]), Curve(&[[2, 4], [2, -2], [1, -5], [-2, -3]]), Dot([-1, -1])],
    &[Line(&[[-2, 4], [-2, -2]]), Curve(&[[-2, 0], [1, 3], [3, -1], [0, -4]]), Dot([1, 4])],
    &[Line(&[[2, 4], [-2, -4], [2, -4], [2, -2]]), Dot([-2, 3]), Line(&[[-2, 0], [2, 1]])],
    &[Curve(&[[-2, 2], [-2, 4], [1, 4], [1, 1], [1, -4]]), Line(&[[-2, -1], [2, 0]]), Line(&[[-1, -4], [2, -4]])],
    &[Line(&[[0, -2], [0, 4]]), Curve(&[[-2, 1], [-2, 4], [2, 4], [2, 1]]), Loop([0, -3], 1.2)],
    &[Curve(&[[2, 4], [-2, 4], [-2, -4], [2, -4]]), Line(&[[-2, 0], [0, 0]]), Dot([2, 0])],
    &[Line(&[[-2, -4], [-2, 4], [2, 0]]), Curve(&[[2, 4], [2, -2], [2, -4], [0, -4]])],
    &[Curve(&[[-2, 4], [3, 4], [2, 0], [-1, 0]]), Curve(&[[-1, 0], [3, 0], [2, -4], [-2, -4]]), Dot([-2, 2])],
    &[Line(&[[0, 4], [0, -4]]), Line(&[[0, 2], [2, 0], [0, -2], [-2, 0], [0, 2]])],
    &[Curve(&[[-2, 4], [-2, -4], [2, -4], [2, 0]]), Loop([2, 1], 1.1), Line(&[[-3, 4], [0, 4]])],
    &[Line(&[[-2, 3], [2, 4]]), Line(&[[-2, 0], [2, 1]]), Curve(&[[0, 3], [0, -2], [0, -4], [-2, -4]]), Dot([2, -2])],
    &[Line(&[[-2, 4], [2, -4], [-2, -4], [2, 4]]), Dot([0, 4])],
    &[Curve(&[[0, 1], [-1, -1], [-3, 2], [0, 5], [3, 1], [0, -4]]), Line(&[[-2, -4], [2, -4]])],
    &[Line(&[[-1, -4], [-1, 4]]), Line(&[[-1, 2], [2, 4]]), Line(&[[-1, -1], [2, 1]]), Dot([2, -3])],
    &[Curve(&[[-2, -4], [-2, 2], [2, 2], [2, -4]]), Line(&[[0, 4], [0, -1]]), Line(&[[-1, 4], [1, 4]])],
    &[Loop([-1, 3], 1.2), Line(&[[0, 3], [2, 3], [-1, -4], [2, -3]])],
    &[Line(&[[2, 4], [2, -4]]), Line(&[[2, 3], [-2, 0], [2, -2]]), Dot([-2, 3]), Dot([-1, -4])],
    &[Curve(&[[-2, 4], [1, 0], [-2, -4]]), Curve(&[[2, 4], [0, 0], [2, -4]]), Line(&[[-2, 0], [3, 0]])],
    &[Line(&[[-2, 2], [-2, 4], [2, 4], [2, 1], [0, 0]]), Curve(&[[0, 0], [-3, -2], [0, -5], [2, -3]])],
    &[Line(&[[0, 4], [0, 0]]), Line(&[[-2, -4], [0, 0], [2, -4]]), Dot([-2, 2]), Dot([2, 2])],
    &[Line(&[[-2, 4], [-1, 4], [-1, -2]]), Loop([1, -2], 2.0), Dot([2, 3])],
    &[Line(&[[-2, 3], [-1, 4], [-1, -4]]), Curve(&[[-1, 2], [4, 2], [-1, -2]]), Line(&[[-1, -4], [2, -4]])],
    &[Curve(&[[-2, 4], [0, -1], [2, 4]]), Curve(&[[0, 1], [3, -3], [0, -5], [-2, -2]]), Dot([0, -2])],
    &[Line(&[[-2, -4], [-2, 4], [0, 1], [2, 4], [2, -1]]), Dot([2, -4])],
    &[Line(&[[0, 4], [0, -4]]), Curve(&[[0, 2], [-3, 2], [-3, -1], [3, 0], [2, -3]])],
    &[Line(&[[-2, 4], [2, 4], [0, 0], [-2, 4]]), Line(&[[0, 0], [0, -4]]), Line(&[[-2, -2], [2, -2]])],
    &[Curve(&[[2, 4], [-1, 4], [-1, 0], [-1, -4]]), Curve(&[[-1, 0], [3, 1], [2, -3]]), Line(&[[-2, -4], [0, -4]])],
    &[Line(&[[2, 4], [-2, 2], [2, 0], [-2, -2]]), Curve(&[[-2, -2], [0, -5], [2, -3]])],
    &[Loop([0, 0], 2.0), Line(&[[0, 2], [0, 4], [2, 4]]), Line(&[[0, -2], [0, -4], [-2, -4]])],
    &[Line(&[[-2, 4], [-2, -4], [2, -2], [2, 1]]), Line(&[[-2, 0], [0, 1]]), Dot([2, 4])],
    &[Curve(&[[-2, 3], [0, 5], [1, 0], [2, -4]]), Line(&[[1, 1], [-2, -4]]), Dot([-2, 0])],
];

// One to a line, so that the table reads as a list.
#[rustfmt::skip]
pub const SIGILS: [&[QuillMark]; 6] = [
    &[Loop([0, 0], 2.2), Dot([0, 0]), Line(&[[0, 3], [0, 4]]), Line(&[[0, -3], [0, -4]]), Line(&[[3, 0], [4, 0]]), Line(&[[-3, 0], [-4, 0]])],
    &[Line(&[[0, 4], [3, -2], [-3, -2], [0, 4]]), Line(&[[-3, 1], [3, 1]]), Dot([0, -4])],
    &[Loop([0, 0], 1.8), Curve(&[[-2, 4], [0, 0], [2, 4]]), Line(&[[0, -2], [0, -4]]), Dot([-3, -2]), Dot([3, -2])],
    &[Curve(&[[2, 3], [-1, 5], [-5, 0], [-1, -5], [2, -3]]), Curve(&[[2, 3], [-4, 0], [2, -3]]), Dot([2, 0])],
    &[Curve(&[[-3, 3], [-3, -1], [3, -1], [3, 3]]), Line(&[[0, 4], [0, -4]]), Line(&[[-2, -3], [2, -3]])],
    &[Line(&[[0, -4], [3, 2], [-3, 2], [0, -4]]), Dot([0, 0]), Dot([0, 4])],
];

/// Writes a letter or a sigil that is `height` tall, with its top towards `up`.
pub fn write(art: &mut LineArt, marks: &[QuillMark], centre: Vec2, up: Vec2, height: f32) {
    let step = height / (2.0 * GRID);
    let from_grid = Affine2::from_cols(-up.perp() * step, up * step, centre);
    let width = HAIRLINE * step;
    // A broad nib is a row of fine ones. It makes strokes thick or thin by their direction.
    for across_nib in [-1.0, -0.5, 0.0, 0.5, 1.0] {
        let place = |point: &[i8; 2]| {
            let on_grid = Vec2::from(point.map(f32::from));
            from_grid.transform_point2(on_grid + across_nib * HALF_NIB)
        };
        let place_all = |points: &[[i8; 2]]| points.iter().map(place).collect::<Vec<_>>();
        for mark in marks {
            match mark {
                Line(points) => art.line(&place_all(points), width),
                Curve(points) => art.curve(&place_all(points), width),
                Loop(centre, radius) => art.ring(place(centre), radius * step, width),
                Dot(centre) => art.dot(place(centre), 1.2 * width),
            }
        }
    }
}
