// Reads a surface's maps, which repeat.

#import draw/quad
#import draw/table
#import draw/variation
#import lib/geometry
#import lib/hash
#import pipeline/surface
#import shared/quad
#import shared/surface
#import surface/point

var tiling_sampler: sampler;
var warp_map: texture_2d<f32>;
var layer_0: texture_2d<f32>;
var layer_1: texture_2d<f32>;
var layer_2: texture_2d<f32>;
var layer_3: texture_2d<f32>;
var erode_map: texture_2d<f32>;
var normal_map: texture_2d<f32>;

// Where one axis is shrunk more than the other, the level is up to one finer than that axis asks
// for, so that streaks stay sharp.
fn tiled_texel(picture: texture_2d<f32>, uv: vec2f, uv_per_pixel: mat2x2f) -> vec4f {
    let texels = pixel_widths(uv_per_pixel) * vec2f(textureDimensions(picture));
    let footprint = max(min(texels.x, texels.y), max(texels.x, texels.y) / 2.0);
    let level = log2(max(footprint, 1.0));
    return textureSampleLevel(picture, tiling_sampler, vec2f(uv.x, 1.0 - uv.y), level);
}

fn map_texel(picture: texture_2d<f32>, slot: u32, point: SurfacePoint) -> vec4f {
    var uv = point.uv;
    var uv_per_pixel = point.uv_per_pixel;
    if (POLAR_MAPS & (1u << slot)) != 0u {
        let from_middle = 2.0 * uv - 1.0;
        let radius = max(length(from_middle), 1e-6);
        let outward = from_middle / radius;
        uv = vec2f(fract(atan2(outward.y, outward.x) / TAU), radius);
        // Worked out, since the angle jumps at its seam.
        let around = vec2f(-outward.y, outward.x) / (radius * TAU);
        uv_per_pixel = transpose(mat2x2f(around, outward)) * uv_per_pixel * 2.0;
    }
    let index = SURFACE_VEC4S + slot;
    var placing = vec4_at(point.surface + index);
    if HAS_VARIED_MAPS {
        let variations = read_SurfaceValues(point.surface).variations;
        placing += variation(variations, index, individual_at(point));
    }
    let tile = placing.xy;
    var offset = placing.zw;
    if (SCATTERED_MAPS & (1u << slot)) != 0u {
        let bits = hash_with(point.bits >> RANDOM_SHIFT, slot + 1u);
        offset += vec2f(vec2u(bits >> 16u, bits & 0xffffu)) / 65536.0;
    }
    let tiles_per_pixel = mat2x2f(uv_per_pixel[0] * tile, uv_per_pixel[1] * tile);
    return tiled_texel(picture, uv * tile + offset, tiles_per_pixel);
}

// The point with its uv displaced.
fn warped(point: SurfacePoint) -> SurfacePoint {
    var moved = point;
    if HAS_WARP {
        let amount = point.amounts.x;
        moved.uv += map_texel(warp_map, WARP_SLOT, point).xy * amount;
    }
    return moved;
}

// The product of all layers, premultiplied.
fn layers_at(point: SurfacePoint) -> vec4f {
    var product = vec4f(1.0);
    if LAYERS > 0u {
        product *= map_texel(layer_0, FIRST_LAYER_SLOT, point);
    }
    if LAYERS > 1u {
        product *= map_texel(layer_1, FIRST_LAYER_SLOT + 1u, point);
    }
    if LAYERS > 2u {
        product *= map_texel(layer_2, FIRST_LAYER_SLOT + 2u, point);
    }
    if LAYERS > 3u {
        product *= map_texel(layer_3, FIRST_LAYER_SLOT + 3u, point);
    }
    return product;
}
