// What cards, arcs, cylinders and meshes share: each is a model that a `Body` places.

#import draw/canvas
#import shared/primitives
#import shared/quad
#import surface/point
#import surface/view

var<storage> bodies: array<Body>;

struct BodyCorner {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Where it is on the form, as that form's file says.
    @location(2) place: vec4f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat) a: vec4f,
    @location(5) @interpolate(flat) b: vec4f,
    @location(6) @interpolate(flat) velocity_and_age: vec4f,
    @location(7) @interpolate(flat) life: f32,
    // Its primitive's bits, surface and index.
    @location(8) @interpolate(flat) identity: vec3u,
    @location(9) @interpolate(flat) amounts: vec4f,
}

fn axes_of(body: Body) -> mat3x3f {
    return mat3x3f(body.x_axis, body.y_axis, body.z_axis);
}

// `own` and `normal` are in the body's own space.
fn body_corner(index: u32, own: vec3f, normal: vec3f, place: vec4f) -> BodyCorner {
    let body = bodies[index];
    // The cofactors take normals as the axes take points, however those are squashed.
    let cofactors = mat3x3f(
        cross(body.y_axis, body.z_axis),
        cross(body.z_axis, body.x_axis),
        cross(body.x_axis, body.y_axis),
    );
    var corner: BodyCorner;
    corner.position = body.origin + axes_of(body) * own;
    let is_empty = (body.bits & KIND_MASK) == EMPTY;
    corner.pixel = select(clip_position(corner.position), OFF_TARGET, is_empty);
    corner.normal = normalize(cofactors * normal);
    corner.place = place;
    corner.color = body.color;
    corner.a = body.a;
    corner.b = body.b;
    corner.velocity_and_age = vec4f(body.velocity, body.age);
    corner.life = body.life;
    corner.identity = vec3u(body.bits, body.surface, index);
    if !is_empty {
        corner.amounts = amounts_of(body.surface, individual_from(body.bits, body.life));
    }
    return corner;
}

// It covers its whole pixel, until its form says otherwise.
fn body_point(corner: BodyCorner, uv: vec2f) -> SurfacePoint {
    // The triangle's own normal, on the side that is seen, since y is down.
    let face = cross(dpdy(corner.position), dpdx(corner.position)) * view.handedness;
    let normal = normalize(corner.normal);

    var point: SurfacePoint;
    point.pixel = corner.pixel.xy + canvas.origin;
    point.uv = uv;
    point.uv_per_pixel = per_pixel(uv);
    point.cover = 1.0;
    point.color = corner.color;
    point.position = corner.position;
    point.normal = select(normal, -normal, dot(normal, face) < 0.0);
    point.velocity = corner.velocity_and_age.xyz;
    point.age = corner.velocity_and_age.w;
    point.life = corner.life;
    point.bits = corner.identity.x;
    point.surface = corner.identity.y;
    point.primitive = corner.identity.z;
    point.amounts = corner.amounts;
    return point;
}
