// Lays summed light over a picture, in a pass of its own.

#import pipeline/resolve
#import post/light_window
#import post/summed_light

var previous: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    var back = light_window.background;
    if READS_PREVIOUS {
        back = textureLoad(previous, vec2i(pixel), 0);
    }
    return with_summed_light(pixel, back);
}
