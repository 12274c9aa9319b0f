//! doc = "Leaves only some colours, and an alpha of 0 or 1."
//! example = 'Palette(colors: ["#1a1c2c", "#5d275d", "#b13e53", "#ef7d57", "#ffcd75", "#38b764", "#3b5dc9", "#f4f4f4"], dither: 0.6)'
//! space = "display"
//! local = true
//! [params]
//! colors = { type = "colors", doc = "Up to 256 colours. With none here or in `file`, only alpha is cut." }
//! file = { type = "palette", doc = "A `.gpl` or `.hex` file, or a picture, whose colours join them." }
//! dither = { default = 0, min = 0, max = 1, doc = "How much of the way between two colours is an ordered pattern of both." }
//! alpha_cut = { default = 0.5, min = 0, max = 1, doc = "Less alpha than this becomes 0, and the rest 1." }

// The eye tells greens apart best, and blues worst.
fn difference(a: vec3f, b: vec3f) -> f32 {
    return dot((a - b) * (a - b), vec3f(0.3, 0.5, 0.2));
}

// The nearer to `rgb` of `color` and the best so far. That has its difference in `w`.
fn nearer(best: vec4f, color: vec3f, rgb: vec3f) -> vec4f {
    let gap = difference(color, rgb);
    return select(best, vec4f(color, gap), gap < best.w);
}

fn nearest(rgb: vec3f) -> vec3f {
    var best = vec4f(rgb, 1e30);
    for (var index = 0; index < params.colors_count; index++) {
        best = nearer(best, colors_entry(index).rgb, rgb);
    }
    for (var index = 0; index < params.file_count; index++) {
        best = nearer(best, file_entry(index).rgb, rgb);
    }
    return best.rgb;
}

// Bayer's pattern of 4×4 logical pixels, from 0 to 1.
fn threshold(p: vec2f) -> f32 {
    let cell = bitcast<vec2u>(vec2i(floor(from_top_left(p))));
    let pairs = vec2u(cell.x ^ cell.y, cell.y);
    let fine = dot(pairs & vec2u(1u), vec2u(8u, 4u));
    let rank = fine + dot((pairs >> vec2u(1u)) & vec2u(1u), vec2u(2u, 1u));
    return (f32(rank) + 0.5) / 16.0;
}

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let wanted = saturate(straight(c));
    var color = nearest(wanted);
    if params.dither > 0.0 {
        // The colour on the other side of the wanted one, and how far that is on the way to it.
        let other = nearest(wanted + 3.0 * (wanted - color));
        let way = other - color;
        let share = dot(wanted - color, way) / max(dot(way, way), 1e-9);
        let patterned = 0.5 + (share - 0.5) / params.dither;
        color = select(color, other, patterned > threshold(p));
    }
    let alpha = presence(c);
    return select(vec4f(), vec4f(color, 1.0), alpha >= params.alpha_cut && alpha > 0.0);
}
