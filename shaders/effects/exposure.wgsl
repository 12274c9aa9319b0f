//! doc = "Multiplies the light: the way to change the exposure inside a box or a sphere."
//! example = "Exposure(amount: 3)"
//! local = true
//! [params]
//! amount = { default = 1, min = 0, doc = "2 is one stop brighter." }

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    return vec4f(c.rgb * params.amount, c.a);
}
