// How a particle moves: by a formula of its age, or through one step. The modules do the work.

#import particles/birth
#import particles/events
#import particles/job
#import particles/mover
#import pipeline/modules
#import pipeline/particle_features
#import shared/particles

// In steps. A death this soon after a step's end belongs to that step, however it was rounded.
const DEATH_MARGIN = 1e-4;
// In one step. After the last of these, a particle stays where it is.
const MOST_CONTACTS = 4;

// What the last `advance` came upon, by `ON_DEATH`, `ON_BIRTH` and `ON_COLLISION`.
var<private> step_events: array<ParticleEvent, 3>;
// The velocity that carried the particle along in the last `advance`, beside its own.
var<private> flow: vec3f;

// The particle `fraction` of the way through the step `ago`.
fn mover_at(job: u32, born: Born, motion: Motion, ago: i32, fraction: f32) -> Mover {
    var mover: Mover;
    mover.job = job;
    mover.born = born;
    mover.motion = motion;
    mover.ago = ago;
    mover.fraction = fraction;
    let steps = f32(born.ago - ago) + (fraction - born.fraction);
    mover.age = max(steps, 0.0) * jobs[job].schedule.step_seconds;
    return mover;
}

fn spawn(job: u32, index: u32) -> Born {
    let born = scheduled_birth(job, index);
    return modules_birth(mover_at(job, born, Motion(), born.ago, born.fraction), born);
}

fn at_birth(job: u32, born: Born) -> Mover {
    var motion: Motion;
    motion.velocity = born.velocity;
    var mover = mover_at(job, born, motion, born.ago, born.fraction);
    mover.motion = modules_spawn(mover, motion);
    return mover;
}

// For a particle that is not stepped.
fn foreseen(job: u32, born: Born, ago: i32, fraction: f32) -> Mover {
    var mover = mover_at(job, born, at_birth(job, born).motion, ago, fraction);
    mover.motion = modules_travel(mover, mover.motion);
    return mover;
}

fn placed(mover: Mover) -> Placed {
    return modules_place(mover, Placed(position_of(mover), mover.motion.velocity, vec4f()));
}

// Flags are stored as a float's value, since a small integer's bits would be a denormal.
fn store(state: u32, motion: Motion) {
    states[state] = vec4f(motion.offset, motion.lost_life);
    states[state + 1u] = vec4f(motion.velocity, f32(motion.flags));
    for (var index = 0u; index < ATTRIBUTES; index++) {
        states[state + MOTION_VEC4S + index] = motion.attributes[index];
    }
}

fn stored(state: u32) -> Motion {
    let first = states[state];
    let second = states[state + 1u];
    var motion: Motion;
    motion.offset = first.xyz;
    motion.lost_life = first.w;
    motion.velocity = second.xyz;
    motion.flags = u32(second.w);
    for (var index = 0u; index < ATTRIBUTES; index++) {
        motion.attributes[index] = states[state + MOTION_VEC4S + index];
    }
    return motion;
}

// Its id only says that it exists. Each sub-emitter gives it one of its own.
fn event_of(mover: Mover) -> ParticleEvent {
    let seen = placed(mover);
    let time = packed_time(mover.job, mover.ago, mover.fraction);
    return ParticleEvent(seen.position, 1u, seen.velocity, time);
}

// Where it is after some seconds of the stretch, if nothing is in its way.
fn coast(mover: Mover, seconds: f32) -> Motion {
    var end = integrate(mover.motion, mover.pull, seconds);
    end.offset += mover.flow * seconds;
    return end;
}

// The particle just after a contact.
fn bounce(mover: Mover, contact: Contact) -> Motion {
    var motion = coast(mover, contact.share * mover.seconds);
    let normal = contact.normal;
    let outward = dot(motion.velocity, normal);
    let leaving = outward - contact.speed;
    // Slower than one step of falling, it is lying on the surface and not bouncing.
    let fall = abs(dot(mover.pull.acceleration, normal)) * jobs[mover.job].schedule.step_seconds;
    let bounces = -leaving > fall;
    let kept = select(f32(leaving > 0.0), -contact.bounce, bounces);
    let along = (motion.velocity - normal * outward) * (1.0 - contact.friction);

    motion.offset = contact.offset;
    motion.velocity = along + normal * (contact.speed + leaving * kept);
    motion.lost_life += select(0.0, contact.lifetime_loss * mover.born.lifetime, bounces);
    return motion;
}

// In steps from the start of the mover's, and no earlier than the mover is.
fn death_of(mover: Mover) -> f32 {
    let born = mover.born;
    let birth = born.fraction - f32(born.ago - mover.ago);
    let life = (born.lifetime - mover.motion.lost_life) / jobs[mover.job].schedule.step_seconds;
    return max(birth + life, mover.fraction);
}

// Its stretch lasts up to `until` of the way through the step, or up to its death.
fn stretch_seconds(mover: Mover, until: f32) -> f32 {
    let steps = max(min(until, death_of(mover)) - mover.fraction, 0.0);
    return steps * jobs[mover.job].schedule.step_seconds;
}

struct StretchEnd {
    motion: Motion,
    // A bounce may have brought it forward.
    death: f32,
}

// The particle at the end of its stretch, after all that it meets on the way.
fn past_contacts(start: Mover, until: f32) -> StretchEnd {
    var mover = start;
    var end = coast(mover, mover.seconds);
    var last_normal = vec3f();
    for (var count = 1; count <= MOST_CONTACTS; count++) {
        mover.end_offset = end.offset;
        var none: Contact;
        none.share = NEVER;
        let contact = modules_meet(mover, none);
        if contact.share > 1.0 {
            break;
        }
        // It does not bounce off one surface twice in a step.
        let is_same_surface = dot(contact.normal, last_normal) > 0.9;
        if is_same_surface || count == MOST_CONTACTS {
            let inward = min(dot(end.velocity, contact.normal) - contact.speed, 0.0);
            end.velocity -= contact.normal * inward;
            let is_stuck = count == MOST_CONTACTS;
            end.offset = select(contact.slid_offset, contact.carried_offset, is_stuck);
            continue;
        }
        last_normal = contact.normal;
        mover.motion = bounce(mover, contact);
        mover.fraction += contact.share * mover.seconds / jobs[mover.job].schedule.step_seconds;
        if LINKED && (mover.motion.flags & COLLIDED) == 0u {
            let landed = mover_at(mover.job, mover.born, mover.motion, mover.ago, mover.fraction);
            step_events[ON_COLLISION] = event_of(landed);
        }
        mover.motion.flags |= COLLIDED;
        mover.seconds = stretch_seconds(mover, until);
        end = coast(mover, mover.seconds);
    }
    return StretchEnd(end, death_of(mover));
}

// Takes the particle through the step `ago`, up to `until` of the way. It also sets `flow`, and
// notes a death or a first collision in `step_events`.
fn advance(job: u32, born: Born, start: Motion, ago: i32, until: f32) -> Motion {
    var mover = mover_at(job, born, start, ago, select(0.0, born.fraction, ago == born.ago));
    mover.seconds = stretch_seconds(mover, until);
    mover.age += mover.seconds / 2.0;
    mover.motion = modules_before(mover, start);
    mover.pull = modules_pull(mover, Pull());
    mover.flow = modules_flow(mover, vec3f());
    flow = mover.flow;
    var end: StretchEnd;
    if HAS_CONTACTS {
        end = past_contacts(mover, until);
    } else {
        end = StretchEnd(coast(mover, mover.seconds), death_of(mover));
    }
    var motion = modules_after(mover, end.motion);

    mover.end_offset = motion.offset;
    var death = end.death;
    if (motion.flags & DEAD) != 0u {
        death = min(death, until);
    }
    let killed = modules_kill(mover, NEVER);
    if killed <= 1.0 {
        death = mix(mover.fraction, min(until, death), killed);
        motion.offset = mix(start.offset, motion.offset, killed);
    }
    if death <= until + DEATH_MARGIN {
        if LINKED {
            step_events[ON_DEATH] = event_of(mover_at(job, born, motion, ago, min(death, 1.0)));
        }
        motion.flags |= DEAD;
    }
    return motion;
}

// Slower than a thousandth of a unit a second, a particle keeps the heading that it had.
fn is_moving(velocity: vec3f) -> bool {
    return dot(velocity, velocity) > 1e-6;
}
