// From the world to the target, and back.

#import draw/canvas
#import draw/project
#import shared/SurfaceView

var<uniform> view: SurfaceView;

// In clip space. What shows nothing has all its corners here.
const OFF_TARGET = vec4f(-2.0, -2.0, 0.0, 1.0);

// `point` is in homogeneous pixels. The rasteriser cuts what passes the camera.
fn to_clip(point: vec4f) -> vec4f {
    let share = (point.xy - canvas.origin * point.w) / canvas.size;
    let z = saturate(view.depth_from_distance.x * point.z + view.depth_from_distance.y);
    return vec4f(2.0 * share.x - point.w, point.w - 2.0 * share.y, z, point.w);
}

fn clip_position(position: vec3f) -> vec4f {
    return to_clip(view.pixel_from_world * vec4f(position, 1.0));
}

fn depth_at(position: vec3f) -> f32 {
    return (view.pixel_from_world * vec4f(position, 1.0)).z;
}

// How many times as large a pixel is at this distance as where w is 1.
fn w_at(depth: f32) -> f32 {
    return select(1.0, depth, view.eye.w != 0.0);
}

fn world_at(pixel: vec2f, depth: f32) -> vec3f {
    return (view.world_from_pixel * vec4f(pixel * w_at(depth), depth, 1.0)).xyz;
}

fn to_viewer(position: vec3f) -> vec3f {
    return normalize(view.eye.xyz - position * view.eye.w);
}

// The pixels that a step in the world makes at `position`.
fn step_in_pixels(position: vec3f, step: vec3f) -> vec2f {
    let place = projected(view.pixel_from_world * vec4f(position, 1.0));
    let rate = view.pixel_from_world * vec4f(step, 0.0);
    return (rate.xy - place.pixel * rate.w) * place.shrink;
}

// By how many of each axis a corner of a plane must move outward for its edges to move by a pixel,
// which leaves room to smooth them.
fn margins(position: vec3f, x_axis: vec3f, y_axis: vec3f) -> vec2f {
    // Seen nearly edge on, no margin is enough.
    const WIDEST = 256.0;
    let x = step_in_pixels(position, x_axis);
    let y = step_in_pixels(position, y_axis);
    let wanted = vec2f(length(y), length(x)) / max(abs(x.x * y.y - x.y * y.x), 1e-20);
    // Nor may a corner come much nearer to the camera.
    let w = (view.pixel_from_world * vec4f(position, 1.0)).w;
    let w_rates = vec2f(
        (view.pixel_from_world * vec4f(x_axis, 0.0)).w,
        (view.pixel_from_world * vec4f(y_axis, 0.0)).w,
    );
    return clamp(min(wanted, 0.25 * w / max(abs(w_rates), vec2f(1e-20))), vec2f(), vec2f(WIDEST));
}
