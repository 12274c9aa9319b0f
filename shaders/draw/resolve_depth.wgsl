// The distance to what is opaque, at each of a pixel's four samples.

#import draw/depth
#import shared/Resolving

var<uniform> resolving: Resolving;
var depth: texture_depth_multisampled_2d;

fn sample_depth(pixel: vec2f, index: u32) -> f32 {
    return textureLoad(depth, vec2i(pixel), i32(index * resolving.sample_step));
}

fn shade(pixel: vec2f) -> vec4f {
    let first_pair = vec2f(sample_depth(pixel, 0u), sample_depth(pixel, 1u));
    let stored = vec4f(first_pair, sample_depth(pixel, 2u), sample_depth(pixel, 3u));
    let distances = distances_of(stored, resolving.distance_from_depth);
    return select(distances, vec4f(NOTHING_THERE), stored == vec4f());
}
