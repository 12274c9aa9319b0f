// A steady loss of speed, down to 0.

#import particles/mover
#import particles/turning
#import pipeline/module_values

// It comes after the forces, which it can cancel but never reverse.
fn deceleration_pull(mover: Mover, so_far: Pull) -> Pull {
    let seconds = max(mover.seconds, 1e-9);
    let unbraked = integrate(mover.motion, so_far, seconds).velocity;
    let rate = min(deceleration_values(mover).rate, length(unbraked) / seconds);
    return Pull(so_far.acceleration - unit_or(unbraked, vec3f()) * rate, so_far.damping);
}

// It has a formula only on a straight way.
fn deceleration_travel(mover: Mover, so_far: Motion) -> Motion {
    let rate = deceleration_values(mover).rate;
    let speed = length(so_far.velocity);
    let way = unit_or(so_far.velocity, vec3f());
    let seconds = min(mover.age, speed / max(rate, 1e-9));
    var motion = so_far;
    motion.offset = way * (speed - rate * seconds / 2.0) * seconds;
    motion.velocity = way * max(speed - rate * mover.age, 0.0);
    return motion;
}
