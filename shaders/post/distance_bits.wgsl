// The silhouette as bits. A texel holds a block of pixels: a channel for each row, and in that a bit
// for each column.

#import post/distance

fn is_inside(pixel: vec2f) -> bool {
    return input_or(pixel, 0.0).a > values.threshold;
}

fn shade(texel: vec2f) -> vec4f {
    let corner = floor(texel) * vec2f(f32(BLOCK_COLUMNS), f32(BLOCK_ROWS)) + 0.5;
    var bits = vec4u();
    for (var column = 0u; column < BLOCK_COLUMNS; column++) {
        let top = corner + vec2f(f32(column), 0.0);
        let are_inside = vec4(
            is_inside(top),
            is_inside(top + vec2f(0.0, 1.0)),
            is_inside(top + vec2f(0.0, 2.0)),
            is_inside(top + vec2f(0.0, 3.0)),
        );
        bits |= vec4u(are_inside) << vec4u(column);
    }
    return vec4f(bits);
}
