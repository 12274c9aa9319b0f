// From a depth buffer's values to distances from the camera.

const NOTHING_THERE = 1e20;

// A depth d is at the distance (x·d + y) / (z·d + w).
fn distances_of(depths: vec4f, distance_from_depth: vec4f) -> vec4f {
    let above = distance_from_depth.x * depths + distance_from_depth.y;
    let below = distance_from_depth.z * depths + distance_from_depth.w;
    return select(above / below, vec4f(NOTHING_THERE), abs(below) < vec4f(1e-20));
}
