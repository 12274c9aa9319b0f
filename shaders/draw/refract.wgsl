// A part of a picture, with each pixel taken from as far away as its shift says.

#import shared/Refraction

var<uniform> refraction: Refraction;
var behind: texture_2d<f32>;
var behind_sampler: sampler;
var shifts: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    let shifted = refraction.corner + pixel + textureLoad(shifts, vec2i(pixel), 0).xy;
    let whole = select(shifted, floor(shifted) + 0.5, refraction.is_nearest != 0u);
    let inside = clamp(whole, vec2f(0.5), refraction.picture_size - 0.5);
    let uv = inside / vec2f(textureDimensions(behind));
    return textureSampleLevel(behind, behind_sampler, uv, 0.0);
}
