//! doc = "Shafts of light that slant down from the top."
//! fades_itself = true
//! [params]
//! angle = { default = -30, unit = "degrees", doc = "Their slant from the vertical." }
//! gain = { default = 0.5, min = 0, max = 1, doc = "How much each finer layer of shafts adds." }
//! lacunarity = { default = 2.5, above = 0, doc = "How much finer each layer is." }
//! alpha = { default = 1, min = 0, max = 1, doc = "Their strength. Clear parts of the picture gain this much alpha." }
//! [stages.shafts]
//! of = "noise_across"
//! # Five texels to a cell of the finest layer.
//! spacing = "frame_x / (5 * max(lacunarity, 2) ^ 5)"

fn wrap(v: vec4f, period: f32) -> vec4f {
    return v - period * floor((v + 0.5) / period);
}

fn shuffle(v: vec4f) -> vec4f {
    return wrap((34.0 * v + 1.0) * v, 289.0);
}

// The slopes of the four lattice points of one z, each at its offset from the point.
fn slopes(h: vec4f, x: vec4f, y: vec4f, z: f32) -> vec4f {
    let a = wrap(h, 7.0);
    let b = wrap(floor((h + 0.5) / 7.0), 7.0);
    let gz = 0.5 - a / 7.0 - abs(b / 7.0 - 0.5);
    let folded = select(vec4f(), vec4f(0.5), (a >= min(b, 7.0 - b)) & (h != vec4f(147.0)));
    let gx = a / 7.0 - folded;
    let gy = b / 7.0 - 0.5 - folded * sign(b - 3.5);
    return (gx * x + gy * y + gz * z) * (1.79284291 - 0.85373472 * (gx * gx + gy * gy + gz * gz));
}

// Classic Perlin noise with a permutation polynomial, which repeats every (480, 320, 480).
fn perlin(point: vec3f) -> f32 {
    let cell = floor(point);
    let f = point - cell;
    let right = vec4f(0.0, 1.0, 0.0, 1.0);
    let up = vec4f(0.0, 0.0, 1.0, 1.0);
    let by_column = shuffle(wrap(wrap(cell.x + right, 480.0), 289.0));
    let across = shuffle(by_column + wrap(wrap(cell.y + up, 320.0), 289.0));
    let z = wrap(wrap(cell.z + right, 480.0), 289.0);
    let k = quintic(f);
    let near = slopes(shuffle(across + z.x), f.x - right, f.y - up, f.z);
    let face = mix(near, slopes(shuffle(across + z.y), f.x - right, f.y - up, f.z - 1.0), k.z);
    let edge = mix(face.xy, face.zw, k.y);
    return 2.2 * mix(edge.x, edge.y, k.x);
}

// A seamless scene cross-fades two moments, which are in x and y.
fn noise_across(p: vec2f) -> vec4f {
    let q = from_top_left(p);
    let across = dot(vec2f(q.x, -q.y), heading(params.angle)) / fx.size.x;
    var moments = vec2f();
    for (var moment = 0; moment < 1 + i32(fx.loop_length > 0.0); moment++) {
        var sum = 0.0;
        var scale = 1.0;
        var weight = 1.0;
        for (var layer = 0; layer < 6; layer++) {
            let moved = drift(0.05 * scale, 480.0);
            let along = select(moved.a, moved.b, moment == 1);
            let share = select(1.0 - moved.weight, moved.weight, moment == 1);
            let place = vec3f(across, across, 0.05 * 62.1) * scale + vec3f(along, 0.0, along);
            sum += share * weight * perlin(place);
            scale *= params.lacunarity;
            weight *= params.gain;
        }
        moments += select(vec2f(sum, 0.0), vec2f(0.0, sum), moment == 1);
    }
    return vec4f(moments, 0.0, 0.0);
}

fn effect(p: vec2f) -> vec4f {
    let moments = abs(shafts_clamped(p).xy);
    let brightness = 0.7 * (moments.x + moments.y) * (1.0 - from_top_left(p).y / fx.size.y);
    return source(p) + fx.intensity * params.alpha * vec4f(vec3f(brightness), 1.0);
}
