// A particle at the frame's instant.

#import particles/birth
#import particles/cap
#import particles/job
#import particles/motion
#import particles/mover
#import particles/turning
#import pipeline/particle_features
#import shared/particles

// A particle whose age is its lifetime is dead, however the two were rounded.
const JUST_UNDER_ONE = 0.9999995;

struct Living {
    alive: bool,
    // Whether it would be, but for `max_particles`.
    is_replaced: bool,
    born: Born,
    position: vec3f,
    velocity: vec3f,
    // Its velocity, or at rest the direction that it last had.
    heading: vec3f,
    age: f32,
    // The share of its life that is over.
    life: f32,
    // The trail points that it has dropped.
    dropped: u32,
    custom: vec4f,
}

fn living(task: Task) -> Living {
    let job = task.job;
    let born = spawn(job, task.index);
    let fraction = frame_fraction(job);
    var mover: Mover;
    // Without steps, only what keeps a direction brings a particle to rest.
    var last_velocity = born.velocity;
    if STEPPED {
        // The stored state is at the start of the frame's step.
        let start = stored(task.state);
        mover = mover_at(job, born, advance(job, born, start, 0, fraction), 0, fraction);
        mover.motion.velocity += flow;
        last_velocity = start.velocity;
    } else {
        mover = foreseen(job, born, 0, fraction);
    }
    let seen = placed(mover);

    var particle: Living;
    let is_in_its_life = born.id != 0u && mover.age < born.lifetime * JUST_UNDER_ONE;
    particle.alive = is_in_its_life && (mover.motion.flags & DEAD) == 0u;
    if LINKED && particle.alive {
        particle.is_replaced = is_replaced(job, task.index);
        particle.alive = !particle.is_replaced;
    }
    particle.born = born;
    particle.position = seen.position + born.followed;
    particle.velocity = seen.velocity;
    particle.heading = seen.velocity;
    if STYLED && !is_moving(seen.velocity) {
        particle.heading = unit_or(last_velocity, vec3f());
    }
    particle.custom = seen.custom;
    particle.age = mover.age;
    particle.life = life_at(mover);
    particle.dropped = mover.motion.flags / ONE_TRAIL_POINT;
    return particle;
}
