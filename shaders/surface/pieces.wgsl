// What strips and bands share: each is made of `StripPiece`s.

#import draw/canvas
#import shared/primitives
#import surface/point

var<storage> pieces: array<StripPiece>;

// All of a point but its place and its shape.
fn piece_point(
    pixel: vec2f,
    velocity_and_age: vec4f,
    life: f32,
    identity: vec3u,
) -> SurfacePoint {
    var point: SurfacePoint;
    point.pixel = pixel + canvas.origin;
    point.velocity = velocity_and_age.xyz;
    point.age = velocity_and_age.w;
    point.life = life;
    point.bits = identity.x;
    point.surface = identity.y;
    point.primitive = identity.z;
    point.amounts = amounts_of(point.surface, individual_at(point));
    return point;
}
