// Four of each pixel's samples in a host's multisampled depth buffer.

var input: texture_depth_multisampled_2d;

fn depth_at(pixel: vec2f, quarter: u32) -> f32 {
    return textureLoad(input, vec2i(pixel), i32(quarter * textureNumSamples(input) / 4u));
}

fn shade(pixel: vec2f) -> vec4f {
    let first_pair = vec2f(depth_at(pixel, 0u), depth_at(pixel, 1u));
    return vec4f(first_pair, depth_at(pixel, 2u), depth_at(pixel, 3u));
}
