// A disc, which goes on for ever along z. Its size has its radius.

#import particles/colliders/sphere

fn circle_surface(point: vec3f, size: vec3f) -> vec4f {
    return sphere_surface(vec3f(point.xy, 0.0), size);
}
