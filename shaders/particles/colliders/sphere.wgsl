// A ball. Its size has its radius.

#import particles/turning

fn sphere_surface(point: vec3f, size: vec3f) -> vec4f {
    return vec4f(unit_or(point, vec3f(0.0, 1.0, 0.0)), length(point) - size.x);
}
