// How much of a pixel a quad covers. `uv` is the pixel in the quad's own square, from −1 to 1.

#import draw/kind
#import draw/quad
#import lib/geometry
#import pipeline/shading
#import shared/quad

// The share of a pixel that lies within an edge which it is `gap` pixels beyond.
fn within_edge(gap: f32) -> f32 {
    return select(saturate(0.5 - gap), f32(gap < 0.0), IS_PIXEL_ART);
}

// The share of a pixel that lies within `half` of a line which is `gap` pixels away.
fn band(gap: f32, half: f32) -> f32 {
    // Pixel art cannot dim a thin line, so that is a whole pixel wide until it is nearly gone.
    let drawn = select(half, max(half, 0.5 * step(0.125, half)), IS_PIXEL_ART);
    return within_edge(gap - drawn) - within_edge(gap + drawn);
}

fn square_cover(uv: vec2f, widths: vec2f) -> f32 {
    return band(uv.x / widths.x, 1.0 / widths.x) * band(uv.y / widths.y, 1.0 / widths.y);
}

// Whether the pixel touches the square at all.
fn touches_square(uv: vec2f, widths: vec2f) -> bool {
    return all(abs(uv) < 1.0 + 0.5 * widths);
}

// A box or an ellipse, filled or stroked.
fn outline_cover(quad: Quad, to_square: mat2x2f, uv: vec2f) -> f32 {
    let half_size = quad.a.xy;
    let corner_radius = quad.a.z;
    let half_stroke = quad.a.w;
    let outer = half_size + half_stroke;
    let p = uv * outer;
    let is_box = kind_of(quad) == BOX;

    // The edge's normal says how many of the shape's units a pixel spans across it.
    let beyond = abs(p) - half_size + corner_radius;
    let box_normal = sign(p) * select(step(beyond.yx, beyond), beyond, all(beyond > vec2f()));
    let ellipse_normal = p / max(half_size * half_size, vec2f(1e-12));
    let normal = normalize(select(ellipse_normal, box_normal, is_box) + 1e-12);
    let per_pixel = length((normal * outer) * to_square);

    let to_rounded_box = box_distance(p, half_size, corner_radius);
    let to_box = select(to_rounded_box, max(beyond.x, beyond.y), corner_radius == 0.0);
    let gap = select(ellipse_distance(p, half_size), to_box, is_box) / per_pixel;
    let thickness = min(1.0, 2.0 * min(outer.x, outer.y) / per_pixel);
    let filled = within_edge(gap) * select(thickness, 1.0, IS_PIXEL_ART);
    let stroked = band(gap, half_stroke / per_pixel);
    return select(filled, stroked, half_stroke > 0.0);
}

// Keeps a join off the pixels' centres, where rounding could give a pixel to both pieces.
const JOIN_OFFSET = 0.0137;

// A point beside a `RIBBON`.
struct OnRibbon {
    along: vec2f,
    half_length: f32,
    // The nearest point of its axis, from 0 at its start to 1 at its end, and the way from there.
    share: f32,
    away: vec2f,
    half_width: f32,
    // Whether it lies between the two mitres.
    is_own: bool,
}

// `offset` is from the piece's middle.
fn on_ribbon(quad: Quad, offset: vec2f) -> OnRibbon {
    let along = normalize(quad.axes.xy);
    let half_length = length(quad.axes.xy) - length(quad.axes.zw);
    let nearest = clamp(dot(offset, along), -half_length, half_length);
    let share = saturate(0.5 + 0.5 * nearest / max(half_length, 1e-9));
    let half_width = mix(quad.b.x, quad.b.y, share);

    let start_mitre = quad.a.xy;
    let end_mitre = quad.a.zw;
    let is_first = all(start_mitre == vec2f());
    let is_after_start = dot(offset + along * half_length, start_mitre) >= JOIN_OFFSET;
    let is_before_end = dot(offset - along * half_length, end_mitre) < JOIN_OFFSET;
    let is_own = (is_after_start || is_first) && is_before_end;
    return OnRibbon(along, half_length, share, offset - along * nearest, half_width, is_own);
}

fn ribbon_cover(quad: Quad, offset: vec2f) -> f32 {
    let point = on_ribbon(quad, offset);
    let alpha = mix(quad.b.z, quad.b.w, point.share);
    return select(0.0, alpha * band(length(point.away), point.half_width), point.is_own);
}

fn star(uv: vec2f) -> f32 {
    let left = saturate(1.0 - abs(uv));
    let rays = left * left * left * exp(-22.0 * abs(uv.yx) / (left + 0.05));
    let core = saturate(1.0 - 2.0 * length(uv));
    return saturate(rays.x + rays.y + core * core * core);
}

// Spreads a point over the four nearest pixels, whose shares always add up to 1.
fn tent(offset: vec2f) -> f32 {
    let shares = saturate(1.0 - abs(offset));
    return shares.x * shares.y;
}

// Gives a pixel whose centre is on a hard edge to just one of the quads that meet there.
const EDGE_OFFSET = 1.0 / 256.0;

fn cover_of(quad: Quad, pixel: vec2f) -> f32 {
    let offset = pixel - quad.center + select(0.0, EDGE_OFFSET, IS_PIXEL_ART);
    let to_square = square_from_pixel(quad);
    let uv = to_square * offset;
    let widths = pixel_widths(to_square);
    let radius = length(uv);
    let radius_per_pixel = length((uv + 1e-9) * to_square) / length(uv + 1e-9);
    // Far beyond the tips of a thin ellipse, that rate would put its edge within a pixel.
    let is_near = f32(touches_square(uv, widths));
    let disc = within_edge((radius - 1.0) / radius_per_pixel) * is_near;
    let tent_weight = quad.b.z;
    let shape_weight = quad.b.w;
    var shape = 0.0;
    switch kind_of(quad) {
        case COPY, MASK: { return f32(all(abs(offset) < abs(quad.axes.xw))); }
        case PICTURE, MIPPED, SQUEEZED: {
            let is_inside = all(abs(to_square * (offset + EDGE_OFFSET)) < vec2f(1.0));
            let is_hard = (quad.bits & HARD_EDGES) != 0u;
            return select(square_cover(uv, widths), f32(is_inside), is_hard) * shape_weight;
        }
        case BLOB: { return disc; }
        case BOX, ELLIPSE: {
            return outline_cover(quad, to_square, uv) * f32(touches_square(uv, widths));
        }
        case RIBBON: { return ribbon_cover(quad, offset); }
        case SQUARE: { shape = square_cover(uv, widths); }
        case SOFT: { shape = saturate(1.0 - radius) * saturate(1.0 - radius); }
        case DISC: { shape = disc; }
        case RING: {
            shape = band((radius - 0.9) / radius_per_pixel, 0.1 / radius_per_pixel) * is_near;
        }
        case STAR: { shape = star(uv); }
        default: {}
    }
    return shape * shape_weight + tent(offset) * tent_weight;
}
