// The distance to the silhouette along the pixel's own row.

#import post/distance

fn shade(pixel: vec2f) -> vec4f {
    for (var gap = 0.0; gap <= values.reach; gap += 1.0) {
        let offset = vec2f(gap, 0.0);
        let alpha = max(input_or(pixel - offset, 0.0).a, input_or(pixel + offset, 0.0).a);
        if alpha > values.threshold {
            return vec4f(gap);
        }
    }
    return vec4f(FAR);
}
