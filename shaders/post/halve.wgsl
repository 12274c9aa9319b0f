// Halves a picture with a 1 3 3 1 filter, under which a moving spark's halo glides instead of
// jumping from texel to texel.

#import post/taps
#import shared/Halving

var<uniform> values: Halving;
var input: texture_2d<f32>;

fn read(texel: vec2f) -> vec4f {
    return tap(input, texel, values.input_size, values.beyond_edge);
}

fn shade(pixel: vec2f) -> vec4f {
    let middle = pixel * (1.0 + values.axes);
    // A bilinear tap this far out weighs its two texels 3 to 1.
    let offset = 0.75 * values.axes;
    let mirrored = vec2f(offset.x, -offset.y);
    let sum = read(middle - offset) + read(middle + offset)
        + read(middle + mirrored) + read(middle - mirrored);
    return 0.25 * sum;
}
