// A Gaussian blur along one axis.

#import post/taps
#import shared/Gaussian

var<uniform> values: Gaussian;
var input: texture_2d<f32>;

fn read(texel: vec2f) -> vec4f {
    return tap(input, texel, values.input_size, values.beyond_edge);
}

// Each bilinear tap reads two texels, `near` and the one after it. The loop tests at its end,
// since the software adapter runs a turn to its end in any case.
fn shade(pixel: vec2f) -> vec4f {
    let falloff = -0.5 / (values.sigma * values.sigma);
    var sum = read(pixel);
    var total = 1.0;
    var near = 1.0;
    loop {
        let gaps = vec2f(near, near + 1.0);
        let weights = exp(falloff * (gaps * gaps));
        let weight = weights.x + weights.y;
        let offset = values.direction * (near + weights.y / max(weight, 1e-30));
        sum += weight * (read(pixel - offset) + read(pixel + offset));
        total += 2.0 * weight;
        near += 2.0;
        continuing { break if near > values.reach; }
    }
    return sum / total;
}
