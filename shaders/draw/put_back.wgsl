// Replaces a part of a picture.

var<uniform> corner: vec2f;
var part: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    return textureLoad(part, vec2i(pixel - corner), 0);
}
