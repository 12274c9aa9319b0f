// Between a pass's pixels and an effect's frame. An effect's point `p` is in logical pixels from
// the frame's middle, y up.
//
// The generated module declares `fxrun_frame`, and `fxrun_input_corner`: where the input's picture begins
// in its texture.

#import pipeline/effects
#import shared/PassFrame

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

// The share of a pixel at `p` that lies within the input.
fn fxrun_inside(p: vec2f) -> f32 {
    let texel = fxrun_pixel(p);
    let inside = saturate(min(texel, fxrun_frame.input_size - texel) + 0.5);
    return inside.x * inside.y;
}

// The same for a shader with `extends_edge`.
fn fxrun_inside_extended(p: vec2f) -> f32 {
    return max(fxrun_inside(p), fxrun_frame.is_cropped);
}

// Textures come from a pool or hold many pictures, so one may be larger than the `size` of the
// picture that begins at its `corner`.
fn fxrun_sample_at(picture: texture_2d<f32>, texel: vec2f, corner: vec2f, size: vec2f) -> vec4f {
    let inside = clamp(texel, vec2f(0.5), size - 0.5);
    let uv = (corner + inside) / vec2f(textureDimensions(picture));
    return textureSampleLevel(picture, fxrun_sampler, uv, 0.0);
}

// For a picture that lies as the input does.
fn fxrun_sample(picture: texture_2d<f32>, p: vec2f) -> vec4f {
    return fxrun_sample_at(picture, fxrun_pixel(p), fxrun_input_corner, fxrun_frame.input_size);
}

fn fxrun_blurred(blurred: texture_2d<f32>, shape: vec4f, p: vec2f) -> vec4f {
    let texels_per_pixel = shape.xy;
    let size = shape.zw;
    let corner = fxrun_input_corner * texels_per_pixel;
    return fxrun_sample_at(blurred, fxrun_pixel(p) * texels_per_pixel, corner, size);
}

// A stage's outermost texels lie on the input's outermost pixels.
fn fxrun_staged(stage: texture_2d<f32>, shape: vec4f, p: vec2f) -> vec4f {
    let texel = (fxrun_pixel(p) - 0.5) * shape.xy + 0.5;
    return fxrun_sample_at(stage, texel, fxrun_input_corner, shape.zw);
}

// The point at a texel of a stage.
fn fxrun_staged_point(texel: vec2f, shape: vec4f) -> vec2f {
    let pixel = (texel - 0.5) / shape.xy + 0.5;
    let pixel_size = fxrun_frame.pixel_size;
    return (pixel - fxrun_frame.input_center) * vec2f(pixel_size, -pixel_size);
}

fn fxrun_distance(distances: texture_2d<f32>, p: vec2f) -> f32 {
    let pixels = fxrun_sample(distances, p).r;
    return pixels * fxrun_frame.pixel_size;
}
