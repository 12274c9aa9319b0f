//! doc = "Moves the red and the blue picture apart."
//! fades_itself = true
//! local = true
//! extends_edge = true
//! reach = "abs(intensity * separation) + 1"
//! [params]
//! separation = { default = 4, unit = "lp_x", doc = "How far red moves right, and blue left." }

fn effect(p: vec2f) -> vec4f {
    let shift = vec2f(fx.intensity * params.separation, 0.0);
    let c = source(p);
    return vec4f(source(p - shift).r, c.g, source(p + shift).b, c.a);
}
