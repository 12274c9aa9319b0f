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
//! [stages.short]
//! of = "short_streak"

// How much of its whole length the streak at `p` has.
fn share_at(p: vec2f) -> f32 {
    let r = distance(p, params.center);
    let expansion = select(1.0, pow(fx.intensity, 1.35), params.expand_from_center);
    let rim = max(1.0, params.radius * expansion);
    let outer = select(saturate((1.15 - r / rim) / 0.3), 1.0, params.radius < 0.0);
    let near_middle = saturate((r / max(params.inner_radius, 1e-6) - 0.85) / 0.3);
    return select(outer, near_middle, r < 1.15 * params.inner_radius);
}

// A short streak of this many samples stands for each of the long one's. Few samples are meant to
// show, and the short streaks of a very strong blur would differ too much in length.
fn short_samples() -> f32 {
    let can_share = params.max_kernel_size >= 24 && abs(params.strength) <= 0.4;
    return select(1.0, floor(sqrt(f32(params.max_kernel_size) / 2.0)), can_share);
}

fn long_samples() -> f32 {
    return ceil(f32(params.max_kernel_size) / short_samples());
}

// The part of a streak that is sampled, which is less where it is short.
fn sampled_part(share: f32) -> f32 {
    let count = f32(params.max_kernel_size);
    return min(floor(count * share + 2.0) / count, 1.0);
}

fn short_streak(p: vec2f) -> vec4f {
    let share = share_at(p);
    let strength = fx.intensity * params.strength * share;
    // It is read from further out, by half a streak on average.
    let outward = (p - params.center) / max(1.0 - strength / 2.0, 0.5);
    let streak = outward * (strength * sampled_part(share) / long_samples());
    let count = short_samples();
    var sum = vec4f();
    var index = 0.5;
    loop {
        sum += source_clamped(p + streak * (index / count - 0.5));
        index += 1.0;
        continuing { break if index > count; }
    }
    return sum / count;
}

fn effect(p: vec2f) -> vec4f {
    let share = share_at(p);
    let streak = (p - params.center) * (fx.intensity * params.strength * share);
    let part = sampled_part(share);
    let count = select(long_samples(), round(long_samples() * part), short_samples() == 1.0);
    var sum = vec4f();
    var total = 0.0;
    var index = 0.5;
    loop {
        let u = part * index / count;
        sum += short_clamped(p - streak * u) * (u * (1.0 - u));
        total += u * (1.0 - u);
        index += 1.0;
        continuing { break if index > count; }
    }
    return sum / total;
}
