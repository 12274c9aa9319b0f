//! doc = "Smears the picture along a line."
//! fades_itself = true
//! local = true
//! extends_edge = true
//! reach = "sign(intensity * (abs(velocity_x) + abs(velocity_y))) * (intensity * max(abs(velocity_x), abs(velocity_y)) / 2 + abs(offset) + 1)"
//! [params]
//! velocity = { type = "vec2", default = [30, 0], unit = "lp", doc = "The length and direction of the smear." }
//! kernel_size = { type = "int", default = 5, min = 5, step = 2, out_of_range = "warn", doc = "An odd number of samples; a long smear takes more. The picture itself weighs as one of them." }
//! offset = { default = 0, unit = "lp", doc = "Moves the smear along its direction." }

fn effect(p: vec2f) -> vec4f {
    let smear = fx.intensity * params.velocity;
    let span = length(smear);
    let written = f32(params.kernel_size) - 1.0;
    // Each written sample is spread over its own stretch of the line, so no ghost copies show.
    let count = clamp(max(written, ceil(span * fx.density / 2.0)), 1.0, 96.0);
    let start = p - smear * (0.5 + 0.5 / written + params.offset / max(span, 1e-6));
    var sum = vec4f();
    for (var index = 0.5; index < count; index += 1.0) {
        sum += source(start + smear * (index / count));
    }
    return mix(source(p), sum / count, written / (written + 1.0));
}
