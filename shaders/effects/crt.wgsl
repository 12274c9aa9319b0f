//! doc = "An old television: grain, dark corners and rolling scan lines."
//! example = "Crt(line_width: 3, line_contrast: 0.5)"
//! space = "display"
//! [params]
//! curvature = { default = 1, min = 0, doc = "How much the lines bend. The picture does not." }
//! line_width = { default = 1, min = 0, unit = "px", doc = "The lines' spacing; 0 is no lines." }
//! line_contrast = { default = 0.25, min = 0, max = 1, doc = "The lines' strength." }
//! vertical_line = { type = "bool", doc = "Turns the lines upright." }
//! noise = { default = 0.3, min = 0, max = 1, doc = "The grain's strength." }
//! vignetting = { default = 0.3, min = 0, max = 1, doc = "How far in the corners darken." }
//! vignetting_alpha = { default = 1, min = 0, max = 1, doc = "How dark they get." }

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let q = from_top_left(p);
    var rgb = c.rgb + params.noise * (random(q, fx.tick) - 0.5) * c.a;
    rgb *= edge_shade(length(p) / fx.size.x, params.vignetting, params.vignetting_alpha, 0.3);
    let share = p / fx.size;
    let curved = 0.935 + 0.25 * params.curvature * length(share * share);
    let bend = select(1.0, curved, params.curvature > 0.0);
    let across = select(vec2f(-p.y, q.y), vec2f(p.x, q.x), params.vertical_line);
    let phase = 1.2 * across.x * bend * 2.0 / max(params.line_width, 2.0);
    let wave = cos(phase - TAU * cycles(1.0 / TAU));
    let grille = 0.99 + 0.015 * ceil(4.0 * fract(across.y / 4.0));
    let lines = (1.0 + 0.5 * params.line_contrast * wave) * grille;
    return vec4f(rgb * select(1.0, lines, params.line_width > 0.0), c.a);
}
