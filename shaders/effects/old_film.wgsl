//! doc = "Sepia, dark corners, scratches and grain."
//! space = "display"
//! [params]
//! sepia = { default = 0.3, min = 0, max = 1, doc = "How brown it is. Any amount above 0 removes the original colour." }
//! noise = { default = 0.3, min = 0, max = 1, doc = "The grain's strength." }
//! noise_size = { default = 1, min = 0, unit = "px", doc = "The side of a grain; 0 is none." }
//! scratch = { default = 0.5, min = -1, max = 1, doc = "Bright scratches, or dark ones if negative." }
//! scratch_density = { default = 0.3, min = 0, max = 1, doc = "How often and how close together they come." }
//! scratch_width = { default = 1, min = 0, unit = "px", doc = "Their width." }
//! vignetting = { default = 0.3, min = 0, max = 1, doc = "How far in the corners darken." }
//! vignetting_alpha = { default = 1, min = 0, max = 1, doc = "How dark they get." }
//! vignetting_blur = { default = 1, min = 0, max = 1, doc = "How gradually." }

// What this tick's scratches multiply the colour by.
fn scratches(q: vec2f) -> f32 {
    let luck = vec3f(
        random(vec2f(1.0), fx.tick),
        random(vec2f(2.0), fx.tick),
        random(vec2f(3.0), fx.tick),
    );
    let density = max(params.scratch_density, 1e-6);
    let k = luck.x / density;
    let in_patch = distance(q / fx.size, vec2f(k, abs(round(luck.y) - k))) < 0.4 + 0.6 * luck.x;
    let spacing = fx.size.x / (10.0 * density);
    let gap = abs(fract(q.x / spacing + luck.z) - 0.5) * spacing;
    let width = params.scratch_width * (0.75 + luck.x) * fx.density;
    let cover = min(saturate(width / 2.0 - gap * fx.density + 0.5), width);
    let lightening = min(1.1 + params.scratch, 2.0);
    let factor = select(saturate(1.1 + params.scratch), lightening, params.scratch > 0.0);
    return mix(1.0, factor, cover * f32(luck.x < params.scratch_density && in_patch));
}

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let q = from_top_left(p);
    var rgb = straight(c);
    let grey = (rgb.r + rgb.g + rgb.b) / 3.0;
    let brown = vec3f(112.0, 66.0, 20.0) / 255.0;
    let toned = select(1.0 - 2.0 * (1.0 - grey) * (1.0 - brown), 2.0 * grey * brown, grey <= 0.5);
    rgb = select(rgb, mix(vec3f(grey), toned, params.sepia), params.sepia > 0.0);
    let from_middle = length(p) / fx.size.x;
    let vignette = edge_shade(
        from_middle,
        params.vignetting,
        params.vignetting_alpha,
        params.vignetting_blur,
    );
    rgb *= vignette * scratches(q);
    let speck = random(q / max(params.noise_size, 1e-3), ~fx.tick) - 0.5;
    let grain = params.noise * speck * f32(params.noise_size > 0.0);
    return recolor(c, rgb) + vec4f(vec3f(grain * c.a), 0.0);
}
