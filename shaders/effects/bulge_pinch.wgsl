//! doc = "Swells or pinches a circle of the picture."
//! fades_itself = true
//! [params]
//! strength = { default = 1, doc = "1 bulges and −1 pinches; more is allowed." }
//! radius = { default = 100, min = 0, unit = "lp", doc = "The circle's radius." }
//! center = { type = "point", doc = "The circle's middle: the host's origin unless written." }

fn effect(p: vec2f) -> vec4f {
    let strength = fx.intensity * params.strength;
    let outward = p - params.center;
    let u = clamp(length(outward) / max(params.radius, 1e-6), 1e-6, 1.0);
    let bulge = mix(1.0, smoothstep(0.0, 1.0, u * u), 0.75 * strength);
    let pinch = mix(1.0, min(pow(u, 0.75 * strength), 1e9), 1.0 - u);
    return source_clamped(params.center + outward * select(pinch, bulge, strength > 0.0));
}
