//! doc = "Burns the picture away along a glowing edge. The intensity is its progress."
//! example = "Dissolve(intensity: 0.45)"
//! fades_itself = true
//! local = true
//! [params]
//! edge_color = { type = "color", default = "#67e8f9", doc = "The edge's colour." }
//! edge_width = { default = 0.08, min = 0.001, max = 0.5, doc = "The edge's width, as a share of the progress." }
//! noise_scale = { default = 12, above = 0, unit = "lp", doc = "The size of the holes." }
//! softness = { default = 0.025, min = 0.001, max = 0.25, doc = "How gradually a pixel goes." }
//! seed = { default = 0, doc = "Picks the pattern." }

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let g = (vec2f(p.x, -p.y) + fx.bounds / 2.0) / params.noise_scale;
    let seed = bitcast<u32>(params.seed);
    let n = 0.72 * value_noise(g, seed) + 0.28 * value_noise(2.07 * g + vec2f(19.1, 7.7), seed);
    let front = mix(-params.softness, 1.0 + params.softness, fx.intensity);
    let left = smoothstep(front - params.softness, front + params.softness, n);
    let edge = left * (1.0 - smoothstep(0.0, params.edge_width, abs(n - front)));
    return recolor(c, mix(straight(c), params.edge_color.rgb, edge * params.edge_color.a)) * left;
}
