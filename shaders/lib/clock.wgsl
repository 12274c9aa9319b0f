// What a shader knows of its frame and its clock. `src/post/values.rs` fills it.

struct Fx {
    // The frame in logical pixels, with the reach of its effects.
    size: vec2f,
    // The same without any reach.
    bounds: vec2f,
    // Seconds since the effect last began. It starts again each hour, to stay precise.
    time: f32,
    intensity: f32,
    // Device pixels for each logical pixel.
    density: f32,
    // Logical pixels for each host-local pixel.
    scale: vec2f,
    // Counts sixtieths of a second, for grain.
    tick: u32,
    // The length of a seamless scene, or 0.
    loop_length: f32,
    // The clock, exactly.
    seconds: u32,
    fraction: f32,
}

// A place along something that scrolls. In a seamless scene, what is at `a` must be
// cross-faded by `weight` with what is at `b`.
struct Drift {
    a: f32,
    b: f32,
    weight: f32,
}

// Whole numbers travel as two halves, each exact in a float.
fn fxrun_whole(halves: vec2f) -> u32 {
    return (u32(halves.x) << 16u) | u32(halves.y);
}

fn fxrun_fx(sizes: vec4f, state: vec4f, scale_and_tick: vec4f, exact_time: vec4f) -> Fx {
    var unpacked: Fx;
    unpacked.size = sizes.xy;
    unpacked.bounds = sizes.zw;
    unpacked.time = state.x;
    unpacked.intensity = state.y;
    unpacked.density = state.z;
    unpacked.loop_length = state.w;
    unpacked.scale = scale_and_tick.xy;
    unpacked.tick = fxrun_whole(scale_and_tick.zw);
    unpacked.seconds = fxrun_whole(exact_time.xy);
    unpacked.fraction = exact_time.z;
    return unpacked;
}

// The part of a cycle done after a time. Whole seconds multiply in fixed point, where whole
// cycles wrap away, so it is as smooth after a week as at the start.
fn fxrun_cycles(rate: f32, seconds: u32, fraction: f32) -> f32 {
    let done = u32(fract(abs(rate)) * 4294967296.0) * seconds;
    return fract(sign(rate) * (f32(done >> 8u) / 16777216.0 + abs(rate) * fraction));
}
