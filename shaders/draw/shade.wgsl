// A quad's colour at a pixel, for every executor. The pipeline sets `KIND` (`EMPTY` to read it
// from each quad), `HAS_TRAILS` (ribbons come between), `MATERIAL` and `IS_OCCLUDED`.

#import draw/canvas
#import draw/particle
#import draw/quad
#import lib/color
#import lib/geometry
#import pipeline/material
#import pipeline/shading
#import shared/quad

var host_depth: texture_2d<f32>;

fn kind_of(quad: Quad) -> u32 {
    let own = own_kind(quad);
    return select(select(KIND, RIBBON, HAS_TRAILS && own == RIBBON), own, KIND == EMPTY);
}

// The share of a pixel that lies within `half` of a line which is `gap` pixels away.
fn band(gap: f32, half: f32) -> f32 {
    return saturate(gap + half + 0.5) - saturate(gap - half + 0.5);
}

fn square_cover(uv: vec2f, widths: vec2f) -> f32 {
    return band(uv.x / widths.x, 1.0 / widths.x) * band(uv.y / widths.y, 1.0 / widths.y);
}

// `a` holds the cell's column and row, and its size at full resolution.
fn cell_at(picture: texture_2d<f32>, quad: Quad, uv: vec2f, level: f32) -> vec4f {
    let shrink = exp2(-level);
    let cell = max(floor(quad.a.zw * shrink + 1e-3), vec2f(1.0));
    let place = (vec2f(uv.x, -uv.y) * 0.5 + 0.5) * cell;
    let texel = clamp(select(place, floor(place) + 0.5, (quad.bits & NEAREST) != 0u), vec2f(0.5), cell - 0.5);
    let size = max(floor(vec2f(textureDimensions(picture)) * shrink + 1e-3), vec2f(1.0));
    return textureSampleLevel(picture, picture_sampler, (quad.a.xy * cell + texel) / size, level);
}

// The premultiplied texel, for the kinds that have a picture.
fn texel_of(picture: texture_2d<f32>, quad: Quad, pixel: vec2f) -> vec4f {
    let to_square = square_from_pixel(quad);
    let uv = to_square * (pixel - quad.center);
    let corner = quad.center - abs(quad.axes.xw);
    switch kind_of(quad) {
        case COPY: { return textureLoad(picture, vec2i(pixel - corner), 0); }
        case MASK: { return textureLoad(picture, vec2i(pixel - corner), 0).rrrr; }
        case PICTURE: { return cell_at(picture, quad, uv, 0.0); }
        case MIPPED: {
            let texels = pixel_widths(to_square) * quad.a.zw / 2.0;
            let level = clamp(log2(max(texels.x, texels.y)), 0.0, f32(textureNumLevels(picture) - 1u));
            return mix(cell_at(picture, quad, uv, floor(level)), cell_at(picture, quad, uv, ceil(level)), fract(level));
        }
        case BLOB: {
            let width = f32(textureDimensions(picture).x);
            return textureSampleLevel(picture, picture_sampler, vec2f((length(uv) * (width - 1.0) + 0.5) / width, 0.5), 0.0);
        }
        default: { return vec4f(1.0); }
    }
}

// A shape's edge or stroke. `a` holds the half size, the corner's radius and half the stroke, in
// its own units.
fn outline_cover(quad: Quad, to_square: mat2x2f, uv: vec2f) -> f32 {
    let outer = quad.a.xy + quad.a.w;
    let p = uv * outer;
    let beyond = abs(p) - quad.a.xy + quad.a.z;
    let box_normal = sign(p) * select(step(beyond.yx, beyond), beyond, all(beyond > vec2f()));
    let is_box = kind_of(quad) == BOX;
    let normal = normalize(select(p / max(quad.a.xy * quad.a.xy, vec2f(1e-12)), box_normal, is_box) + 1e-12);
    let per_pixel = length((normal * outer) * to_square);
    let sharp = quad.a.z == 0.0;
    let to_box = select(box_distance(p, quad.a.xy, quad.a.z), max(beyond.x, beyond.y), sharp);
    let gap = select(ellipse_distance(p, quad.a.xy), to_box, is_box) / per_pixel;
    let thinnest = min(1.0, 2.0 * min(outer.x, outer.y) / per_pixel);
    return select(saturate(0.5 - gap) * thinnest, band(gap, quad.a.w / per_pixel), quad.a.w > 0.0);
}

fn ribbon_cover(quad: Quad, offset: vec2f) -> f32 {
    let along = normalize(quad.axes.xy);
    let half = length(quad.axes.xy) - length(quad.axes.zw);
    let place = clamp(dot(offset, along), -half, half);
    let here = mix(quad.b.xz, quad.b.yw, saturate(0.5 + 0.5 * place / max(half, 1e-9)));
    // The odd constant keeps a join off the pixels' centres, where rounding could give a pixel to
    // both pieces.
    let after_start = dot(offset + along * half, quad.a.xy) >= 0.0137 || all(quad.a.xy == vec2f());
    let before_end = dot(offset - along * half, quad.a.zw) < 0.0137;
    return select(0.0, here.y * band(length(offset - along * place), here.x), after_start && before_end);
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

// How much of the pixel the quad covers. For a particle, `b.zw` weigh a tent against its shape.
fn cover_of(quad: Quad, pixel: vec2f) -> f32 {
    let offset = pixel - quad.center;
    let to_square = square_from_pixel(quad);
    let uv = to_square * offset;
    let widths = pixel_widths(to_square);
    let r = length(uv);
    let per_pixel = length((uv + 1e-9) * to_square) / length(uv + 1e-9);
    var shape = 0.0;
    switch kind_of(quad) {
        case COPY, MASK: { return f32(all(abs(offset) < abs(quad.axes.xw))); }
        case PICTURE, MIPPED: { return square_cover(uv, widths) * quad.b.w; }
        case BLOB: { return saturate((1.0 - r) / per_pixel + 0.5); }
        case BOX, ELLIPSE: { return outline_cover(quad, to_square, uv) * f32(all(abs(uv) < 1.0 + 0.5 * widths)); }
        case RIBBON: { return ribbon_cover(quad, offset); }
        case SQUARE: { shape = square_cover(uv, widths); }
        case SOFT: { shape = saturate(1.0 - r) * saturate(1.0 - r); }
        case DISC: { shape = saturate((1.0 - r) / per_pixel + 0.5); }
        case RING: { shape = band((r - 0.9) / per_pixel, 0.1 / per_pixel); }
        case STAR: { shape = star(uv); }
        default: {}
    }
    return shape * quad.b.w + tent(offset) * quad.b.z;
}

// The premultiplied colour to blend. Added light has no alpha.
fn shade_quad(quad: Quad, pixel: vec2f, texel: vec4f) -> vec4f {
    var c = texel * cover_of(quad, pixel);
    if MATERIAL && kind_of(quad) != RIBBON {
        let to_square = square_from_pixel(quad);
        let uv = to_square * (pixel - quad.center);
        let random = f32(quad.bits >> RANDOM_SHIFT) / f32(1u << (32u - RANDOM_SHIFT));
        let made = shade_material(Particle(uv * 0.5 + 0.5, quad.color, vec4f(c.rgb / max(c.a, 1e-9), c.a), quad.b.x, quad.b.y, random));
        let finite = all((bitcast<vec4u>(made) & vec4u(0x7f800000u)) != vec4u(0x7f800000u));
        let inside = all(abs(uv) < 1.0 + 0.5 * pixel_widths(to_square));
        c = select(vec4f(), premultiply(clamp(made, vec4f(), vec4f(vec3f(FXRUN_LARGEST_HALF), 1.0))), finite && inside);
    } else {
        c *= premultiply(quad.color);
    }
    if kind_of(quad) == BLOB && any(quad.a.xyz != vec3f()) {
        c = vec4f(turn_hue(c.rgb, dot(quad.a.xyz, vec3f(square_from_pixel(quad) * (pixel - quad.center), 1.0))), c.a);
    }
    if IS_OCCLUDED {
        let texel = clamp(vec2i(pixel * canvas.depth_texels_per_pixel), vec2i(), vec2i(textureDimensions(host_depth)) - 1);
        let ratio = canvas.distance_from_depth.xz * textureLoad(host_depth, texel, 0).r + canvas.distance_from_depth.yw;
        c *= saturate((select(ratio.x / ratio.y, 1e20, abs(ratio.y) < 1e-20) - quad.depth) * canvas.depth_sharpness);
    }
    let ceiling = select(FXRUN_LARGEST_HALF, 1.0, (quad.bits & SCREEN) != 0u);
    return vec4f(min(c.rgb, vec3f(ceiling)), select(c.a, 0.0, (quad.bits & ADDITIVE) != 0u));
}
