// Smooth noise.

#import lib/hash
#import shared/library

// From 0 to 1.
fn value_noise(p: vec2f, seed: u32) -> f32 {
    let k = smoothstep(vec2f(0.0), vec2f(1.0), fract(p));
    let cell = floor(p);
    let low = mix(random(cell, seed), random(cell + vec2f(1.0, 0.0), seed), k.x);
    let high = mix(random(cell + vec2f(0.0, 1.0), seed), random(cell + 1.0, seed), k.x);
    return mix(low, high, k.y);
}

fn quintic(f: vec3f) -> vec3f {
    return f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
}

// A point within its cell of the lattice.
struct fxrun_InCell {
    cell: vec3i,
    within: vec3f,
    // `quintic(within)`, and its slope.
    eased: vec3f,
    rate: vec3f,
    seed: u32,
}

// One lattice point's part of the noise: its slope in xyz, its value in w.
fn fxrun_corner(point: fxrun_InCell, corner: vec3i) -> vec4f {
    let bits = hash_cell((point.cell + corner) & vec3i(i32(NOISE_PERIOD) - 1), point.seed);
    let ten_bits_each = (vec3u(bits) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
    let gradient = normalize(vec3f(vec3i(ten_bits_each)) - 511.5);
    let value = dot(gradient, point.within - vec3f(corner));

    let is_far = corner == vec3i(1);
    let weights = select(1.0 - point.eased, point.eased, is_far);
    let weight = weights.x * weights.y * weights.z;
    let weight_slope = select(-point.rate, point.rate, is_far) * weights.yzx * weights.zxy;
    return vec4f(gradient, value) * weight + vec4f(weight_slope * value, 0.0);
}

// Perlin's gradient noise, within ±0.87, in w; its exact slope in xyz. It repeats after
// `NOISE_PERIOD` cells.
fn gradient_noise(p: vec3f, seed: u32) -> vec4f {
    let f = fract(p);
    let rate = 30.0 * f * f * (f - 1.0) * (f - 1.0);
    let point = fxrun_InCell(vec3i(floor(p)), f, quintic(f), rate, seed);
    return fxrun_corner(point, vec3i(0, 0, 0)) + fxrun_corner(point, vec3i(1, 0, 0))
        + fxrun_corner(point, vec3i(0, 1, 0)) + fxrun_corner(point, vec3i(1, 1, 0))
        + fxrun_corner(point, vec3i(0, 0, 1)) + fxrun_corner(point, vec3i(1, 0, 1))
        + fxrun_corner(point, vec3i(0, 1, 1)) + fxrun_corner(point, vec3i(1, 1, 1));
}
