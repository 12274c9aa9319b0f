//! doc = "Tears the picture into shifted bands, and splits its colours."
//! space = "display"
//! fades_itself = true
//! [params]
//! slices = { type = "int", default = 8, min = 1, max = 4096, doc = "The number of bands." }
//! offset = { default = 24, unit = "lp", doc = "The furthest that a band moves." }
//! direction = { default = 0, unit = "degrees", doc = "The line along which bands move." }
//! fill_mode = { type = "keyword", default = "Original", values = ["Transparent", "Original", "Loop", "Clamp", "Mirror"], doc = "What shows where a band has moved off the frame." }
//! average = { type = "bool", doc = "Makes all bands equally tall." }
//! min_size = { default = 8, min = 0, doc = "The least height of a band, in rows of `sample_size`." }
//! sample_size = { type = "int", default = 512, min = 1, doc = "The rows that the bands' edges snap to." }
//! red = { type = "vec2", default = [4, 0], unit = "lp", doc = "Where red is read from." }
//! green = { type = "vec2", default = [0, 0], unit = "lp", doc = "Where green is read from." }
//! blue = { type = "vec2", default = [-4, 0], unit = "lp", doc = "Where blue is read from." }
//! seed = { type = "int", default = 0, out_of_range = "correct", doc = "Picks the pattern. Animate it to make the glitch flicker." }

// Draw number `index` of Mulberry32, whose state only ever gains a constant.
fn draw(index: i32) -> f32 {
    let s = bitcast<u32>(params.seed) + u32(index + 1) * 0x6d2b79f5u;
    let a = (s ^ (s >> 15u)) * (s | 1u);
    let b = a ^ (a + (a ^ (a >> 7u)) * (a | 61u));
    return to_unit(b ^ (b >> 14u));
}

fn weight(band: i32) -> f32 {
    return select(0.2 + draw(band), 1.0, params.average);
}

fn band_at(place: f32) -> i32 {
    var total = 0.0;
    for (var band = 0; band < params.slices; band++) {
        total += weight(band);
    }
    let rows = f32(params.sample_size);
    let least = min(params.min_size / rows, 0.9 / f32(params.slices));
    let spare = (1.0 - f32(params.slices) * least) / total;
    var edge = 0.0;
    var band = 0;
    for (; band < params.slices - 1; band++) {
        edge += least + spare * weight(band);
        if place < floor(edge * rows) / rows {
            break;
        }
    }
    return band;
}

fn reflected(share: vec2f) -> vec2f {
    return 1.0 - abs(1.0 - 2.0 * fract(share / 2.0));
}

fn effect(p: vec2f) -> vec4f {
    let along = heading(params.direction);
    let band = band_at(reflected(vec2f(0.5 + (p.x * along.y - p.y * along.x) / fx.size.y)).x);
    let slip = fx.intensity * params.offset * (2.0 * draw(params.slices + band) - 1.0);
    var moved = p + along * slip;
    let share = moved / fx.size + 0.5;
    let outside = any(share != saturate(share));
    switch params.fill_mode {
        case FILL_MODE_LOOP: { moved = (fract(share) - 0.5) * fx.size; }
        case FILL_MODE_CLAMP: { moved = (saturate(share) - 0.5) * fx.size; }
        case FILL_MODE_MIRROR: { moved = (reflected(share) - 0.5) * fx.size; }
        default: {}
    }
    let split = fx.intensity * (1.0 - vec3f(0.4, 0.3, 0.2) * draw(2 * params.slices));
    let c = vec4f(
        source_clamped(moved + params.red * split.r).r,
        source_clamped(moved + params.green * split.g).g,
        source_clamped(moved + params.blue * split.b).b,
        source_clamped(moved).a,
    );
    return select(c, vec4f(), outside && params.fill_mode == FILL_MODE_TRANSPARENT);
}
