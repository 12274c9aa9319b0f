// One edge of a silhouette, as a plane. Its size has that plane's normal, and how far it lies from
// the origin along that. `particles/silhouette` finds the edge.

fn from_surface(point: vec3f, size: vec3f) -> vec4f {
    return vec4f(size.xy, 0.0, dot(point.xy, size.xy) - size.z);
}
