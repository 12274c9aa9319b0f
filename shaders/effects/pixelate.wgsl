//! doc = "Square blocks, each the colour of its middle."
//! space = "display"
//! fades_itself = true
//! [params]
//! size = { default = 8, min = 1, out_of_range = "correct", unit = "px", doc = "The side of a block." }

fn effect(p: vec2f) -> vec4f {
    let side = max(1.0, floor(fx.intensity * params.size + 0.5));
    let q = from_top_left(p);
    let shift = side * (floor(q / side) + 0.5) - q;
    return source_clamped(p + select(vec2f(shift.x, -shift.y), vec2f(), side == 1.0));
}
