// Adds a wider blur, which has fewer texels, to a narrower one.

#import post/taps
#import shared/OctaveSum

var<uniform> values: OctaveSum;
var fine: texture_2d<f32>;
var coarse: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    let narrow = textureLoad(fine, vec2i(pixel), 0);
    let wide = clamped_tap(coarse, pixel * values.coarse_scale, values.coarse_size);
    return narrow * values.fine_weight + wide * values.coarse_weight;
}
