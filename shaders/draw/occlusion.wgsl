// What hides things: a host's depth buffer, and what is `Opaque` in the scene.

#import draw/canvas
#import draw/depth
#import pipeline/shading

var host_depth: texture_2d<f32>;
// The distance to what is opaque, at each of a pixel's four samples.
var occluders: texture_2d<f32>;

// Keeps a softness of 0 from dividing by it.
const LEAST_SOFTNESS = 1e-6;

fn host_distances(pixel: vec2f) -> vec4f {
    let last_texel = vec2i(textureDimensions(host_depth)) - 1;
    let place = pixel * canvas.depth_texels_per_pixel + canvas.depth_corner;
    let stored = textureLoad(host_depth, clamp(vec2i(place), vec2i(), last_texel), 0);
    let depths = select(stored.rrrr, stored, canvas.depth_channels > vec4f());
    return distances_of(depths, canvas.distance_from_depth);
}

fn opaque_distances(pixel: vec2f) -> vec4f {
    let place = floor(pixel * canvas.pixel_size) - canvas.occluders_origin;
    let inside = clamp(place, vec2f(), canvas.occluders_size - 1.0);
    let distances = textureLoad(occluders, vec2i(inside), 0);
    return select(vec4f(NOTHING_THERE), distances, all(place == inside));
}

// For each sample of a pixel: from 1 in front of what hides things to 0 behind it. `slope` is how
// much `depth` changes within the pixel, and `softness` the distance over which it fades.
fn visibility(pixel: vec2f, depth: f32, slope: f32, softness: f32) -> vec4f {
    var visible = vec4f(1.0);
    if HAS_HOST_DEPTH {
        let fading = max(max(softness, canvas.host_softness), LEAST_SOFTNESS);
        visible *= saturate((host_distances(pixel) - depth) / fading);
    }
    if HAS_OCCLUDERS {
        // What lies on an opaque surface shows, however the two were rounded.
        let tolerance = slope + dot(canvas.depth_tolerance, vec2f(abs(depth), 1.0));
        let gaps = opaque_distances(pixel) - depth + select(tolerance, 0.0, softness > 0.0);
        visible *= saturate(gaps / max(softness, LEAST_SOFTNESS));
    }
    return visible;
}

fn mean(samples: vec4f) -> f32 {
    return dot(samples, vec4f(0.25));
}
