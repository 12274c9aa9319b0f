// From a depth buffer's values to distances from the camera.

const NOTHING_THERE = 1e20;

// A depth d is at the distance (x·d + y) / (z·d + w).
fn distance_of(depth: f32, distance_from_depth: vec4f) -> f32 {
    let ratio = distance_from_depth.xz * depth + distance_from_depth.yw;
    return select(ratio.x / ratio.y, NOTHING_THERE, abs(ratio.y) < 1e-20);
}
