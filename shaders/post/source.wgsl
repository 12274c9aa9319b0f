// Reading a pass's input, and what happens between one effect and the next.

#import lib/color
#import pipeline/effects
#import post/frame

// The colour so far, for effects that read only their own pixel.
var<private> fxrun_carried: vec4f;

fn fxrun_load(texel: vec2i) -> vec4f {
    return textureLoad(fxrun_texture_0, vec2i(fxrun_input_corner) + texel, 0);
}

fn fxrun_load_resized(pixel: vec2f) -> vec4f {
    return fxrun_load(vec2i(pixel * fxrun_frame.input_size / fxrun_frame.output_size));
}

// One of the texels that a blur averages, taken through the steps.
fn fxrun_tap(texel: vec2i) -> vec4f {
    let inside = min(texel, vec2i(fxrun_frame.input_size) - 1);
    let c = fxrun_steps(vec2f(inside) + 0.5, fxrun_load(inside));
    return c * select(fxrun_frame.beyond_edge, 1.0, all(inside == texel));
}

fn fxrun_source_clamped(p: vec2f) -> vec4f {
    return fxrun_sample(fxrun_texture_0, p);
}

fn fxrun_source(p: vec2f) -> vec4f {
    return fxrun_source_clamped(p) * fxrun_inside(p);
}

// `source` for a shader with `extends_edge`.
fn fxrun_source_extended(p: vec2f) -> vec4f {
    return fxrun_source_clamped(p) * fxrun_inside_extended(p);
}

fn fxrun_source_nearest(p: vec2f) -> vec4f {
    let texel = vec2i(floor(fxrun_pixel(p)));
    let inside = clamp(texel, vec2i(), vec2i(fxrun_frame.input_size) - 1);
    return select(vec4f(), fxrun_load(inside), all(inside == texel));
}

// Cross-fades to an effect's result. One that is not finite is dropped, so it cannot spread.
fn fxrun_settle(before: vec4f, result: vec4f, weight: f32) -> vec4f {
    let ceiling = select(1.0, FXRUN_LARGEST_HALF, FXRUN_LINEAR);
    let in_range = clamp(result, vec4f(), vec4f(vec3f(ceiling), 1.0));
    return select(before, mix(before, in_range, weight), fxrun_is_finite(result));
}

// A stage's result need not be a colour, so it may be below 0.
fn fxrun_storable(result: vec4f) -> vec4f {
    let in_range = clamp(result, vec4f(-FXRUN_LARGEST_HALF), vec4f(FXRUN_LARGEST_HALF));
    return select(vec4f(), in_range, fxrun_is_finite(result));
}
