// Halves a picture with a 1 3 3 1 filter, under which a moving spark's halo glides instead of
// jumping from texel to texel.

#import post/taps
#import shared/Halving

var<uniform> values: Halving;
var input: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    let middle = pixel * (1.0 + values.axes);
    // A bilinear tap this far out weighs its two texels 3 to 1.
    let offset = 0.75 * values.axes;
    return four_taps(input, middle, offset, values.input_size, values.beyond_edge);
}
