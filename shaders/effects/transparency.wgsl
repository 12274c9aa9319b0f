//! doc = "Makes the picture see-through."
//! local = true
//! [params]
//! alpha = { default = 0.5, min = 0, max = 1, doc = "The opacity that is left." }

fn effect(p: vec2f) -> vec4f {
    return source(p) * params.alpha;
}
