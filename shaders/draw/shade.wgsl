// A quad's colour at a pixel, for every executor. The pipeline says whether it has a `MATERIAL` and
// whether it `IS_OCCLUDED` by a host's depth.

#import draw/canvas
#import draw/cover
#import draw/kind
#import draw/particle
#import draw/quad
#import lib/color
#import pipeline/material
#import pipeline/shading
#import shared/quad

var host_depth: texture_2d<f32>;

// `covered` is the premultiplied texel times the quad's cover.
fn material_color(quad: Quad, pixel: vec2f, covered: vec4f) -> vec4f {
    let to_square = square_from_pixel(quad);
    let uv = to_square * (pixel - quad.center);
    var particle: Particle;
    particle.uv = uv * 0.5 + 0.5;
    particle.color = quad.color;
    particle.texture = vec4f(covered.rgb / max(covered.a, 1e-9), covered.a);
    particle.age = quad.b.x;
    particle.life = quad.b.y;
    particle.random = f32(quad.bits >> RANDOM_SHIFT) / f32(1u << (32u - RANDOM_SHIFT));

    let made = shade_material(particle);
    let in_range = clamp(made, vec4f(), vec4f(vec3f(FXRUN_LARGEST_HALF), 1.0));
    let shows = fxrun_is_finite(made) && touches_square(uv, pixel_widths(to_square));
    return select(vec4f(), premultiply(in_range), shows);
}

// From 1 in front of the host's own scene to 0 behind it.
fn visibility(quad: Quad, pixel: vec2f) -> f32 {
    let last_texel = vec2i(textureDimensions(host_depth)) - 1;
    let texel = clamp(vec2i(pixel * canvas.depth_texels_per_pixel), vec2i(), last_texel);
    let depth = textureLoad(host_depth, texel, 0).r;
    let ratio = canvas.distance_from_depth.xz * depth + canvas.distance_from_depth.yw;
    let is_at_infinity = abs(ratio.y) < 1e-20;
    let host_distance = select(ratio.x / ratio.y, 1e20, is_at_infinity);
    return saturate((host_distance - quad.depth) * canvas.depth_sharpness);
}

// The premultiplied colour to blend. Added light has no alpha.
fn shade_quad(quad: Quad, pixel: vec2f, texel: vec4f) -> vec4f {
    var color = texel * cover_of(quad, pixel);
    if MATERIAL && kind_of(quad) != RIBBON {
        color = material_color(quad, pixel, color);
    } else {
        color *= premultiply(quad.color);
    }
    if kind_of(quad) == BLOB && any(quad.a.xyz != vec3f()) {
        let uv = square_from_pixel(quad) * (pixel - quad.center);
        color = vec4f(turn_hue(color.rgb, dot(quad.a.xyz, vec3f(uv, 1.0))), color.a);
    }
    if IS_OCCLUDED {
        color *= visibility(quad, pixel);
    }
    let ceiling = select(FXRUN_LARGEST_HALF, 1.0, (quad.bits & SCREEN) != 0u);
    let alpha = select(color.a, 0.0, (quad.bits & ADDITIVE) != 0u);
    return vec4f(min(color.rgb, vec3f(ceiling)), alpha);
}
