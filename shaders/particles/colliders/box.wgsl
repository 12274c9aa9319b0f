// A box. Its size has its sides.

fn box_surface(point: vec3f, size: vec3f) -> vec4f {
    let sides = select(vec3f(1.0), vec3f(-1.0), point < vec3f());
    let beyond = abs(point) - size / 2.0;
    let outside = max(beyond, vec3f());
    if any(outside > vec3f(1e-9)) {
        return vec4f(sides * normalize(outside), length(outside));
    }
    let nearest = max(max(beyond.x, beyond.y), beyond.z);
    return vec4f(sides * normalize(step(vec3f(nearest), beyond)), nearest);
}
