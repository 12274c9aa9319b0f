//! doc = "Sways each row sideways, with crests that travel upward."
//! fades_itself = true
//! local = true
//! extends_edge = true
//! reach = "ceil(abs(intensity * amplitude)) + 2"
//! [params]
//! amplitude = { default = 6, unit = "px", doc = "How far a row sways." }
//! wavelength = { default = 40, min = 1, out_of_range = "correct", unit = "px", doc = "The distance between crests." }
//! speed = { default = 1, integrate = true, doc = "Cycles a second." }

fn effect(p: vec2f) -> vec4f {
    let phase = (fx.bounds.y / 2.0 - p.y) / params.wavelength + params.speed_cycles;
    return source(p + vec2f(fx.intensity * params.amplitude * sin(TAU * phase), 0.0));
}
