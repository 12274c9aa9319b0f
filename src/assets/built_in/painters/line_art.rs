//! A sheet for white line drawings. Coordinates run from -1 to 1, with y pointing up.

use glam::Vec2;
use tiny_skia::{
    BlendMode, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform,
};

use super::painting::Painting;

pub struct LineArt {
    pixmap: Pixmap,
    to_texels: Transform,
}

impl LineArt {
    pub fn new(side: u32) -> Self {
        let half = side as f32 / 2.0;
        Self {
            pixmap: Pixmap::new(side, side).expect("the side is not zero"),
            to_texels: Transform::from_row(half, 0.0, 0.0, -half, half, half),
        }
    }

    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32) {
        self.stroke(PathBuilder::from_circle(centre.x, centre.y, radius), width);
    }

    pub fn dot(&mut self, centre: Vec2, radius: f32) {
        self.disc(centre, radius, BlendMode::SourceOver);
    }

    /// Rubs out what has been drawn within a circle.
    pub fn erase(&mut self, centre: Vec2, radius: f32) {
        self.disc(centre, radius, BlendMode::Clear);
    }

    /// Straight lines through `points`.
    pub fn line(&mut self, points: &[Vec2], width: f32) {
        let mut path = PathBuilder::new();
        path.move_to(points[0].x, points[0].y);
        for point in &points[1..] {
            path.line_to(point.x, point.y);
        }
        self.stroke(path.finish(), width);
    }

    /// A curve from the first of `points` to the last, which rounds off the corners between.
    pub fn curve(&mut self, points: &[Vec2], width: f32) {
        let mut path = PathBuilder::new();
        path.move_to(points[0].x, points[0].y);
        for (index, pair) in points[1..].windows(2).enumerate() {
            let is_last = index + 3 == points.len();
            let end = pair[0].lerp(pair[1], if is_last { 1.0 } else { 0.5 });
            path.quad_to(pair[0].x, pair[0].y, end.x, end.y);
        }
        self.stroke(path.finish(), width);
    }

    pub fn finish(self) -> Painting {
        let pixels = self.pixmap.pixels().iter();
        let texels = pixels.map(|pixel| Vec2::new(1.0, f32::from(pixel.alpha()) / 255.0));
        Painting {
            side: self.pixmap.width(),
            texels: texels.collect(),
        }
    }

    fn stroke(&mut self, path: Option<Path>, width: f32) {
        let Some(path) = path else { return };
        let stroke = Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        let paint = Paint::default();
        self.pixmap
            .stroke_path(&path, &paint, &stroke, self.to_texels, None);
    }

    fn disc(&mut self, centre: Vec2, radius: f32, blend_mode: BlendMode) {
        let Some(path) = PathBuilder::from_circle(centre.x, centre.y, radius) else {
            return;
        };
        let paint = Paint {
            blend_mode,
            ..Paint::default()
        };
        self.pixmap
            .fill_path(&path, &paint, FillRule::Winding, self.to_texels, None);
    }
}
