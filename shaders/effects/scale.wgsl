//! doc = "Resizes the picture about its middle, keeping texels square."
//! example = "Scale(factor: 1.5)"
//! fades_itself = true
//! grows = true
//! bounds = ["ceil(frame_x * (1 + intensity * (factor - 1)) - 0.0001)", "ceil(frame_y * (1 + intensity * (factor - 1)) - 0.0001)"]
//! [params]
//! factor = { default = 1, above = 0, doc = "The new size over the old." }

fn effect(p: vec2f) -> vec4f {
    return source_nearest(p / mix(1.0, params.factor, fx.intensity));
}
