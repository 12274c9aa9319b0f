//! doc = "A flat ellipse under a sprite's feet."
//! grows = true
//! reach = "max(0, max(abs(offset_x) - 0.2 * frame_x, max(0 - offset_y, offset_y + 0.2 * frame_x - frame_y))) + 1"
//! [params]
//! color = { type = "color", default = "#7ca4ae", doc = "The shadow's colour." }
//! alpha = { default = 0.4706, min = 0, max = 1, doc = "The shadow's opacity." }
//! offset = { type = "vec2", default = [0, 0], unit = "lp", doc = "Moves it from the middle of the bottom edge." }

fn effect(p: vec2f) -> vec4f {
    let radii = vec2f(0.3, 0.1) * fx.bounds.x;
    let middle = vec2f(0.0, radii.y - fx.bounds.y / 2.0) + params.offset;
    let cover = saturate(0.5 - ellipse_distance(p - middle, radii) * fx.density);
    return over(source(p), premultiply(params.color) * (params.alpha * cover));
}
