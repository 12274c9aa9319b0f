//! doc = "Flashes toward a colour and back, once at each beginning or trigger."
//! example = "HitFlash(duration: 2)"
//! space = "display"
//! fades_itself = true
//! local = true
//! lasts = "duration"
//! [params]
//! color = { type = "color", default = "#ffffff", doc = "The colour that is added." }
//! duration = { default = 0.12, above = 0, unit = "seconds", doc = "The length of the flash." }
//! peak = { default = 1, min = 0, max = 1, doc = "Its strength halfway through." }

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let ramp = params.peak * saturate(1.0 - abs(2.0 * fx.time / params.duration - 1.0));
    return recolor(c, straight(c) + fx.intensity * ramp * params.color.a * params.color.rgb);
}
