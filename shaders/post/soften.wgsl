// A blur of under a texel along both axes at once. Each of four bilinear taps mixes a texel with its
// neighbours, whose share is also the variance that this adds.

#import post/taps
#import shared/Softening

var<uniform> values: Softening;
var input: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    return four_taps(input, pixel, values.variance, values.input_size, values.beyond_edge);
}
