//! doc = "Turns the picture about its middle."
//! example = "Rotation(angle: 30)"
//! fades_itself = true
//! grows = true
//! bounds = [
//!     "frame_x * abs(cos(intensity * angle)) + frame_y * abs(sin(intensity * angle))",
//!     "frame_x * abs(sin(intensity * angle)) + frame_y * abs(cos(intensity * angle))",
//! ]
//! [params]
//! angle = { default = 0, unit = "degrees", doc = "How far, counter-clockwise." }

fn effect(p: vec2f) -> vec4f {
    return source(rotate(p, -fx.intensity * params.angle));
}
