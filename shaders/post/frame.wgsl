// Between a pass's pixels and an effect's frame. An effect's point `p` is in logical pixels from
// the frame's middle, y up.

#import pipeline/effects
#import shared/PassFrame

var<uniform> fxrun_frame: PassFrame;

// The point at a pixel of the output.
fn fxrun_point(pixel: vec2f) -> vec2f {
    let pixel_size = fxrun_frame.pixel_size;
    return (pixel - fxrun_frame.output_center) * vec2f(pixel_size, -pixel_size);
}

// The pixel of the input at a point.
fn fxrun_pixel(p: vec2f) -> vec2f {
    let density = fxrun_frame.density;
    return p * vec2f(density, -density) + fxrun_frame.input_center;
}

// Textures come from a pool, so one may be larger than the `size` of the picture in it.
fn fxrun_sample(picture: texture_2d<f32>, texel: vec2f, size: vec2f) -> vec4f {
    let inside = clamp(texel, vec2f(0.5), size - 0.5);
    let uv = inside / vec2f(textureDimensions(picture));
    return textureSampleLevel(picture, fxrun_sampler, uv, 0.0);
}

fn fxrun_blurred(blurred: texture_2d<f32>, shape: vec4f, p: vec2f) -> vec4f {
    let texels_per_pixel = shape.xy;
    let size = shape.zw;
    return fxrun_sample(blurred, fxrun_pixel(p) * texels_per_pixel, size);
}

// Another node's picture lies where the input does.
fn fxrun_node(picture: texture_2d<f32>, p: vec2f) -> vec4f {
    return fxrun_sample(picture, fxrun_pixel(p), fxrun_frame.input_size);
}

fn fxrun_distance(distances: texture_2d<f32>, p: vec2f) -> f32 {
    let pixels = fxrun_sample(distances, fxrun_pixel(p), fxrun_frame.input_size).r;
    return pixels * fxrun_frame.pixel_size;
}
