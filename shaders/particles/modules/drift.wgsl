// A velocity that is added, and is not damped.

#import particles/mover
#import pipeline/module_values

fn drift_flow(mover: Mover, so_far: vec3f) -> vec3f {
    return so_far + drift_values(mover).velocity;
}

fn drift_travel(mover: Mover, so_far: Motion) -> Motion {
    var motion = so_far;
    motion.offset += drift_mean_values(mover).velocity * mover.age;
    motion.velocity += drift_values(mover).velocity;
    return motion;
}
