//! Keeps an outline near the picture that it is filled into. The rasteriser's integers overflow on
//! a line of 32,768 pixels.

use glam::{DAffine2, DVec2, UVec2};
use zeno::{Command, Point};

/// The widest curve that is passed on whole, in pixels; no point lies further than this outside the
/// picture.
const MARGIN: f64 = 2048.0;

struct Clipper {
    size: DVec2,
    path: Vec<Command>,
}

/// The path in pixels. Within a picture of `size` it covers what it did.
pub fn clipped(path: &[Command], to_pixels: DAffine2, size: UVec2) -> Vec<Command> {
    let placed =
        |point: Point| to_pixels.transform_point2(DVec2::new(point.x.into(), point.y.into()));
    let mut clipper = Clipper {
        size: size.as_dvec2(),
        path: Vec::with_capacity(path.len()),
    };
    let mut start = DVec2::ZERO;
    let mut pen = DVec2::ZERO;
    for &command in path {
        pen = match command {
            Command::MoveTo(to) => {
                start = placed(to);
                clipper.path.push(Command::MoveTo(clipper.near(start)));
                start
            }
            Command::LineTo(to) => clipper.curve([pen, placed(to)]),
            Command::QuadTo(control, to) => clipper.curve([pen, placed(control), placed(to)]),
            Command::CurveTo(first, second, to) => {
                clipper.curve([pen, placed(first), placed(second), placed(to)])
            }
            Command::Close => clipper.curve([pen, start]),
        };
    }
    clipper.path
}

impl Clipper {
    fn near(&self, point: DVec2) -> Point {
        point
            .clamp(DVec2::splat(-MARGIN), self.size + MARGIN)
            .as_vec2()
            .to_array()
            .into()
    }

    /// Adds a Bézier curve, halving it until each part is short or misses the picture. Returns its
    /// end.
    fn curve<const N: usize>(&mut self, points: [DVec2; N]) -> DVec2 {
        let (min, max) = points.iter().fold(
            (DVec2::INFINITY, DVec2::NEG_INFINITY),
            |(min, max), &point| (min.min(point), max.max(point)),
        );
        let touches =
            min.cmplt(self.size).all() && max.cmpgt(DVec2::ZERO).all() && (max - min).is_finite();
        if touches && (max - min).max_element() > MARGIN {
            let mut first = points;
            let mut second = points;
            for (level, point) in first.iter_mut().enumerate().skip(1) {
                (0..N - level)
                    .for_each(|index| second[index] = second[index].midpoint(second[index + 1]));
                *point = second[0];
            }
            self.curve(first);
            return self.curve(second);
        }
        self.path
            .push(match points.map(|point| self.near(point))[1..] {
                [control, to] if touches => Command::QuadTo(control, to),
                [first, second, to] if touches => Command::CurveTo(first, second, to),
                _ => Command::LineTo(self.near(points[N - 1])),
            });
        points[N - 1]
    }
}
