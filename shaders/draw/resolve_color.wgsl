// The mean of each pixel's four samples.

#import shared/Resolving

var<uniform> resolving: Resolving;
var samples: texture_multisampled_2d<f32>;

fn sample_color(pixel: vec2f, index: u32) -> vec4f {
    return textureLoad(samples, vec2i(pixel), i32(index * resolving.sample_step));
}

fn shade(pixel: vec2f) -> vec4f {
    let first_pair = sample_color(pixel, 0u) + sample_color(pixel, 1u);
    let second_pair = sample_color(pixel, 2u) + sample_color(pixel, 3u);
    return (first_pair + second_pair) / 4.0;
}
