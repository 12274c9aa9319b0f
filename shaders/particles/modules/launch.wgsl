// Scales and turns the part of the velocity that a particle was launched with.

#import particles/mover
#import particles/turning
#import pipeline/module_values

fn changed_launch(mover: Mover, own: LaunchValues) -> vec3f {
    let turn = rotation_about(plane_normal(mover.born.axes), own.steer);
    return turn * mover.born.launch * own.speed_scale;
}

// It has a formula only if at most one of the damping and the scale changes the speed over time.
fn launch_travel(mover: Mover, so_far: Motion) -> Motion {
    let damping = Pull(vec3f(), gravity_values(mover).damping);
    var mean_change: Motion;
    mean_change.velocity = changed_launch(mover, launch_mean_values(mover)) - mover.born.launch;
    let change = changed_launch(mover, launch_values(mover)) - mover.born.launch;

    var motion = so_far;
    motion.offset += integrate(mean_change, damping, mover.age).offset;
    motion.velocity += change * exp(-damping.damping * mover.age);
    return motion;
}

// Its attribute has what has been added to the velocity, and in w the share that damping has taken.
fn launch_before(mover: Mover, so_far: Motion) -> Motion {
    var motion = so_far;
    // After a bounce, the launch is no part of its velocity.
    if (motion.flags & COLLIDED) == 0u {
        let added = motion.attributes[LAUNCH_ATTRIBUTE];
        let change = changed_launch(mover, launch_values(mover)) - mover.born.launch;
        let wanted = change * (1.0 - added.w);
        motion.velocity += wanted - added.xyz;
        motion.attributes[LAUNCH_ATTRIBUTE] = vec4f(wanted, added.w);
    }
    return motion;
}

fn launch_after(mover: Mover, so_far: Motion) -> Motion {
    let kept = exp(-mover.pull.damping * mover.seconds);
    let added = so_far.attributes[LAUNCH_ATTRIBUTE];
    var motion = so_far;
    motion.attributes[LAUNCH_ATTRIBUTE] = vec4f(added.xyz * kept, 1.0 - (1.0 - added.w) * kept);
    return motion;
}
