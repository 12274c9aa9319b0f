// A particle at the frame's instant.

#import particles/birth
#import particles/cap
#import particles/forces
#import particles/job
#import particles/motion
#import pipeline/particle_features
#import shared/particles

// A particle whose age is its lifetime is dead, however the two were rounded.
const JUST_UNDER_ONE = 0.9999995;

struct Living {
    alive: bool,
    born: Born,
    motion: Motion,
    age: f32,
    // Its velocity with the noise's part. If it is `HEADED` and at rest: the last that it had.
    heading: vec3f,
}

fn living(task: Task) -> Living {
    let job = task.job;
    let born = spawn(job, task.index);
    let steps = f32(born.ago) + (jobs[job].fraction - born.fraction);
    let age = max(steps, 0.0) * jobs[job].step_seconds;
    var motion = at_birth(born);
    var alive = born.id != 0u && age < born.lifetime * JUST_UNDER_ONE;
    if STEPPED {
        // The stored state is at the start of the frame's step.
        motion = stored(task.state);
        alive = alive && (motion.flags & DEAD) == 0u;
        motion = advance(job, born, motion, 0, jobs[job].fraction);
        alive = alive && (motion.flags & DEAD) == 0u;
    } else {
        motion = integrate(motion, constant_pull(job), age);
    }
    if LINKED && alive {
        alive = !is_replaced(job, task.index);
    }
    var heading = motion.velocity + flow;
    if STYLED && has_flag(job, HEADED) && !is_moving(heading) {
        // Without steps, only damping brings it to rest, and that keeps its direction.
        heading = born.velocity;
        if STEPPED {
            heading = states[heading_state(task)].xyz;
        }
    }
    return Living(alive, born, motion, age, heading);
}
