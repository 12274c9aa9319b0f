// Turns a particle's offset from where the emitter was at its birth.

#import particles/mover
#import particles/turning
#import pipeline/module_values
#import pipeline/particle_features

// Its attribute has the degrees so far.
fn orbit_after(mover: Mover, so_far: Motion) -> Motion {
    var motion = so_far;
    motion.attributes[ORBIT_ATTRIBUTE].x += orbit_values(mover).speed * mover.seconds;
    return motion;
}

fn orbit_place(mover: Mover, so_far: Placed) -> Placed {
    let own = orbit_values(mover);
    let born = mover.born;
    var degrees = mover.motion.attributes[ORBIT_ATTRIBUTE].x;
    if !STEPPED {
        degrees = orbit_mean_values(mover).speed * mover.age;
    }
    let axis = unit_or(born.axes * own.axis, vec3f(0.0, 0.0, 1.0)) * born.handedness;
    let offset = so_far.position - born.origin;
    // On the axis, a particle goes out the way that it was launched.
    let launched = unit_or(born.direction - axis * dot(born.direction, axis), vec3f());
    let outward = unit_or(offset - axis * dot(offset, axis), launched);

    let turn = rotation_about(axis, degrees);
    let turned = turn * (offset + outward * (own.radius * born.scale));
    let velocity = turn * so_far.velocity + cross(axis, turned) * radians(own.speed);
    return Placed(born.origin + turned, velocity, so_far.custom);
}
