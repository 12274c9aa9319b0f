// A particle at the frame's instant.

#import particles/birth
#import particles/job
#import particles/motion
#import pipeline/particle_features

struct Living {
    alive: bool,
    born: Born,
    motion: Motion,
    age: f32,
}

fn living(task: Task) -> Living {
    let job = task.job;
    let born = spawn(job, task.index);
    let age = max(f32(born.ago) + (jobs[job].fraction - born.fraction), 0.0) * jobs[job].step_seconds;
    var motion = at_birth(born);
    var alive = born.id != 0u && age < born.lifetime * 0.9999995;
    if STEPPED {
        motion = stored(task.state);
        alive = alive && (motion.flags & DEAD) == 0u;
        motion = advance(job, born, motion, 0, jobs[job].fraction);
        alive = alive && (motion.flags & DEAD) == 0u;
    } else {
        motion = integrate(motion, vec4_at(jobs[job].forces), age);
    }
    if LINKED && alive {
        alive = !is_replaced(job, task.index);
    }
    return Living(alive, born, motion, age);
}
