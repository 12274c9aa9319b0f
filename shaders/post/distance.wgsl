// What the passes that measure the distance to a silhouette share.

#import post/taps
#import shared/Search

var<uniform> values: Search;
var input: texture_2d<f32>;

// The pixels that one texel stands for. `BLOCK` in `src/post/distance.rs` must agree.
const BLOCK_COLUMNS = 8u;
const BLOCK_ROWS = 4u;

// Where nothing is within reach. It still fits a half float.
const FAR = 60000.0;

fn input_or(point: vec2f, outside: f32) -> vec4f {
    return texel_or(input, point, values.input_size, vec4f(outside));
}
