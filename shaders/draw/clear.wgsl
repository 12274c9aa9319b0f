// Fills a picture with one colour, for the compute executor.

var<uniform> color: vec4f;

fn shade(pixel: vec2f) -> vec4f {
    return color;
}
