// A limit on speed.

#import particles/mover
#import particles/turning
#import pipeline/module_values

// It comes after all other pulls, and takes away what would end the step too fast.
fn max_speed_pull(mover: Mover, so_far: Pull) -> Pull {
    let seconds = max(mover.seconds, 1e-9);
    let unlimited = integrate(mover.motion, so_far, seconds).velocity;
    let excess = max(length(unlimited) - max_speed_values(mover).speed, 0.0);
    let braking = unit_or(unlimited, vec3f()) * (excess / seconds);
    return Pull(so_far.acceleration - braking, so_far.damping);
}
