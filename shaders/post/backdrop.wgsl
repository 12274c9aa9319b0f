// Places a host's picture or a file in the view.

#import post/import
#import post/taps
#import shared/BackdropValues

var<uniform> values: BackdropValues;
var input: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    let point = (pixel - values.corner) * values.texels_per_pixel;
    let texel = texel_or(input, point, values.input_size, vec4f());
    let is_straight = values.is_straight > 0.0;
    let encoding = fxrun_Encoding(values.decodes > 0.0, values.encodes > 0.0, is_straight);
    return fxrun_import(texel, encoding, values.least_alpha);
}
