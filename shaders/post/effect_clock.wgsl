// Declared anew for each use of a shader.

var<private> fx: Fx;

// How far through its cycle something of `rate` cycles a second is, from 0 to 1. In a seamless
// scene the rate snaps so that the loop closes.
fn cycles(rate: f32) -> f32 {
    let cycles_in_loop = max(1.0, round(abs(rate) * fx.loop_length));
    let snapped = sign(rate) * cycles_in_loop / max(fx.loop_length, 1e-9);
    return fxrun_cycles(select(rate, snapped, fx.loop_length > 0.0), fx.seconds, fx.fraction);
}

// How far a pattern that repeats every `period` has scrolled at `speed`.
fn drift(speed: f32, period: f32) -> Drift {
    let here = fxrun_cycles(abs(speed) / period, fx.seconds, fx.fraction) * period * sign(speed);
    let through = (f32(fx.seconds) + fx.fraction) / max(fx.loop_length, 1e-9);
    let weight = select(0.0, smoothstep(0.0, 1.0, through), fx.loop_length > 0.0);
    return Drift(here, here - speed * fx.loop_length, weight);
}

// `p` counted from the frame's top-left corner, downward.
fn from_top_left(p: vec2f) -> vec2f {
    return vec2f(p.x, -p.y) + fx.size / 2.0;
}
