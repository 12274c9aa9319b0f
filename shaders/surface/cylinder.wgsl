// An open tube. Its model holds each triangle both ways round, the inward ones first, and those
// that face away are culled. So its far side is drawn before its near side.
//
// Its `a` has its two radii, its height and its twist in turns.

#import draw/cover
#import draw/table
#import lib/geometry
#import shared/primitives
#import shared/surface
#import surface/body
#import surface/maps
#import surface/point
#import surface/shade
#import surface/view

fn radius_at(body: Body, v: f32) -> f32 {
    let curve = read_SurfaceValues(body.surface).curve;
    return mix(body.a.x, body.a.y, v) * along_stops_or(curve, v, vec4f(1.0)).x;
}

@vertex
fn vertex_main(@builtin(instance_index) index: u32, @location(2) uv: vec2f) -> BodyCorner {
    // The step in v over which the slope of its side is measured.
    const STEP = 1.0 / 64.0;
    let body = bodies[index];
    let height = body.a.z;
    // Mirrored, it is built the other way round, so that its outside stays its front.
    let is_mirrored = determinant(axes_of(body)) * height * view.handedness < 0.0;
    let u = select(uv.x, 1.0 - uv.x, is_mirrored);
    // It begins at the back, so that a picture's middle faces +z.
    let outward = -vec3f(sin(TAU * fract(u)), 0.0, cos(TAU * fract(u)));
    let ends = saturate(uv.y + vec2f(-STEP, STEP));
    let widening = (radius_at(body, ends.y) - radius_at(body, ends.x)) / (ends.y - ends.x);
    let upward = outward * widening + vec3f(0.0, height, 0.0);
    let normal = outward * height - vec3f(0.0, widening, 0.0);
    var own = outward * radius_at(body, uv.y) + vec3f(0.0, height * uv.y, 0.0);

    // Its rims are grown by a pixel, to be smoothed.
    let axes = axes_of(body);
    let pixels = length(step_in_pixels(body.origin + axes * own, axes * upward));
    let grown = (f32(uv.y == 1.0) - f32(uv.y == 0.0)) * min(1.0 / max(pixels, 1e-9), 0.25);
    own += upward * grown;
    return body_corner(index, own, normal, vec4f(u, uv.y + grown, 0.0, 0.0));
}

@fragment
fn fragment_main(corner: BodyCorner) -> @location(0) vec4f {
    let v = corner.place.y;
    var point = body_point(corner, vec2f(corner.place.x - corner.a.w * v, v));
    point.uv.x = fract(point.uv.x);

    let height_in_pixels = 1.0 / change_per_pixel(v);
    // Near its outline, the square of this cosine grows evenly with the distance from there.
    let facing = dot(point.normal, to_viewer(point.position));
    let from_outline = 0.5 * abs(facing) / change_per_pixel(facing);
    let within_rims = band((v - 0.5) * height_in_pixels, 0.5 * height_in_pixels);
    point.cover = within_rims * within_edge(0.25 - from_outline);
    point = warped(point);
    return shade_surface(point, stretched_texel(point));
}
