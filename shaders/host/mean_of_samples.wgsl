// A host's multisampled picture, with one sample a pixel.

var input: texture_multisampled_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    let count = textureNumSamples(input);
    var sum = vec4f();
    for (var index = 0u; index < count; index++) {
        sum += textureLoad(input, vec2i(pixel), i32(index));
    }
    return sum / f32(count);
}
