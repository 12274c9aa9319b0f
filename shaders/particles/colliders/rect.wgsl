// A rectangle, which goes on for ever along z. Its size has its sides.

#import particles/colliders/box

fn rect_surface(point: vec3f, size: vec3f) -> vec4f {
    return box_surface(vec3f(point.xy, 0.0), vec3f(size.xy, 1e30));
}
