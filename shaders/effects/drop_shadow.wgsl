//! doc = "A soft copy of the silhouette behind it."
//! example = "DropShadow(offset: (10, -10), alpha: 0.9)"
//! fades_itself = true
//! local = true
//! grows = true
//! runs_at_zero = "shadow_only"
//! reach = "max(abs(offset_x), abs(offset_y)) + 3.3 * kawase(blur, quality) + 2"
//! [params]
//! offset = { type = "vec2", default = [4, -4], unit = "lp", doc = "Where the shadow falls." }
//! color = { type = "color", default = "#000000", doc = "The shadow's colour." }
//! alpha = { default = 0.5, min = 0, max = 1, doc = "The shadow's opacity." }
//! blur = { default = 4, min = 0, unit = "lp", doc = "Its softness." }
//! quality = { type = "int", default = 3, min = 1, doc = "Softens it as that many blur passes would, at no cost." }
//! shadow_only = { type = "bool", doc = "Shows the shadow alone." }
//! [blurs.soft]
//! sigma = "kawase(blur, quality)"
//! rough = true

fn effect(p: vec2f) -> vec4f {
    let cover = fx.intensity * params.alpha * soft(p - params.offset).a;
    let shadow = premultiply(params.color) * cover;
    return over(select(source(p), vec4f(), params.shadow_only), shadow);
}
