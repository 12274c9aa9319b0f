// Copies texels as they are, to another place.

// In xy: from a pixel to its texel.
var<uniform> shift: vec4f;
var input: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    return textureLoad(input, vec2i(pixel + shift.xy), 0);
}
