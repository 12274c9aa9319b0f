// Adds the summed light to the picture. The pipeline sets `READS_PREVIOUS`.

var<storage> light: array<u32>;
var previous: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    let place = pixel - draw.window.xy;
    let inside = clamp(place, vec2f(0.5), draw.window.zw - 0.5);
    let index = light_index(vec2i(inside));
    let sum = vec3f(vec3u(light[index], light[index + 1u], light[index + 2u])) * (f32(all(inside == place)) / LIGHT_UNITS);
    let back = select(draw.clear, textureLoad(previous, vec2i(pixel), 0), READS_PREVIOUS);
    return vec4f(min(back.rgb + sum, vec3f(65504.0)), back.a);
}
