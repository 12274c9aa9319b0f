//! doc = "Bright parts bleed light into their surroundings."
//! example = "Bloom(threshold: 0.3, bloom_scale: 1.5)"
//! fades_itself = true
//! local = true
//! runs_at_zero = "brightness - 1"
//! reach = "3.3 * kawase(blur, quality) + 2 + sign(scatter) * view"
//! [params]
//! threshold = { default = 0.5, doc = "The lightness above which a pixel blooms." }
//! bloom_scale = { default = 1, doc = "The strength of the halo." }
//! brightness = { default = 1, min = 0, doc = "Multiplies the picture under the halo." }
//! blur = { default = 8, min = 0, unit = "lp", doc = "The width of the halo." }
//! quality = { type = "int", default = 4, min = 1, doc = "Widens the halo as that many blur passes would, at no cost." }
//! knee = { default = 0, min = 0, doc = "Eases the threshold in over this much lightness to either side." }
//! scatter = { default = 0, min = 0, max = 1, doc = "Adds ever wider, fainter halos up to the whole frame, as a lens does." }
//! [blurs.halo]
//! of = "bright"
//! sigma = "kawase(blur, quality)"
//! scatter = "scatter"

fn bright(c: vec4f) -> vec4f {
    let beyond = (brightest(c.rgb) + dimmest(c.rgb)) / 2.0 - params.threshold;
    let knee = max(params.knee, 1e-6);
    let share = select(f32(beyond > 0.0), smoothstep(-knee, knee, beyond), params.knee > 0.0);
    return vec4f(c.rgb * share, 0.0);
}

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    return vec4f(params.brightness * c.rgb + fx.intensity * params.bloom_scale * halo(p).rgb, c.a);
}
