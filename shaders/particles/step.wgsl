// Brings stored particles up to the frame's step, and notes the events that fire sub-emitters.
//
// Steps are counted backward: `ago` is 0 for the step that holds the frame's instant, 1 for the one
// before, and so on. A long replay is cut into several dispatches. Each takes the states from the
// start of the step `dispatch.from_ago` to the start of `dispatch.to_ago`, and the last ends at 0.

#import particles/birth
#import particles/firing
#import particles/job
#import particles/motion
#import particles/mover
#import pipeline/particle_features
#import shared/particles

// Adds a point to the particle's ring of trail points, if it has gone far enough or long enough
// since the last. It has come from `before` within one step.
fn drop_trail_point(task: Task, before: Mover, now: Mover) -> Motion {
    var motion = now.motion;
    let trail = jobs[task.job].trail;
    if trail.points != 0u {
        let first_point = first_trail_point(task);
        let dropped = motion.flags / ONE_TRAIL_POINT;
        let newest = states[first_point + (dropped + trail.points - 1u) % trail.points].xyz;
        var point = placed(now).position;
        var is_due = dropped == 0u || distance(newest, point) >= max(trail.distance, 1e-3);
        if trail.interval > 0.0 {
            let due_age = f32(dropped) * trail.interval;
            is_due = due_age <= now.age;
            let share = (due_age - before.age) / max(now.age - before.age, 1e-9);
            point = mix(placed(before).position, point, share);
        }
        if is_due {
            states[first_point + dropped % trail.points] = vec4f(point, 0.0);
            motion.flags += ONE_TRAIL_POINT;
        }
    }
    return motion;
}

// A particle that has come to rest keeps a velocity too small to see, which remembers its heading.
fn with_heading(start: Motion, end: Motion) -> Motion {
    const CREEP = 1e-6;
    var motion = end;
    if STYLED && length(end.velocity) < CREEP && length(start.velocity) > CREEP / 2.0 {
        motion.velocity = normalize(start.velocity) * CREEP;
    }
    return motion;
}

// Takes a particle from the start of the step `from_ago` to where the dispatch ends, and stores it.
fn take_steps(task: Task, born: Born, start: Motion, from_ago: i32) {
    let job = task.job;
    // The frame's own step is taken ahead for its events alone, and is never stored.
    let takes_own_step = LINKED && dispatch.to_ago == 0;
    let end = dispatch.to_ago - i32(takes_own_step);
    var motion = start;
    var kept = start;
    for (var ago = from_ago; ago > end && (motion.flags & DEAD) == 0u; ago--) {
        let begin = select(0.0, born.fraction, ago == born.ago);
        let before = mover_at(job, born, motion, ago, begin);
        // This also notes a death or a collision in `step_events`, for `fire`.
        motion = advance(job, born, motion, ago, 1.0);
        if PASSES_ON {
            fire_births(task, before, mover_at(job, born, motion, ago, 1.0));
        }
        if ago > 0 {
            if has_flag(job, KEEPS_HEADING) {
                motion = with_heading(before.motion, motion);
            }
            motion = drop_trail_point(task, before, mover_at(job, born, motion, ago, 1.0));
            kept = motion;
        }
    }
    store(task.state, kept);
}

// A particle that is not stepped has a formula for its whole life.
fn foreseen_death(job: u32, born: Born) -> ParticleEvent {
    let steps = born.fraction + born.lifetime / jobs[job].schedule.step_seconds;
    return event_of(foreseen(job, born, born.ago - i32(steps), fract(steps)));
}

@compute @workgroup_size(GROUP_THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let job = task.job;
    let born = spawn(job, task.index);
    // A sub-emitter's particle does not exist until its parent has fired it.
    let exists = born.id != 0u;
    var flags_before = 0u;
    if LINKED && exists {
        step_events[ON_BIRTH] = event_of(at_birth(job, born));
    }
    if exists && STEPPED {
        // Where the states stand: as the last frame left them, or as the dispatch before this did.
        let stored_ago = min(jobs[job].schedule.stored_ago, dispatch.from_ago);
        let is_already_further = stored_ago < dispatch.to_ago;
        let is_born_later = born.ago < dispatch.to_ago;
        if is_already_further || is_born_later {
            // A later dispatch of this frame sees to it, and to its events.
            return;
        }
        var motion: Motion;
        let has_state = born.ago > stored_ago;
        if has_state {
            motion = stored(task.state);
            flags_before = motion.flags;
        } else {
            if PASSES_ON {
                clear_births(task);
            }
            let newborn = at_birth(job, born);
            motion = drop_trail_point(task, newborn, newborn);
        }
        take_steps(task, born, motion, min(born.ago, stored_ago));
    }
    if !STEPPED && exists {
        step_events[ON_DEATH] = foreseen_death(job, born);
    }
    if LINKED {
        fire(task, born, flags_before);
    }
    // A driver copies a function into each place that calls it, so no large one is called twice.
    if PASSES_ON && !STEPPED {
        foresee_births(task, born);
    }
    if PASSES_ON && STEPPED && !exists {
        clear_births(task);
    }
    if FOLLOWED && exists && dispatch.to_ago == 0 {
        lead(task);
    }
}
