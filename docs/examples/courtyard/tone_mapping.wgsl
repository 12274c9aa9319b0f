// The game's own way from light to the screen.

@group(0) @binding(0) var light: texture_2d<f32>;

const EXPOSURE = 1.5;

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let exposed = EXPOSURE * textureLoad(light, vec2i(pixel.xy), 0).rgb;
    // Each channel spills a little into the others, so that what is very bright turns white.
    let spilt = mix(exposed, vec3f(dot(exposed, vec3f(0.3, 0.5, 0.2))), 0.08);
    return vec4f(1.0 - exp(-spilt), 1.0);
}
