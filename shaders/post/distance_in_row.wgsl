// The distance to the silhouette along a pixel's own row, with a channel for each row of its block.
// The input holds the silhouette's bits.

#import post/distance

// `column` is counted from the block's first, and may lie outside it.
fn nearest_in_block(bits: vec4u, column: f32) -> vec4f {
    let columns_before = u32(clamp(column, 0.0, f32(BLOCK_COLUMNS)));
    let before = bits & vec4u((1u << columns_before) - 1u);
    let after = bits - before;
    let leftward = select(column - vec4f(firstLeadingBit(before)), vec4f(FAR), before == vec4u());
    let rightward = select(vec4f(firstTrailingBit(after)) - column, vec4f(FAR), after == vec4u());
    return min(leftward, rightward);
}

fn shade(texel: vec2f) -> vec4f {
    let column = floor(texel.x);
    let width = f32(BLOCK_COLUMNS);
    let last = min((column + values.reach) / width, values.input_size.x - 1.0);
    var block = floor(max(column - values.reach, 0.0) / width);
    var least = vec4f(FAR);
    loop {
        let bits = vec4u(textureLoad(input, vec2i(vec2f(block, texel.y)), 0));
        least = min(least, nearest_in_block(bits, column - block * width));
        block += 1.0;
        continuing { break if block > last; }
    }
    return select(least, vec4f(FAR), least > vec4f(values.reach));
}
