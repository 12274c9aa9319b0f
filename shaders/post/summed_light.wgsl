// Reads summed light back as colour.

#import lib/color
#import post/light_window

var<storage> light: array<u32>;

// Outside the window there is none.
fn summed_light(pixel: vec2f) -> vec3f {
    let place = pixel - light_window.corner;
    let inside = clamp(place, vec2f(0.5), light_window.size - 0.5);
    let index = light_index(vec2i(inside));
    let units = vec3f(vec3u(light[index], light[index + 1u], light[index + 2u]));
    return units * select(0.0, 1.0 / LIGHT_UNITS, all(inside == place));
}

fn with_summed_light(pixel: vec2f, back: vec4f) -> vec4f {
    return min(back + vec4f(summed_light(pixel), 0.0), vec4f(FXRUN_LARGEST_HALF));
}
