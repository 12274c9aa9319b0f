// All that is below y = 0.

fn plane_surface(point: vec3f, size: vec3f) -> vec4f {
    return vec4f(0.0, 1.0, 0.0, point.y);
}
