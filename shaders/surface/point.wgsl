// The contract between geometry and its shading: all that any form says about a pixel.

#import draw/canvas
#import draw/quad
#import draw/texel
#import draw/variation
#import pipeline/shading
#import shared/quad
#import shared/surface

struct SurfacePoint {
    // In the view.
    pixel: vec2f,
    uv: vec2f,
    // How it changes for a pixel to the right, and for one down.
    uv_per_pixel: mat2x2f,
    // The share of the pixel that lies within the geometry's edges.
    cover: f32,
    // The node's or the particle's, with straight alpha.
    color: vec4f,
    position: vec3f,
    // A unit vector, on the side that is seen.
    normal: vec3f,
    velocity: vec3f,
    age: f32,
    life: f32,
    // As a quad's.
    bits: u32,
    // Where its `SurfaceValues` are in the table.
    surface: u32,
    // Its place in its buffer.
    primitive: u32,
    // As `amounts_of` gives them.
    amounts: vec4f,
}

fn random_of(point: SurfacePoint) -> f32 {
    return f32(point.bits >> RANDOM_SHIFT) / f32(1u << (32u - RANDOM_SHIFT));
}

// What `Life` and `Vary` go by.
fn individual_from(bits: u32, life: f32) -> Individual {
    return Individual(bits >> RANDOM_SHIFT, life);
}

fn individual_at(point: SurfacePoint) -> Individual {
    return individual_from(point.bits, point.life);
}

// The warp's amount, and the erosion's amount, softness and edge width. These are what most often
// follows a particle's life, so a form may work them out once for all its pixels.
fn amounts_of(surface: u32, who: Individual) -> vec4f {
    var amounts = vec4_at(surface + AMOUNTS_VEC4);
    if HAS_VARIED_AMOUNTS {
        amounts += variation(read_SurfaceValues(surface).variations, AMOUNTS_VEC4, who);
    }
    return amounts;
}

// Its `amounts` are the plain ones; the point has its own.
fn values_at(point: SurfacePoint) -> SurfaceValues {
    let plain = read_SurfaceValues(point.surface);
    return with_variation_SurfaceValues(plain, plain.variations, individual_at(point));
}

fn per_pixel(value: vec2f) -> mat2x2f {
    return mat2x2f(dpdx(value), dpdy(value));
}

// How much a value changes over a pixel, in the direction where that is most.
fn change_per_pixel(value: f32) -> f32 {
    return max(length(vec2f(dpdxFine(value), dpdyFine(value))), 1e-20);
}

// The middle of the part of a pixel that lies between v = 0 and 1. What is thinner than a pixel is
// thus shaded along its middle, and does not break up into dots.
fn covered_middle(v: f32, v_per_pixel: f32) -> f32 {
    return (saturate(v - v_per_pixel / 2.0) + saturate(v + v_per_pixel / 2.0)) / 2.0;
}

// The node's own texture, stretched once over the geometry. Without one it is white, but a ribbon
// of `Soft` particles is soft across.
fn stretched_texel(point: SurfacePoint) -> vec4f {
    if has_picture(KIND) {
        var whole: Quad;
        whole.a = vec4f(0.0, 0.0, vec2f(textureDimensions(picture_0)));
        let widths = 2.0 * pixel_widths(point.uv_per_pixel);
        return squeezed(picture_0, whole, 2.0 * point.uv - 1.0, widths);
    }
    let inward = saturate(1.0 - abs(2.0 * point.uv.y - 1.0));
    return vec4f(select(1.0, inward * inward, KIND == SOFT));
}
