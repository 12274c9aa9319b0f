//! doc = "Darkens toward the edges, in a circle."
//! example = "Vignette(radius: 0.15, alpha: 0.9)"
//! space = "display"
//! local = true
//! [params]
//! radius = { default = 0.3, min = 0, max = 1, doc = "The clear middle, as a share of the frame's width." }
//! alpha = { default = 0.6, min = 0, max = 1, doc = "How dark it gets." }
//! blur = { default = 0.3, min = 0, max = 1, doc = "The width of the fade, as a share of the frame's." }

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let beyond = saturate((length(p) / fx.size.x - params.radius) / max(params.blur, 0.00001));
    return vec4f(c.rgb * (1.0 - params.alpha * beyond), c.a);
}
