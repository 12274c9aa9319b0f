// Reads a quad's picture at a pixel.

#import draw/canvas
#import draw/kind
#import draw/quad
#import pipeline/shading
#import shared/quad

// A size at a mip level. The margin keeps an exact half from rounding down.
fn size_at_level(size: vec2f, level: f32) -> vec2f {
    return max(floor(size * exp2(-level) + 1e-3), vec2f(1.0));
}

// Reads one cell of a sheet, and never its neighbours. `uv` runs from −1 to 1, y up.
fn cell_at(picture: texture_2d<f32>, quad: Quad, uv: vec2f, level: f32) -> vec4f {
    let cell_size = size_at_level(quad.a.zw, level);
    let exact = (vec2f(uv.x, -uv.y) * 0.5 + 0.5) * cell_size;
    let filtered = select(exact, floor(exact) + 0.5, (quad.bits & NEAREST) != 0u);
    let in_cell = clamp(filtered, vec2f(0.5), cell_size - 0.5);
    let texel = quad.a.xy * cell_size + in_cell;
    let sheet_size = size_at_level(vec2f(textureDimensions(picture)), level);
    return textureSampleLevel(picture, picture_sampler, texel / sheet_size, level);
}

// Trilinear filtering. `level` may lie beyond the picture's own, at either end.
fn minified(picture: texture_2d<f32>, quad: Quad, uv: vec2f, level: f32) -> vec4f {
    if IS_ONE_CELL {
        let place = vec2f(uv.x, -uv.y) * 0.5 + 0.5;
        return textureSampleLevel(picture, trilinear_sampler, place, level);
    }
    // A cell has other edges at each level, so the two are read apart.
    let own = clamp(level, 0.0, f32(textureNumLevels(picture) - 1u));
    let finer = cell_at(picture, quad, uv, floor(own));
    let coarser = cell_at(picture, quad, uv, ceil(own));
    return mix(finer, coarser, fract(own));
}

// The level that a `MIPPED` quad is read at. It is the same for all its pixels.
fn level_of(quad: Quad) -> f32 {
    let texels_per_pixel = pixel_widths(square_from_pixel(quad)) * quad.a.zw / 2.0;
    return log2(max(texels_per_pixel.x, texels_per_pixel.y));
}

// The most taps along a picture's squeezed axis. Beyond that the other axis blurs as well.
const MOST_ANISOTROPY = 16.0;

// Anisotropic filtering: the level suits the axis that is shrunk less, and several taps cover the
// other. `widths` is a pixel's size in `uv`.
fn squeezed(picture: texture_2d<f32>, quad: Quad, uv: vec2f, widths: vec2f) -> vec4f {
    let texels_per_pixel = widths * quad.a.zw / 2.0;
    let longer = max(texels_per_pixel.x, texels_per_pixel.y);
    let shorter = max(min(texels_per_pixel.x, texels_per_pixel.y), 1.0);
    let anisotropy = clamp(longer / shorter, 1.0, MOST_ANISOTROPY);

    // The taps span the pixel less the part that one tap already averages. That span starts from 0
    // as the picture begins to be squeezed, so the filtering never jumps.
    let is_x_longer = texels_per_pixel.x > texels_per_pixel.y;
    let along = select(vec2f(0.0, widths.y), vec2f(widths.x, 0.0), is_x_longer);
    let spread = along * (1.0 - 1.0 / anisotropy);
    let gaps = ceil(anisotropy - LEAST_ANISOTROPY);
    let level = log2(longer / anisotropy);
    var sum = vec4f();
    for (var tap = 0.0; tap <= gaps; tap += 1.0) {
        let place = uv + spread * ((tap - gaps / 2.0) / max(gaps, 1.0));
        sum += minified(picture, quad, place, level);
    }
    return sum / (gaps + 1.0);
}

// The premultiplied texel, or white for a kind that has no picture. `level` is `level_of` the quad.
fn texel_of(picture: texture_2d<f32>, quad: Quad, level: f32, pixel: vec2f) -> vec4f {
    let to_square = square_from_pixel(quad);
    let uv = to_square * (pixel - quad.center);
    let corner = quad.center - abs(quad.axes.xw);
    switch kind_of(quad) {
        case COPY: {
            return textureLoad(picture, vec2i(pixel - corner + quad.a.xy), 0);
        }
        case MASK: {
            let cover = textureLoad(picture, vec2i(pixel - corner), 0).r;
            return vec4f(select(cover, step(0.5, cover), IS_PIXEL_ART));
        }
        case PICTURE: {
            return cell_at(picture, quad, uv, 0.0);
        }
        case MIPPED: {
            return minified(picture, quad, uv, level);
        }
        case SQUEEZED: {
            return squeezed(picture, quad, uv, pixel_widths(to_square));
        }
        case BLOB: {
            // Its picture is one row, from its middle to its rim.
            let width = f32(textureDimensions(picture).x);
            let across = (length(uv) * (width - 1.0) + 0.5) / width;
            return textureSampleLevel(picture, picture_sampler, vec2f(across, 0.5), 0.0);
        }
        default: {
            return vec4f(1.0);
        }
    }
}
