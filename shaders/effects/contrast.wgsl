//! doc = "Pushes values away from the middle, as CSS `contrast()`. After a blur, on alpha, it makes metaballs."
//! example = "Contrast(amount: 2.5)"
//! space = "display"
//! [params]
//! amount = { default = 1.5, min = 0, doc = "1 changes nothing; 0 is flat grey." }
//! channels = { type = "keyword", values = ["Color", "Alpha", "Both"], doc = "What it works on." }

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let before = vec4f(straight(c), presence(c));
    let pushed = saturate((before - 0.5) * params.amount + 0.5);
    let rgb = select(pushed.rgb, before.rgb, params.channels == CHANNELS_ALPHA);
    let alpha = select(pushed.a, before.a, params.channels == CHANNELS_COLOR);
    return vec4f(rgb, c.a / max(before.a, 1e-9)) * alpha;
}
