// Adds one metering's share of the exposure to the sum so far.
//
// Red is the exposure as a factor. Green and blue add up to it in stops: one half float alone
// would make the exposure move in visible steps.

#import shared/Adaptation

var<uniform> values: Adaptation;
var metering: texture_2d<f32>;
var earlier: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    let metered = textureLoad(metering, vec2i(), 0).r;
    let unbounded = values.wanted_luminance - metered;
    let wanted = clamp(unbounded, values.least_exposure, values.greatest_exposure);
    let so_far = textureLoad(earlier, vec2i(), 0);
    let stops = (so_far.g + so_far.b) * values.earlier_share + wanted * values.share;
    let rounded = round(stops * 16.0) / 16.0;
    return vec4f(exp2(stops), rounded, stops - rounded, 1.0);
}
