// The least distance to the silhouette by way of any nearby row. The input holds each row's own, a
// block's in one texel.

#import post/distance

// The square of the least distance by way of a block's rows.
fn squared_by_way_of(block: f32, pixel: vec2f) -> f32 {
    let across = input_or(vec2f(pixel.x, block + 0.5), FAR);
    let gaps = abs(block * f32(BLOCK_ROWS) + vec4f(0.5, 1.5, 2.5, 3.5) - pixel.y);
    let in_steps = (across + gaps) * (across + gaps);
    let squares = select(across * across + gaps * gaps, in_steps, values.counts_steps > 0.0);
    let in_reach = select(squares, vec4f(FAR * FAR), gaps > vec4f(values.reach));
    return min(min(in_reach.x, in_reach.y), min(in_reach.z, in_reach.w));
}

fn shade(pixel: vec2f) -> vec4f {
    let own = floor(pixel.y / f32(BLOCK_ROWS));
    var least = min(squared_by_way_of(own, pixel), FAR * FAR);
    var blocks = 1.0;
    loop {
        let above = squared_by_way_of(own - blocks, pixel);
        let below = squared_by_way_of(own + blocks, pixel);
        least = min(least, min(above, below));
        let next_gap = blocks * f32(BLOCK_ROWS) + 1.0;
        blocks += 1.0;
        continuing { break if next_gap > values.reach || next_gap * next_gap >= least; }
    }
    return vec4f(sqrt(least));
}
