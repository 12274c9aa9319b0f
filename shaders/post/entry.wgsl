// The two ways to run a function `shade(pixel)` over a picture.

#import pipeline/shade

// One triangle, twice as wide and as high as the picture, covers it without a seam.
@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corner = vec2f(vec2u(index % 2u, index / 2u));
    return vec4f(corner * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return shade(position.xy);
}

@compute @workgroup_size(16, 8)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(fxrun_output)) {
        textureStore(fxrun_output, id.xy, shade(vec2f(id.xy) + 0.5));
    }
}
