// The steps of a surface that need no normal. Colours are premultiplied.

#import draw/table
#import lib/color
#import pipeline/shading
#import pipeline/surface
#import shared/List
#import shared/surface
#import surface/maps
#import surface/point

// How much a value changes within a pixel, over which its thresholds are smoothed.
fn smoothing_of(value: f32) -> f32 {
    return select(change_per_pixel(value), 0.0, IS_PIXEL_ART);
}

// `shares` are those at the start and the end of u, and then of v.
fn side_fade(uv: vec2f, shares: vec4f) -> f32 {
    let inward = vec4f(uv.x, 1.0 - uv.x, uv.y, 1.0 - uv.y);
    let eased = smoothstep(vec4f(), vec4f(1.0), inward / max(shares, vec4f(1e-9)));
    let sides = select(vec4f(1.0), eased, shares > vec4f());
    return sides.x * sides.y * sides.z * sides.w;
}

// From 0 to 1 about a threshold. That sweeps a little past both ends of the map's range, so that
// all is above it at 0 and nothing at 1.
fn above(value: f32, threshold: f32, softness: f32) -> f32 {
    return saturate((value - threshold * (1.0 + softness)) / softness + 1.0);
}

fn eroded(color: vec4f, point: SurfacePoint, values: SurfaceValues) -> vec4f {
    let amount = point.amounts.y;
    let least_softness = point.amounts.z;
    let widest_edge = point.amounts.w;
    let height = saturate(map_texel(erode_map, ERODE_SLOT, point).r);
    let softness = max(max(least_softness, smoothing_of(height)), 1e-4);
    // The edge grows in, so that what is whole has none.
    let edge_width = min(widest_edge, 4.0 * amount);
    let beyond_edge = above(height, amount + edge_width, softness);
    let edge = select(0.0, (1.0 - beyond_edge) * values.edge_color.a, edge_width > 0.0);
    let edged = mix(color.rgb, values.edge_color.rgb * color.a, edge);
    return vec4f(edged, color.a) * above(height, amount, softness);
}

// The brightness as a file would store it, times alpha.
fn as_number(color: vec4f) -> f32 {
    let brightness = luma(straight(color));
    return select(brightness, srgb_encode(vec3f(brightness)).x, IS_LINEAR) * presence(color);
}

// Where two stops share a place, the jump between them is smoothed over a pixel.
fn ramp_at(ramp: List, place: f32) -> vec4f {
    let smoothing = max(smoothing_of(place), 1e-9);
    let stop = stop_before(ramp, place + smoothing / 2.0);
    let earlier = max(stop, 1u) - 1u;
    let stop_at = stop_place(ramp, stop);
    let is_jump = stop_place(ramp, earlier) == stop_at && stop_at > 0.0;
    let color = after_stop(ramp, select(stop, earlier, place < stop_at && !is_jump), place);
    let past_jump = saturate((place - stop_at) / smoothing + 0.5);
    return select(color, mix(stop_value(ramp, earlier), color, past_jump), is_jump);
}

// Takes the geometry's own texel through the layers, the fade, the erosion and the ramp.
fn painted(own: vec4f, point: SurfacePoint, values: SurfaceValues) -> vec4f {
    var color = own * layers_at(point);
    if HAS_FADE {
        color *= side_fade(point.uv, values.fade);
    }
    if HAS_ERODE {
        color = eroded(color, point, values);
    }
    if HAS_RAMP {
        let ramp = ramp_at(values.ramp, as_number(color));
        color = vec4f(ramp.rgb * presence(color), color.a) * saturate(ramp.a);
    }
    return color;
}
