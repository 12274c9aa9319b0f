// The display transform, and the last step to a file or a screen.

#import lib/color
#import pipeline/effects
#import post/frame
#import post/transparency
#import shared/post

// Stephen Hill's fit of the ACES reference and output transforms.
fn fxrun_aces(light: vec3f) -> vec3f {
    let into_aces = mat3x3f(
        0.59719, 0.35458, 0.04823,
        0.07600, 0.90834, 0.01566,
        0.02840, 0.13383, 0.83777,
    );
    let out_of_aces = mat3x3f(
        1.60475, -0.53108, -0.07367,
        -0.10208, 1.10813, -0.00605,
        -0.00327, -0.07276, 1.07602,
    );
    let v = light * into_aces;
    let numerator = v * (v + 0.0245786) - 0.000090537;
    let denominator = v * (0.983729 * v + 0.432951) + 0.238081;
    return (numerator / denominator) * out_of_aces;
}

// Khronos PBR Neutral.
fn fxrun_neutral(light: vec3f) -> vec3f {
    let least = dimmest(light);
    let lowered = light - select(0.04, least - 6.25 * least * least, least <= 0.08);
    let peak = max(brightest(lowered), 0.76);
    let squeezed = 1.0 - 0.0576 / (peak - 0.52);
    let saturation = 1.0 / (1.0 + 0.15 * (peak - squeezed));
    return mix(vec3f(squeezed), lowered * (squeezed / peak), saturation);
}

// `srgb_encode` for light from 0 to 1, as a ratio of polynomials in its root: far cheaper than a
// power, and within a tenth of a 16-bit code.
fn fxrun_encode_unit(light: vec3f) -> vec3f {
    let s = sqrt(light);
    let high_terms = 28.2363571 + s * (63.1014627 + s * 13.2853434);
    let numerator = -0.0502737749 + s * (0.877412245 + s * high_terms);
    let denominator = 1.0 + s * (22.0667437 + s * (62.1328646 + s * 20.2506376));
    let curved = min(numerator / denominator, vec3f(1.0));
    return select(curved, 12.92 * light, light <= vec3f(0.0031308));
}

// `curves` is a constant with a bit for each curve that may come, so that the rest compile out.
struct fxrun_Tone {
    exposure: f32,
    curve: f32,
    curves: u32,
}

fn fxrun_is_curve(tone: fxrun_Tone, curve: u32) -> bool {
    let bit = 1u << curve;
    let is_the_only_one = tone.curves == bit;
    let is_possible = (tone.curves & bit) != 0u;
    return is_the_only_one | (is_possible & (tone.curve == f32(curve)));
}

// From light to encoded values.
fn fxrun_tone(light: vec3f, tone: fxrun_Tone) -> vec3f {
    var c = clamp(light * tone.exposure, vec3f(), vec3f(1e9));
    if fxrun_is_curve(tone, FXRUN_REINHARD) {
        c /= 1.0 + c;
    } else if fxrun_is_curve(tone, FXRUN_ACES) {
        c = fxrun_aces(c);
    } else if fxrun_is_curve(tone, FXRUN_NEUTRAL) {
        c = fxrun_neutral(c);
    }
    return fxrun_encode_unit(saturate(c));
}

fn fxrun_display(c: vec4f, tone: fxrun_Tone) -> vec4f {
    if FXRUN_OPAQUE {
        return vec4f(fxrun_tone(c.rgb, tone), 1.0);
    }
    let alpha = fxrun_curve_alpha(c.a, brightest(c.rgb));
    return vec4f(alpha * fxrun_tone(c.rgb / alpha, tone), c.a);
}

// Linear light, with the background behind whatever an effect has uncovered.
fn fxrun_light(c: vec4f) -> vec4f {
    if FXRUN_OPAQUE {
        let whole = over(c, vec4f(fxrun_frame.background, 1.0)).rgb;
        return vec4f(select(srgb_decode(whole), whole, FXRUN_LINEAR), 1.0);
    }
    return select(fxrun_picture_to_linear(c), c, FXRUN_LINEAR);
}

// `decoded` is for a target that encodes what it is given by itself.
fn fxrun_encode(encoded: vec4f, pixel: vec2f, straight_alpha: bool, decoded: bool) -> vec4f {
    var c = saturate(encoded);
    if FXRUN_OPAQUE {
        c = vec4f(encoded.rgb + fxrun_frame.encoded_background * (1.0 - c.a), 1.0);
    } else if straight_alpha {
        // Alpha is rounded first, so that the stored colour times the stored alpha is right.
        let steps = select(65535.0, 255.0, fxrun_frame.dither > 0.0);
        let exact_alpha = presence(c);
        let alpha = round(exact_alpha * steps) / steps;
        let is_raised_by_light = exact_alpha > c.a;
        let color = saturate(c.rgb / select(exact_alpha, alpha, is_raised_by_light));
        c = vec4f(select(color, vec3f(), alpha == 0.0), alpha);
    }
    // Interleaved gradient noise: even, still, and too small to move an exact code.
    let noise = fract(52.9829189 * fract(dot(floor(pixel), vec2f(0.06711056, 0.00583715)))) - 0.5;
    let rgb = saturate(c.rgb + noise * fxrun_frame.dither);
    return vec4f(select(rgb, srgb_decode(rgb), decoded), c.a);
}

// WebGPU leaves a canvas's colour undefined where it is above its alpha, so light raises alpha.
fn fxrun_encode_composited(encoded: vec4f, pixel: vec2f, decoded: bool) -> vec4f {
    let c = fxrun_encode(encoded, pixel, true, false);
    let rgb = c.rgb * c.a;
    return vec4f(select(rgb, srgb_decode(rgb), decoded), c.a);
}
