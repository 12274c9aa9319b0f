//! doc = "Smears the picture along a line."
//! fades_itself = true
//! local = true
//! extends_edge = true
//! reach = "sign(intensity * (abs(velocity_x) + abs(velocity_y))) * (intensity * max(abs(velocity_x), abs(velocity_y)) / 2 + abs(offset) + 1)"
//! [params]
//! velocity = { type = "vec2", default = [30, 0], unit = "lp", doc = "The length and direction of the smear." }
//! kernel_size = { type = "int", default = 5, min = 5, step = 2, out_of_range = "warn", doc = "An odd number of samples; a long smear takes more. The picture itself weighs as one of them." }
//! offset = { default = 0, unit = "lp", doc = "Moves the smear along its direction." }
//! [stages.short]
//! of = "short_smear"

// Samples are about two pixels apart. A short smear of a few is itself smeared over the whole line,
// so n² of them cost 2n. These are the samples of the first and of the second.
fn sample_counts() -> vec2f {
    let span = fx.intensity * length(params.velocity);
    let wanted = clamp(max(f32(params.kernel_size) - 1.0, ceil(span * fx.density / 2.0)), 1.0, 256.0);
    let first = round(sqrt(wanted));
    return vec2f(first, ceil(wanted / first));
}

fn short_smear(p: vec2f) -> vec4f {
    let counts = sample_counts();
    let smear = fx.intensity * params.velocity / counts.y;
    var sum = vec4f();
    var index = 0.5;
    loop {
        sum += source(p + smear * (index / counts.x - 0.5));
        index += 1.0;
        continuing { break if index > counts.x; }
    }
    return sum / counts.x;
}

fn effect(p: vec2f) -> vec4f {
    let smear = fx.intensity * params.velocity;
    let written = f32(params.kernel_size) - 1.0;
    // Each written sample is spread over its own stretch of the line, so no ghost copies show.
    let start = p - smear * (0.5 + 0.5 / written + params.offset / max(length(smear), 1e-6));
    let count = sample_counts().y;
    var sum = vec4f();
    var index = 0.5;
    loop {
        sum += short(start + smear * (index / count));
        index += 1.0;
        continuing { break if index > count; }
    }
    return mix(source_nearest(p), sum / count, written / (written + 1.0));
}
