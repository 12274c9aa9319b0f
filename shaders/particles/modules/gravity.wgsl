// Gravity and damping.

#import particles/mover
#import pipeline/module_values

fn gravity_pull(mover: Mover, so_far: Pull) -> Pull {
    let own = gravity_values(mover);
    return Pull(so_far.acceleration + own.gravity, so_far.damping + own.damping);
}

fn gravity_travel(mover: Mover, so_far: Motion) -> Motion {
    return integrate(so_far, gravity_pull(mover, Pull()), mover.age);
}
