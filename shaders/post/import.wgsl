// Reading a picture that fxrun did not draw.

#import lib/color

// How its texels differ from the scene's.
struct fxrun_Encoding {
    needs_decoding: bool,
    needs_encoding: bool,
    has_straight_alpha: bool,
}

// Takes a texel of a host's picture or of a file to the scene's space, premultiplied.
fn fxrun_import(texel: vec4f, encoding: fxrun_Encoding, least_alpha: f32) -> vec4f {
    let stored = max(texel, vec4f());
    var rgb = select(stored.rgb, srgb_decode(stored.rgb), encoding.needs_decoding);
    rgb = select(rgb, srgb_encode(stored.rgb), encoding.needs_encoding);
    let alpha = max(min(stored.a, 1.0), least_alpha);
    rgb *= select(1.0, alpha, encoding.has_straight_alpha);
    return vec4f(min(rgb, vec3f(FXRUN_LARGEST_HALF)), alpha);
}
