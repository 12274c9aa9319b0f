// Reads a material's texture that has `mipmaps`.

var fxrun_mip_tiling_sampler: sampler;

fn fxrun_mipmapped(picture: texture_2d<f32>, uv: vec2f, repeats: bool) -> vec4f {
    let size = vec2f(textureDimensions(picture));
    let texels = max(max(length(dpdx(uv) * size), length(dpdy(uv) * size)), 1.0);
    let level = log2(texels);
    // Half a texel of the coarser level keeps the far edge out.
    let margin = min(0.5 * exp2(ceil(level)) / size, vec2f(0.5));
    let place = select(clamp(uv, margin, 1.0 - margin), uv, repeats);
    return textureSampleLevel(picture, fxrun_mip_tiling_sampler, place, level);
}
