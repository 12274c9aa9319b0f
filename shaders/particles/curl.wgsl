// Curl noise, which stirs particles without bunching them.

#import lib/noise

// The largest slope of `gradient_noise` in a plane, and of two of them crossed.
const PEAK_FLAT_CURL = 2.25;
const PEAK_SOLID_CURL = 2.8;
// Keeps the octaves' lattices from meeting at the origin.
const LATTICE_OFFSET = vec3f(0.37, 0.59, 0.21);

struct CurlNoise {
    seed: u32,
    octaves: u32,
    // Whether it flows in three dimensions.
    is_solid: bool,
}

// A flow with no divergence and a speed of at most 1.
fn curl(noise: CurlNoise, position: vec3f, scroll: f32) -> vec3f {
    let seed = noise.seed;
    let is_solid = noise.is_solid;
    let point = vec3f(position.xy, select(0.0, position.z, is_solid));
    var sum = vec3f();
    var total_weight = 0.0;
    for (var octave = 0u; octave < noise.octaves; octave++) {
        let fineness = f32(1u << octave);
        let place = point * fineness + LATTICE_OFFSET;
        let slope = gradient_noise(place + vec3f(0.0, 0.0, scroll), seed + octave).xyz;
        var other_slope = vec3f(0.0, 0.0, 1.0 / PEAK_FLAT_CURL);
        if is_solid {
            let other_place = place.yzx + vec3f(0.5, 0.5, 0.5 - scroll);
            other_slope = gradient_noise(other_place, ~seed + octave).zxy / PEAK_SOLID_CURL;
        }
        sum += cross(slope, other_slope) / fineness;
        total_weight += 1.0 / fineness;
    }
    return sum / total_weight;
}
