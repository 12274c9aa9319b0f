//! doc = "A ring of ripples that runs out from a point, once at each beginning or trigger."
//! example = "Shockwave(speed: 40, wavelength: 60, amplitude: 10, duration: 2)"
//! fades_itself = true
//! lasts = "duration"
//! [params]
//! speed = { default = 500, min = 0, unit = "lp_x", doc = "How far the ring runs in a second." }
//! amplitude = { default = 30, unit = "lp", doc = "How far it moves the picture." }
//! wavelength = { default = 160, above = 0, unit = "lp", doc = "The ring's width." }
//! brightness = { default = 1, min = 0, doc = "Multiplies the light in the ring." }
//! radius = { default = -1, unit = "lp", doc = "Where it has faded away; 0 or less is nowhere." }
//! direction = { type = "keyword", values = ["Out", "In"], doc = "Which way it runs." }
//! duration = { default = 1, above = 0, unit = "seconds", doc = "How long it lasts." }
//! center = { type = "point", doc = "Where it starts: the host's origin unless written, or the point of a live trigger." }

fn effect(p: vec2f) -> vec4f {
    let progress = select(fx.time, params.duration - fx.time, params.direction == DIRECTION_IN);
    let ring = params.speed * progress;
    let outward = p - params.center;
    let r = length(outward);
    let u = clamp(2.0 * (r - ring) / params.wavelength, -1.0, 1.0);
    let spent = select(0.0, ring / params.radius, params.radius > 0.0);
    let w = fx.intensity * (1.0 - u * u) * max(0.0, 1.0 - spent * spent);
    let push = 1.25 * params.amplitude * w * sin(TAU / 2.0 * u) / max(r, 1e-6);
    let c = source_clamped(p + outward * push);
    return vec4f(c.rgb * mix(1.0, params.brightness, w), c.a);
}
