// Reading a texture from the pool, which may be larger than the `size` that is in use.

var bilinear: sampler;

// Beyond the edge, the edge's colour.
fn clamped_tap(picture: texture_2d<f32>, texel: vec2f, size: vec2f) -> vec4f {
    let inside = clamp(texel, vec2f(0.5), size - 0.5);
    return textureSampleLevel(picture, bilinear, inside / vec2f(textureDimensions(picture)), 0.0);
}

// Beyond the edge, the share `beyond_edge` of the edge's colour.
fn tap(picture: texture_2d<f32>, texel: vec2f, size: vec2f, beyond_edge: f32) -> vec4f {
    let coverage = saturate(min(texel, size - texel) + 0.5);
    return clamped_tap(picture, texel, size) * max(coverage.x * coverage.y, beyond_edge);
}

// The mean of the taps at the corners of a rectangle, which reaches `offset` from its middle.
fn four_taps(
    picture: texture_2d<f32>,
    middle: vec2f,
    offset: vec2f,
    size: vec2f,
    beyond_edge: f32,
) -> vec4f {
    let mirrored = vec2f(offset.x, -offset.y);
    let sum = tap(picture, middle - offset, size, beyond_edge)
        + tap(picture, middle + offset, size, beyond_edge)
        + tap(picture, middle + mirrored, size, beyond_edge)
        + tap(picture, middle - mirrored, size, beyond_edge);
    return 0.25 * sum;
}

// The texel that holds a point, unfiltered; beyond the edge, `outside`.
fn texel_or(picture: texture_2d<f32>, point: vec2f, size: vec2f, outside: vec4f) -> vec4f {
    let far_edge = size - 0.001;
    let inside = clamp(point, vec2f(), far_edge);
    return select(outside, textureLoad(picture, vec2i(inside), 0), all(inside == point));
}
