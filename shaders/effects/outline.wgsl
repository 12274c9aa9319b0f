//! doc = "A line around the silhouette."
//! example = 'Outline(thickness: 4, color: "gold")'
//! fades_itself = true
//! local = true
//! grows = true
//! runs_at_zero = "knockout"
//! reach = "intensity * thickness + 1"
//! [params]
//! thickness = { default = 2, min = 0, unit = "lp", doc = "The line's width." }
//! color = { type = "color", default = "#000000", doc = "The line's colour." }
//! alpha = { default = 1, min = 0, max = 1, doc = "The line's opacity." }
//! quality = { default = 0.1, min = 0, max = 1, doc = "The silhouette is probed in 100 times this many directions, and in more for a thick line." }
//! knockout = { type = "bool", doc = "Shows the line alone." }
//! [distance]
//! # A thin line needs none.
//! within = "sign(intensity * thickness - 2.5) * (1.125 * intensity * thickness + 2)"

// A little over the header's figure, so that no distance is read where none was measured.
const THIN = 2.51;
// Rings of probes between the silhouette's nearest point and the line's full width.
const RINGS = 4.0;
const MOST_STEPS = 64.0;

// The greatest alpha on a circle about `p`.
fn most_on_ring(p: vec2f, radius: f32) -> f32 {
    // Probes about two pixels apart leave no scallops, and a multiple of four keeps straight edges
    // crisp.
    let probes = min(3.0 * radius * fx.density, 256.0) * saturate(10.0 * params.quality);
    let count = 4.0 * ceil(max(max(probes, 100.0 * params.quality), 1.0) / 4.0);
    let step = heading(-360.0 / count);
    var offset = vec2f(radius, 0.0);
    var most = 0.0;
    for (var probe = 0.0; probe < count && most < 1.0; probe += 1.0) {
        most = max(most, source(p + offset).a);
        offset = turn(offset, step);
    }
    return most;
}

// Just inside the silhouette's nearest point, which lies down the distance's slope.
fn nearest_spot(p: vec2f, nearest: f32) -> vec2f {
    let pixel = 1.0 / fx.density;
    let step = vec2f(max(pixel, nearest / 8.0), 0.0);
    let slope = vec2f(
        silhouette_distance(p + step.xy) - silhouette_distance(p - step.xy),
        silhouette_distance(p + step.yx) - silhouette_distance(p - step.yx),
    );
    return p - slope / max(length(slope), 1e-6) * (nearest + 0.5 * pixel);
}

// The greatest alpha that a climb from the nearest spot finds within `radius` of `p`. Rings alone
// could pass on both sides of a speck, or of a soft shape's peak.
fn most_uphill(p: vec2f, nearest: f32, radius: f32) -> f32 {
    var spot = nearest_spot(p, nearest);
    let corner = vec2f(0.5, -0.5) / fx.density;
    let stride = max(1.0 / fx.density, radius / MOST_STEPS);
    var most = 0.0;
    for (var step = 0.0; step < MOST_STEPS && most < 1.0; step += 1.0) {
        let top_left = source_nearest(spot + corner.yx).a;
        let top_right = source_nearest(spot + corner.xx).a;
        let bottom_left = source_nearest(spot + corner.yy).a;
        let bottom_right = source_nearest(spot + corner.xy).a;
        let before = most;
        most = max(max(max(top_left, top_right), max(bottom_left, bottom_right)), most);

        let rightward = top_right + bottom_right - top_left - bottom_left;
        let upward = top_left + top_right - bottom_left - bottom_right;
        let rise = vec2f(rightward, upward);
        spot += rise / max(length(rise), 1e-9) * stride;
        let is_at_top = most == before && length(rise) == 0.0;
        if is_at_top || distance(spot, p) + 1.0 / fx.density > radius {
            break;
        }
    }
    return most;
}

// The line's alpha is the greatest that the picture has within `radius`.
fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let radius = fx.intensity * params.thickness;
    let pixel = 1.0 / fx.density;
    let is_thin = radius < THIN;
    let nearest = select(silhouette_distance(p), 0.5 * pixel, is_thin);
    let is_needed = c.a < 1.0 && nearest <= radius + pixel;
    var most = 0.0;
    if is_needed && !is_thin && nearest + pixel <= radius {
        most = most_uphill(p, nearest, radius);
    }
    // The first ring lies just past the silhouette's smooth edge. The others find what is more
    // opaque further in.
    let first = min(nearest + 1.5 * pixel, radius);
    let gaps = min(ceil((radius - first) / (2.0 * pixel)), RINGS - 1.0);
    for (var ring = 0.0; ring <= gaps && is_needed && most < 1.0; ring += 1.0) {
        most = max(most, most_on_ring(p, mix(first, radius, ring / max(gaps, 1.0))));
    }
    let line = premultiply(params.color) * (params.alpha * most * (1.0 - c.a) * f32(radius > 0.0));
    return select(c, vec4f(), params.knockout) + line;
}
