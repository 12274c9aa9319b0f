//! doc = "Keeps the picture where another node's alpha is. That node is not drawn."
//! example = 'Mask(node: "hero")'
//! local = true
//! [params]
//! node = { type = "node", required = true, doc = "The name of a drawn node or a group. Added light counts as alpha." }
//! invert = { type = "bool", doc = "Keeps the picture where that node is not." }

fn effect(p: vec2f) -> vec4f {
    let alpha = presence(sample_node(p));
    return source(p) * select(alpha, 1.0 - alpha, params.invert);
}
