// Writes the events with which a particle fires its sub-emitters.
//
// For each sub-emitter it has `slots` places in `events`. Those hold one event, or with `ON_ALIVE`
// one for each birth. Where the sub-emitter inherits its looks, each event has those in the place
// after it. Where it follows, the last place has the particle as it is now.

#import lib/hash
#import particles/birth
#import particles/cap
#import particles/events
#import particles/job
#import particles/living
#import particles/motion
#import particles/mover
#import particles/style
#import pipeline/particle_features
#import shared/packed
#import shared/particles

fn link_of(job: u32, index: u32) -> SubEmitterLink {
    return read_SubEmitterLink(jobs[job].schedule.subs.first + LINK_VEC4S * index);
}

fn first_slot(task: Task, link: SubEmitterLink) -> u32 {
    return link.first_event + ring_slot(jobs[task.job].schedule.ring, task.index) * link.slots;
}

// `number` counts the particle's events for this sub-emitter.
fn event_slot(task: Task, link: SubEmitterLink, number: u32) -> u32 {
    return first_slot(task, link) + number * slots_of_an_event(link.flags);
}

// For a particle that moves with its emitter.
fn event_in_world(job: u32, local: ParticleEvent) -> ParticleEvent {
    var event = local;
    if has_flag(job, LOCAL) {
        let end_of_own_step = packed_time(job, 0, 0.0) + FRACTION_MASK;
        let ago = max(i32(end_of_own_step - local.time) >> FRACTION_BITS, 0);
        let pose = sampled_pose(job, ago, fraction_of(local.time));
        event.position = vec4f(local.position, 1.0) * pose;
        event.velocity = vec4f(local.velocity, 0.0) * pose;
    }
    return event;
}

// Its colour as the position, and its size as the velocity.
fn looks_at(job: u32, born: Born, time: u32) -> ParticleEvent {
    let steps = f32(i32(time - packed_time(job, born.ago, born.fraction))) / FRACTIONS;
    var particle: Living;
    particle.born = born;
    particle.life = saturate(steps * jobs[job].schedule.step_seconds / born.lifetime);
    let size = diameter_of(job, particle) * style_of(job, particle).size_scale.y;
    return ParticleEvent(color_of(job, particle).rgb, 0u, vec3f(size), time);
}

fn write_event(task: Task, born: Born, link: SubEmitterLink, number: u32, own: ParticleEvent) {
    let id = hash_with(born.id, link.seed);
    let is_chosen = own.id != 0u && to_unit(id) < link.chance;
    // A particle that `max_particles` has taken away by then fires nothing.
    let fires = is_chosen && !is_replaced_before(task.job, task.index, own.time);
    var event = event_in_world(task.job, own);
    // An id of 0 means that there is no event, so a real one is made odd.
    event.id = select(0u, id | 1u, fires);
    let slot = event_slot(task, link, number);
    events[slot] = event;
    if PASSES_ON && fires && slots_of_an_event(link.flags) == 2u {
        events[slot + 1u] = looks_at(task.job, born, own.time);
    }
}

// Those that `flags_before` says were over before this dispatch are written already.
fn fire(task: Task, born: Born, flags_before: u32) {
    for (var index = 0u; index < jobs[task.job].schedule.subs.count; index++) {
        let link = link_of(task.job, index);
        let had_died = link.trigger == ON_DEATH && (flags_before & DEAD) != 0u;
        let had_collided = link.trigger == ON_COLLISION && (flags_before & COLLIDED) != 0u;
        if !had_died && !had_collided && link.trigger != ON_ALIVE {
            write_event(task, born, link, 0u, step_events[link.trigger]);
        }
    }
}

// Birth `number` comes in the middle of its share of the parent's life.
fn steps_to_birth(job: u32, link: SubEmitterLink, number: u32) -> f32 {
    return (f32(number) + 0.5) / (link.rate * jobs[job].schedule.step_seconds);
}

// Writes every event of the `ON_ALIVE` sub-emitters, for a particle that is not stepped.
fn foresee_births(task: Task, born: Born) {
    let job = task.job;
    for (var index = 0u; index < jobs[job].schedule.subs.count; index++) {
        let link = link_of(job, index);
        for (var number = 0u; number < link.births; number++) {
            let steps = born.fraction + steps_to_birth(job, link, number);
            let then = foreseen(job, born, born.ago - i32(steps), fract(steps));
            var event = event_of(then);
            event.id = u32(born.id != 0u && then.age < born.lifetime);
            write_event(task, born, link, number, event);
        }
    }
}

// A stepped particle's are empty until it gets to them.
fn clear_births(task: Task) {
    for (var index = 0u; index < jobs[task.job].schedule.subs.count; index++) {
        let link = link_of(task.job, index);
        for (var number = 0u; number < link.births; number++) {
            events[event_slot(task, link, number)] = ParticleEvent();
        }
    }
}

// The births that are due before the step `ago`.
fn births_before(job: u32, born: Born, link: SubEmitterLink, ago: i32) -> u32 {
    let age = max(f32(born.ago - ago) - born.fraction, 0.0) * jobs[job].schedule.step_seconds;
    return min(u32(age * link.rate + 0.5), link.births);
}

// For a stepped particle, in the step that has taken it from `before` to `after`.
fn fire_births(task: Task, before: Mover, after: Mover) {
    let job = task.job;
    let born = before.born;
    let has_died = (after.motion.flags & DEAD) != 0u;
    let start = event_of(before);
    var end = event_of(after);
    end.time = select(end.time, step_events[ON_DEATH].time, has_died);
    let birth_time = packed_time(job, born.ago, born.fraction);
    for (var index = 0u; index < jobs[job].schedule.subs.count; index++) {
        let link = link_of(job, index);
        let due = births_before(job, born, link, before.ago - 1);
        for (var number = births_before(job, born, link, before.ago); number < due; number++) {
            let time = birth_time + u32(steps_to_birth(job, link, number) * FRACTIONS);
            let share = f32(i32(time - start.time)) / max(f32(i32(end.time - start.time)), 1.0);
            let position = mix(start.position, end.position, saturate(share));
            let velocity = mix(start.velocity, end.velocity, saturate(share));
            let id = u32(!has_died || is_no_later(time, end.time));
            write_event(task, born, link, number, ParticleEvent(position, id, velocity, time));
        }
    }
}

// Tells the sub-emitters that follow a particle where it is now, or where it died.
fn lead(task: Task) {
    let job = task.job;
    let particle = living(task);
    let now = packed_time(job, 0, frame_fraction(job));
    var event = ParticleEvent(particle.position, 1u, particle.velocity, now);
    if !STEPPED && !particle.alive && !particle.is_replaced {
        event.position = step_events[ON_DEATH].position;
    }
    for (var index = 0u; index < jobs[job].schedule.subs.count; index++) {
        let link = link_of(job, index);
        if (link.flags & FOLLOWS) != 0u {
            events[first_slot(task, link) + link.slots - 1u] = event_in_world(job, event);
        }
    }
}
