//! doc = "A ready-made look."
//! example = "ColorGrade(preset: Sepia)"
//! space = "display"
//! fades_itself = true
//! local = true
//! [params]
//! preset = { type = "keyword", values = ["Neutral", "Sepia", "Grayscale", "Negative", "Night", "Warm", "Cool"], doc = "The look." }
//! amount = { default = 1, min = 0, max = 1, doc = "How much of it shows." }

fn graded(rgb: vec3f) -> vec3f {
    switch params.preset {
        case PRESET_SEPIA: {
            return rgb * mat3x3f(0.393, 0.769, 0.189, 0.349, 0.686, 0.168, 0.272, 0.534, 0.131);
        }
        case PRESET_GRAYSCALE: { return vec3f(luma(rgb)); }
        case PRESET_NEGATIVE: { return 1.0 - rgb; }
        case PRESET_NIGHT: { return rgb * mat3x3f(-1.0, -0.5, 0.0, -0.5, 0.0, 0.5, 0.0, 0.5, 1.0); }
        case PRESET_WARM: { return rgb * vec3f(1.05, 0.864706, 0.691765); }
        case PRESET_COOL: { return rgb * vec3f(0.690196, 0.847059, 1.0); }
        default: { return rgb; }
    }
}

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    let rgb = straight(c);
    return recolor(c, mix(rgb, graded(rgb), fx.intensity * params.amount));
}
