//! doc = "Blurs along one axis, and by another amount across it."
//! fades_itself = true
//! local = true
//! extends_edge = true
//! reach = "(1 - repeat_edge_pixels) * (6.7 * intensity * max(scale_x, scale_y) * max(abs(strength), abs(perpendicular_strength)) + 2)"
//! [params]
//! strength = { default = 12, doc = "The blur along the axis, in lp." }
//! axis = { type = "keyword", values = ["Horizontal", "Vertical"], doc = "The axis." }
//! perpendicular_strength = { default = 0, doc = "The blur across it, in lp." }
//! quality = { type = "int", default = 2, min = 1, doc = "Changes nothing: the blur is always smooth." }
//! kernel_size = { type = "int", default = 5, min = 5, max = 15, step = 2, doc = "Widens the blur as that many taps would, at no cost." }
//! repeat_edge_pixels = { type = "bool", doc = "Repeats the frame's edge instead of fading out. On the whole view or an opaque file it always does." }
//! [blurs.blurred]
//! # The σ of a σ = 2 Gaussian cut to 5, 7, … 15 taps is 1.29, 1.65, 1.86, 1.97, 2.01, 2.02.
//! sigma = "intensity * scale_x * abs(strength * (1 - axis) + perpendicular_strength * axis) * (2.02 - 0.73 * 0.506 ^ (((kernel_size - 5) / 2) ^ 1.25))"
//! sigma_y = "intensity * scale_y * abs(strength * axis + perpendicular_strength * (1 - axis)) * (2.02 - 0.73 * 0.506 ^ (((kernel_size - 5) / 2) ^ 1.25))"
//! repeat_edge = "repeat_edge_pixels"

fn effect(p: vec2f) -> vec4f {
    return blurred(p);
}
