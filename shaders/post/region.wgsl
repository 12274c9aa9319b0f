// A region's weight at a pixel. `src/post/region.rs` packs it, and has the same for a camera.

// `x`, `y`, `z` and `w` are the rows of a projection from the point to the region's own axes. The
// last component of the first three is a half size, and of `w` the falloff.
fn fxrun_region_weight(p: vec2f, is_sphere: f32, x: vec4f, y: vec4f, z: vec4f, w: vec4f) -> f32 {
    let half_size = vec3f(x.w, y.w, z.w);
    let falloff = max(w.w, 1e-6);
    let point = vec3f(p, 1.0);
    let depth = dot(w.xyz, point);
    let local = vec3f(dot(x.xyz, point), dot(y.xyz, point), dot(z.xyz, point)) / depth;

    let to_box = length(max(abs(local) - half_size, vec3f()));
    let to_sphere = length(local) * (1.0 - 1.0 / max(length(local / half_size), 1.0));
    let distance = select(to_box, to_sphere, is_sphere > 0.0);
    let weight = 1.0 - smoothstep(0.0, falloff, distance);
    return select(0.0, weight, depth > 0.0);
}
