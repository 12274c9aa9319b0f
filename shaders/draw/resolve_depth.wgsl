// The distance to what is opaque, at each of a pixel's four samples.

#import draw/depth
#import shared/Resolving

var<uniform> resolving: Resolving;
var depth: texture_depth_multisampled_2d;

fn sample_distance(pixel: vec2f, index: u32) -> f32 {
    let stored = textureLoad(depth, vec2i(pixel), i32(index * resolving.sample_step));
    return select(distance_of(stored, resolving.distance_from_depth), NOTHING_THERE, stored == 0.0);
}

fn shade(pixel: vec2f) -> vec4f {
    return vec4f(
        sample_distance(pixel, 0u),
        sample_distance(pixel, 1u),
        sample_distance(pixel, 2u),
        sample_distance(pixel, 3u),
    );
}
