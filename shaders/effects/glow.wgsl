//! doc = "A halo of colour outside the silhouette, inside it, or both."
//! example = 'Glow(color: "#40c0ff", distance: 20)'
//! fades_itself = true
//! local = true
//! grows = true
//! runs_at_zero = "knockout"
//! reach = "1.2 * distance + 3"
//! [params]
//! color = { type = "color", default = "#ffffff", doc = "The halo's colour." }
//! distance = { default = 10, min = 0, unit = "lp", doc = "How far it reaches." }
//! outer_strength = { default = 4, doc = "Its strength outside the silhouette." }
//! inner_strength = { default = 0, doc = "Its strength inside." }
//! alpha = { default = 1, min = 0, max = 1, doc = "Its opacity." }
//! quality = { default = 0.1, min = 0, max = 1, doc = "Changes nothing: the halo is always smooth." }
//! knockout = { type = "bool", doc = "Shows the halo alone." }
//! # Two Gaussians, fitted to a mean whose weight falls evenly along each ray.
//! [blurs.near]
//! sigma = "0.0916 * (distance + 1.5 * scale)"
//! rough = true
//! [blurs.far]
//! sigma = "0.3263 * (distance + 1.5 * scale)"
//! rough = true

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let around = mix(near(p).a, far(p).a, 0.784);
    let alpha = params.alpha * params.color.a;
    let inner = fx.intensity * params.inner_strength * alpha * (1.0 - around) * c.a;
    let outer = fx.intensity * params.outer_strength * alpha * around * (1.0 - c.a);
    let tint = vec4f(params.color.rgb, alpha);
    let lit = mix(c, tint, min(1.0, inner));
    let glow_alone = vec4f(tint.rgb, 1.0) * min(inner + outer, 1.0);
    return select(lit + tint * min(outer, 1.0 - lit.a), glow_alone, params.knockout);
}
