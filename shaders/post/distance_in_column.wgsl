// The least distance to the silhouette by way of any nearby row. The input holds each row's own.

#import post/distance

fn shade(pixel: vec2f) -> vec4f {
    var least = FAR;
    for (var gap = 0.0; gap <= min(values.reach, least); gap += 1.0) {
        let offset = vec2f(0.0, gap);
        let across = min(input_or(pixel - offset, FAR).r, input_or(pixel + offset, FAR).r);
        let straight = length(vec2f(across, gap));
        least = min(least, select(straight, across + gap, values.counts_steps > 0.0));
    }
    return vec4f(least);
}
