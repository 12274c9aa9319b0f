//! doc = "Barrel or pincushion distortion of the whole frame, zoomed so that no edge shows."
//! example = "Lens(distortion: 0.6)"
//! fades_itself = true
//! [params]
//! distortion = { default = 0.2, min = -1, max = 10, doc = "Barrel if positive, pincushion if negative." }
//! fringe = { default = 0, min = -1, max = 1, doc = "Colour fringes toward the edges: how much larger the red picture is, and smaller the blue." }

fn effect(p: vec2f) -> vec4f {
    let corner = dot(fx.size, fx.size) / 4.0;
    // A third of the pincushion is as far as it can go before the picture folds over.
    let k = fx.intensity * params.distortion * select(1.0 / 3.0, 1.0, params.distortion > 0.0);
    let nearest_edge = min(fx.size.x, fx.size.y) / 2.0;
    let held = select(nearest_edge * nearest_edge / corner, 1.0, k > 0.0);
    let bent = p * (1.0 + k * dot(p, p) / corner) / (1.0 + k * held);
    let fringe = fx.intensity * params.fringe;
    let c = source_clamped(bent);
    let red = source_clamped(bent * (1.0 - fringe)).r;
    let blue = source_clamped(bent * (1.0 + fringe)).b;
    return vec4f(red, c.g, blue, c.a);
}
