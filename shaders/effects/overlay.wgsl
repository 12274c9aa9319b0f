//! doc = "Paints the picture over with one colour, keeping its silhouette."
//! example = 'Overlay(color: "crimson", alpha: 0.6)'
//! space = "display"
//! local = true
//! [params]
//! color = { type = "color", default = "#ffffff", doc = "The paint." }
//! alpha = { default = 1, min = 0, max = 1, doc = "How well it covers." }

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    return recolor(c, mix(straight(c), params.color.rgb, params.alpha * params.color.a));
}
