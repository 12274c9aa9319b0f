//! doc = "Shades of one colour: black stays black, and white becomes the colour."
//! example = 'Colorize(color: "#f2c14e")'
//! space = "display"
//! local = true
//! [params]
//! color = { type = "color", required = true, doc = "What white becomes." }
//! strength = { default = 1, min = 0, max = 1, doc = "How much of it shows." }

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    return vec4f(mix(c.rgb, luma(c.rgb) * params.color.rgb, params.strength * params.color.a), c.a);
}
