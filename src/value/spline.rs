//! Smooth curves through points.

use glam::Vec3;

/// The straight pieces of a spline between two points that are this many pixels apart.
pub fn spline_pieces(pixels: f32) -> u32 {
    (1.5 * pixels.sqrt()).clamp(1.0, 64.0) as u32
}

/// Points on a centripetal Catmull–Rom spline, which has no cusp and no loop between two points.
/// `scale` is the pixels for each unit.
pub fn spline(through: &[Vec3], scale: f32) -> Vec<Vec3> {
    let mut points = through.to_vec();
    points.dedup();
    let count = points.len();
    if count < 3 {
        return points;
    }
    // A point before the first and one after the last say how it sets out and arrives.
    let (before, after) = if points[0] == points[count - 1] {
        (points[count - 2], points[1])
    } else {
        (
            2.0 * points[0] - points[1],
            2.0 * points[count - 1] - points[count - 2],
        )
    };
    points.insert(0, before);
    points.push(after);

    let mut curve = vec![points[1]];
    for &[before, start, end, after] in points.array_windows() {
        let span = start.distance(end).sqrt();
        let leaving = velocity(before, start, end) * span;
        let arriving = velocity(start, end, after) * span;
        let pieces = spline_pieces(start.distance(end) * scale);
        for piece in 1..=pieces {
            let t = piece as f32 / pieces as f32;
            let eased = t * t * (3.0 - 2.0 * t);
            let bend = (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t);
            curve.push(start * (1.0 - eased) + end * eased + bend);
        }
    }
    curve
}

/// Through the middle of three points, where the time between two is the root of their distance.
fn velocity(before: Vec3, middle: Vec3, after: Vec3) -> Vec3 {
    let time_in = before.distance(middle).sqrt();
    let time_out = middle.distance(after).sqrt();
    let coming = (middle - before) / time_in;
    let going = (after - middle) / time_out;
    (coming * time_out + going * time_in) / (time_in + time_out)
}
