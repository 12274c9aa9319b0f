//! doc = "A hard, pixel-exact line around the silhouette, for pixel art."
//! example = 'Border(color: "white", width: 2)'
//! local = true
//! grows = true
//! reach = "width * scale"
//! [params]
//! color = { type = "color", default = "#000000", doc = "The line's colour." }
//! alpha = { default = 1, min = 0, max = 1, doc = "The line's opacity." }
//! width = { type = "int", default = 1, min = 1, doc = "Steps left, right, up and down from the silhouette, in lp." }
//! border_only = { type = "bool", doc = "Shows the line alone." }
//! [distance]
//! within = "width * scale"
//! metric = "steps"

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let width = f32(params.width) * (fx.scale.x + fx.scale.y) / 2.0;
    let cover = saturate((width - silhouette_distance(p)) * fx.density + 1.0) * f32(c.a <= 0.002);
    let inside = select(c, vec4f(), params.border_only);
    return inside + premultiply(params.color) * (params.alpha * cover);
}
