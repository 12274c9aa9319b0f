//! doc = "Mirrors one wedge of the picture into all the others."
//! [params]
//! wedges = { type = "int", default = 6, min = 2, step = 2, doc = "An even number of wedges." }
//! angle = { default = 0, unit = "degrees", doc = "Where the mirrored wedge begins; it runs counter-clockwise from there." }
//! center = { type = "point", doc = "Where the wedges meet: the host's origin unless written." }

fn effect(p: vec2f) -> vec4f {
    let outward = rotate(p - params.center, -params.angle);
    let pair = 720.0 / f32(params.wedges);
    // Folding about the first mirror before any rounding keeps the two halves exactly alike.
    let around = degrees(atan2(abs(outward.y), outward.x + 1e-20));
    let folded = abs(around - pair * round(around / pair));
    return source_clamped(params.center + length(outward) * heading(params.angle + folded));
}
