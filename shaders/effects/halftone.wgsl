//! doc = "Black dots on white, as in newsprint."
//! space = "display"
//! local = true
//! [params]
//! size = { default = 6, min = 1, out_of_range = "correct", unit = "px", doc = "The dots' spacing." }
//! amount = { default = 1, min = 0, max = 1, doc = "How much of it shows." }
//! angle = { default = 0, unit = "degrees", doc = "Turns the grid." }

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let gap = length(fract(rotate(from_top_left(p), params.angle) / params.size) - 0.5);
    let radius = (1.0 - luma(c.rgb)) / 2.0;
    let soft = max(0.02, 0.5 / (params.size * fx.density));
    let paper = presence(c) * smoothstep(radius - soft, radius + soft, gap);
    return vec4f(mix(c.rgb, vec3f(paper), params.amount), c.a);
}
