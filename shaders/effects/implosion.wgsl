//! doc = "Sucks the picture into a dark, swirling point."
//! example = "Implosion(radius: 100, swirl: 90)"
//! fades_itself = true
//! [params]
//! center = { type = "point", doc = "The point: the host's origin unless written." }
//! radius = { default = 180, above = 0, unit = "lp", doc = "How far out it pulls." }
//! strength = { default = 0.8, doc = "How hard it pulls." }
//! darkness = { default = 0.9, min = 0, max = 1, doc = "How dark the middle gets." }
//! swirl = { default = 20.0535, unit = "degrees", doc = "How far the middle turns, counter-clockwise." }
//! expand_from_center = { type = "bool", doc = "It spreads outward as the intensity grows." }

fn effect(p: vec2f) -> vec4f {
    let outward = p - params.center;
    let u = length(outward) / params.radius;
    let front = pow(fx.intensity, 1.35);
    let reached = select(1.0, 1.0 - smoothstep(front, front + 0.18, u), params.expand_from_center);
    let pull = fx.intensity * reached * (1.0 - smoothstep(0.0, 1.0, u));
    let stretch = 1.0 + params.strength * pull * (1.5 - 0.5 * u);
    let c = source_clamped(params.center + rotate(outward, -params.swirl * pull) * stretch);
    let core = fx.intensity * reached * (1.0 - smoothstep(0.0, 0.32, u));
    return vec4f(c.rgb * (1.0 - params.darkness * (0.3 * pull + 0.7 * core)), c.a);
}
