//! doc = "Colour grading on the light itself."
//! example = "Adjust(hue: 120, contrast: 1.2)"
//! local = true
//! [params]
//! saturation = { default = 1, min = 0, doc = "0 is grey." }
//! contrast = { default = 1, min = 0, doc = "Stretches the light about grey 0.18." }
//! hue = { default = 0, unit = "degrees", doc = "Turns every hue." }
//! temperature = { default = 0, min = -1, max = 1, doc = "Warmer if positive, cooler if negative." }
//! gain = { type = "color", default = "#ffffff", doc = "Multiplies each channel." }

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let balance = 1.0 + params.temperature * vec3f(0.4, 0.0, -0.6);
    let gained = mix(vec3f(1.0), params.gain.rgb, params.gain.a);
    var rgb = turn_hue(straight(c), params.hue) * balance / luminance(balance) * gained;
    rgb = max(mix(vec3f(luminance(rgb)), rgb, params.saturation), vec3f(1e-12));
    return recolor(c, 0.18 * pow(rgb / 0.18, vec3f(params.contrast)));
}
