//! doc = "A Gaussian blur, as CSS `blur()`. Its cost does not grow with the radius."
//! example = "Blur(radius: 4)"
//! fades_itself = true
//! local = true
//! reach = "3.3 * intensity * radius + 2"
//! [params]
//! radius = { default = 8, min = 0, unit = "lp", doc = "The Gaussian's σ." }
//! [blurs.blurred]
//! sigma = "intensity * radius"
//! repeat_edge = "1"

fn effect(p: vec2f) -> vec4f {
    return blurred(p);
}
