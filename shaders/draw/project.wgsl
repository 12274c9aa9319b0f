// From homogeneous pixels, which have the distance from the camera in z, to the canvas.

#import shared/lens

struct Projected {
    pixel: vec2f,
    // The distance from the camera.
    depth: f32,
    // How much perspective shrinks things there; 0 behind the camera.
    shrink: f32,
}

fn projected(point: vec4f) -> Projected {
    let shrink = select(0.0, 1.0 / point.w, point.w > NEAREST_W);
    return Projected(point.xy * shrink, point.z, shrink);
}

// A way that passes the camera ends far outside any view, but while pixels are still precise.
const FARTHEST_PIXEL = 65536.0;

// How far a point is within the four sides of that.
fn side_margins(point: vec4f) -> vec4f {
    return FARTHEST_PIXEL * point.w + vec4f(point.xy, -point.xy);
}

// For a straight way from a point in front of the camera: the share of it that can be drawn.
fn share_in_front(start: vec4f, end: vec4f) -> f32 {
    if end.w > NEAREST_W {
        return 1.0;
    }
    let before = side_margins(start);
    let after = side_margins(end);
    let leaves = (before > vec4f()) & (after < vec4f());
    let shares = select(vec4f(1.0), before / (before - after), leaves);
    let to_near_plane = max(start.w - 2.0 * NEAREST_W, 0.0) / (start.w - end.w);
    return min(min(min(shares.x, shares.y), min(shares.z, shares.w)), to_near_plane);
}
