// A whole small picture's mean luminance. It is stored in stops, so that a half float holds any.

#import lib/color
#import shared/Metering

var<uniform> values: Metering;
var input: texture_2d<f32>;

// Stands in for black, which has no logarithm.
const DARKEST = 1e-9;

fn shade(pixel: vec2f) -> vec4f {
    let size = values.input_size;
    var sum = 0.0;
    for (var y = 0.0; y < size.y; y += 1.0) {
        for (var x = 0.0; x < size.x; x += 1.0) {
            sum += luminance(textureLoad(input, vec2i(vec2f(x, y)), 0).rgb);
        }
    }
    let mean = sum / (size.x * size.y);
    return vec4f(log2(max(mean, DARKEST)));
}
