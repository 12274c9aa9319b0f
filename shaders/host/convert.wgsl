// Makes a host's texels into those of a picture, as a load does with a file's.

#import lib/color
#import post/import
#import shared/Converting
#import shared/texel_uses

var<uniform> values: Converting;
var input: texture_2d<f32>;

fn as_color(texel: vec4f) -> vec4f {
    let decodes = values.usage == LIGHT && values.is_light == 0u;
    let encodes = values.usage == ENCODED && values.is_light != 0u;
    if values.is_premultiplied == 0u {
        return fxrun_import(texel, fxrun_Encoding(decodes, encodes, true), 0.0);
    }
    let c = fxrun_import(texel, fxrun_Encoding(false, false, false), 0.0);
    return select(select(c, to_encoded(c), encodes), to_linear(c), decodes);
}

fn shade(pixel: vec2f) -> vec4f {
    let texel = textureLoad(input, vec2i(values.corner + pixel), 0);
    if values.usage <= ENCODED {
        return as_color(texel);
    }
    // Reading an sRGB format has decoded what was stored.
    let stored = vec4f(select(texel.rgb, srgb_encode(texel.rgb), values.is_srgb != 0u), texel.a);
    switch values.usage {
        case RAW: {
            return stored;
        }
        case NUMBER: {
            return vec4f(luma(stored.rgb) * stored.a);
        }
        default: {
            return (stored * 2.0 - 1.0) * stored.a;
        }
    }
}
