//! doc = "Heat shimmer: the picture wavers under a drifting pattern."
//! example = "Haze(amplitude: 3, wavelength: 30)"
//! fades_itself = true
//! local = true
//! reach = "abs(intensity * amplitude) + 1"
//! [params]
//! amplitude = { default = 4, unit = "lp", doc = "The furthest that the picture moves." }
//! wavelength = { default = 40, above = 0, unit = "lp", doc = "The size of a ripple." }
//! velocity = { type = "vec2", default = [0, 60], unit = "lp", doc = "How far the pattern drifts in a second." }

fn effect(p: vec2f) -> vec4f {
    let speed = params.velocity / params.wavelength;
    let x = drift(-speed.x, NOISE_PERIOD);
    let y = drift(-speed.y, NOISE_PERIOD);
    let z = drift(0.3 * length(speed), NOISE_PERIOD);
    var shift = vec2f();
    // A seamless scene cross-fades two moments.
    for (var moment = 0; moment < 1 + i32(fx.loop_length > 0.0); moment++) {
        let moved = select(vec3f(x.a, y.a, z.a), vec3f(x.b, y.b, z.b), moment == 1);
        let share = select(1.0 - x.weight, x.weight, moment == 1);
        shift += gradient_noise(vec3f(p / params.wavelength, 0.0) + moved, 7u).xy * share;
    }
    let strength = fx.intensity * params.amplitude * inverseSqrt(0.3 + dot(shift, shift));
    return source_clamped(p + shift * strength);
}
