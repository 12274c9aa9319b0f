// Brings stored particles up to the frame's step, and notes what fires sub-emitters.

#import lib/hash
#import particles/birth
#import particles/job
#import particles/motion
#import pipeline/particle_features
#import shared/particles

fn leave_trail(task: Task, start: Motion) -> Motion {
    var motion = start;
    let points = jobs[task.job].trail_points;
    let left = motion.flags / ONE_TRAIL_POINT;
    let newest = states[task.state + MOTION_VEC4S + (left + points - 1u) % points].xyz;
    if left == 0u || distance(newest, motion.position) >= max(jobs[task.job].trail_distance, 1e-3) {
        states[task.state + MOTION_VEC4S + left % points] = vec4f(motion.position, 0.0);
        motion.flags += ONE_TRAIL_POINT;
    }
    return motion;
}

// Writes the events that were still open in `before`.
fn fire(task: Task, born: Born, before: u32) {
    let job = task.job;
    let replaced = replaced_at(job, task.index);
    for (var sub = 0u; sub < jobs[job].subs.y; sub++) {
        let link = vec4s[jobs[job].subs.x + sub];
        if (link.y == ON_DEATH && (before & DEAD) != 0u) || (link.y == ON_COLLISION && (before & COLLIDED) != 0u) {
            continue;
        }
        var event = step_events[link.y];
        let id = hash_with(born.id, link.w);
        let in_time = replaced.x == 0u || i32(replaced.y - event.time) >= 0;
        event.id = select(0u, id | 1u, event.id != 0u && in_time && to_unit(id) < bitcast<f32>(link.z));
        if (jobs[job].flags & LOCAL) != 0u {
            let ago = max(i32(packed_time(job, 0, 0.0) + FRACTION_MASK - event.time) >> FRACTION_BITS, 0);
            let pose = pose_at(jobs[job].poses + POSE_VEC4S * sample_of(job, ago), 1.0 - f32(event.time & FRACTION_MASK) / FRACTIONS);
            event.position = vec4f(event.position, 1.0) * pose;
            event.velocity = vec4f(event.velocity, 0.0) * pose;
        }
        events[link.x + (task.index + jobs[job].ring.x) % jobs[job].ring.y] = event;
    }
}

@compute @workgroup_size(GROUP_THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let job = task.job;
    let born = spawn(job, task.index);
    var motion = at_birth(born);
    var before = 0u;
    if born.id != 0u {
        step_events[ON_BIRTH] = event_at(job, motion, born.ago, born.fraction);
    }
    if born.id != 0u && STEPPED {
        let stands = min(jobs[job].stored_ago, dispatch.from_ago);
        if stands < dispatch.to_ago || born.ago < dispatch.to_ago {
            return;
        }
        if born.ago > stands {
            motion = stored(task.state);
            before = motion.flags;
        } else if jobs[job].trail_points != 0u {
            motion = leave_trail(task, motion);
        }
        // The frame's own step is taken ahead for its events alone, and is never stored.
        let last = dispatch.to_ago - i32(LINKED && dispatch.to_ago == 0);
        var kept = motion;
        for (var ago = min(born.ago, stands); ago > last && (motion.flags & DEAD) == 0u; ago--) {
            motion = advance(job, born, motion, ago, 1.0);
            if ago > 0 {
                if jobs[job].trail_points != 0u {
                    motion = leave_trail(task, motion);
                }
                kept = motion;
            }
        }
        states[task.state] = vec4f(kept.position, kept.lost_life);
        states[task.state + 1u] = vec4f(kept.velocity, f32(kept.flags));
    } else if born.id != 0u {
        let steps = born.fraction + born.lifetime / jobs[job].step_seconds;
        step_events[ON_DEATH] = event_at(job, integrate(motion, vec4_at(jobs[job].forces), born.lifetime), born.ago - i32(steps), fract(steps));
    }
    if LINKED {
        fire(task, born, before);
    }
}
