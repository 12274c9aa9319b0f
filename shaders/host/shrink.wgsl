// A picture's next smaller level. Each cell is halved by itself, as `assets/picture.rs` does it.

#import shared/Shrinking

var<uniform> values: Shrinking;
var input: texture_2d<f32>;

fn shade(pixel: vec2f) -> vec4f {
    let texel = min(floor(pixel), values.coarse_cell * values.cells - 1.0);
    let cell = floor((texel + 0.5) / values.coarse_cell);
    let width = values.fine_cell / values.coarse_cell;
    let start = (texel - cell * values.coarse_cell) * width;
    var sum = vec4f();
    // A cell of an odd size makes it cover three texels.
    for (var tap = 0u; tap < 9u; tap++) {
        let fine = floor(start) + vec2f(vec2u(tap % 3u, tap / 3u));
        let share = saturate(min(start + width, fine + 1.0) - max(start, fine)) / width;
        let place = cell * values.fine_cell + min(fine, values.fine_cell - 1.0);
        sum += textureLoad(input, vec2i(place), 0) * (share.x * share.y);
    }
    return sum;
}
