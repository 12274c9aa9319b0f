//! doc = "Streaks the picture away from a point."
//! example = "ZoomBlur(strength: 0.25)"
//! fades_itself = true
//! [params]
//! strength = { default = 0.12, doc = "The streaks' length, as a share of the distance to the centre. Negative streaks inward." }
//! center = { type = "point", doc = "Where they come from: the host's origin unless written." }
//! inner_radius = { default = 0, min = 0, unit = "lp", doc = "A sharp circle in the middle." }
//! radius = { default = -1, unit = "lp", doc = "Where the blur ends; negative is nowhere." }
//! expand_from_center = { type = "bool", doc = "The radius grows with the intensity." }
//! max_kernel_size = { type = "int", default = 32, min = 1, max = 4096, doc = "Samples along a streak." }

fn effect(p: vec2f) -> vec4f {
    let outward = p - params.center;
    let r = length(outward);
    let expansion = select(1.0, pow(fx.intensity, 1.35), params.expand_from_center);
    let rim = max(1.0, params.radius * expansion);
    let outer = select(saturate((1.15 - r / rim) / 0.3), 1.0, params.radius < 0.0);
    let near_middle = saturate((r / max(params.inner_radius, 1e-6) - 0.85) / 0.3);
    let k = select(outer, near_middle, r < 1.15 * params.inner_radius);
    let count = f32(params.max_kernel_size);
    let streak = outward * (fx.intensity * params.strength * k);
    var sum = vec4f();
    var total = 0.0;
    for (var index = 0.0; index < count && index <= count * k + 1.0; index += 1.0) {
        let u = (index + 0.5) / count;
        sum += source_clamped(p - streak * u) * (u * (1.0 - u));
        total += u * (1.0 - u);
    }
    return sum / total;
}
