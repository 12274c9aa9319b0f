// Plane geometry.

const TAU = 6.283185307179586;

// The unit vector at an angle, counter-clockwise from +x.
fn heading(degrees: f32) -> vec2f {
    let angle = radians(degrees);
    return vec2f(cos(angle), sin(angle));
}

// Turns `v` by the angle of the unit vector `by`.
fn turn(v: vec2f, by: vec2f) -> vec2f {
    return vec2f(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x);
}

fn rotate(v: vec2f, degrees: f32) -> vec2f {
    return turn(v, heading(degrees));
}

// The distance to an ellipse's edge, negative inside. It is exact at the edge, where it matters.
fn ellipse_distance(p: vec2f, radii: vec2f) -> f32 {
    let safe = max(radii, vec2f(1e-6));
    let level = length(p / safe);
    let estimate = (level - 1.0) * level / length(p / (safe * safe));
    return select(estimate, -min(safe.x, safe.y), level < 1e-6);
}

// The distance to a rounded rectangle's edge, negative inside.
fn box_distance(p: vec2f, half: vec2f, corner: f32) -> f32 {
    let beyond = abs(p) - half + corner;
    return length(max(beyond, vec2f())) + min(max(beyond.x, beyond.y), 0.0) - corner;
}

// The darkening of an old tube or lens, at a distance from the middle in frame widths.
fn edge_shade(distance: f32, amount: f32, alpha: f32, blur: f32) -> f32 {
    let lit = saturate((1.0 - amount - distance) / max(blur, 0.00001));
    return select(1.0, 1.0 - alpha * (1.0 - lit), amount > 0.0);
}
