// A quad's colour at a pixel, for every executor.

#import draw/cover
#import draw/kind
#import draw/occlusion
#import draw/quad
#import lib/color
#import shared/quad

// A blob's hue turns across it.
fn with_blob_hue(color: vec4f, quad: Quad, pixel: vec2f) -> vec4f {
    if kind_of(quad) == BLOB && any(quad.a.xyz != vec3f()) {
        let uv = square_from_pixel(quad) * (pixel - quad.center);
        return vec4f(turn_hue(color.rgb, dot(quad.a.xyz, vec3f(uv, 1.0))), color.a);
    }
    return color;
}

// A premultiplied colour as the blend in `bits` takes it. Added light has no alpha.
fn for_blending(color: vec4f, bits: u32) -> vec4f {
    let ceiling = select(FXRUN_LARGEST_HALF, 1.0, (bits & SCREEN) != 0u);
    let alpha = select(color.a, 0.0, (bits & ADDITIVE) != 0u);
    return vec4f(min(color.rgb, vec3f(ceiling)), alpha);
}

// `covered` is its texel times the share of the pixel that it covers.
fn shade_covered(quad: Quad, pixel: vec2f, covered: vec4f) -> vec4f {
    let color = covered * premultiply(quad.color);
    let visible = mean(visibility(pixel, quad.depth, 0.0, 0.0));
    return for_blending(with_blob_hue(color, quad, pixel) * visible, quad.bits);
}

fn shade_quad(quad: Quad, pixel: vec2f, texel: vec4f) -> vec4f {
    return shade_covered(quad, pixel, texel * cover_of(quad, pixel));
}
