// How a particle moves through one step.

#import particles/birth
#import particles/events
#import particles/forces
#import particles/job
#import shared/particles

struct Motion {
    position: vec3f,
    // Seconds of life that bounces have cost it.
    lost_life: f32,
    velocity: vec3f,
    // Flags, and above them the number of trail points that it has dropped.
    flags: u32,
}

const DEAD = 1u;
const COLLIDED = 2u;
const ONE_TRAIL_POINT = 4u;

// In steps. A death this soon after a step's end belongs to that step, however it was rounded.
const DEATH_MARGIN = 1e-4;

// What the last `advance` came upon, by `ON_DEATH`, `ON_BIRTH` and `ON_COLLISION`.
var<private> step_events: array<ParticleEvent, 3>;
// The noise's part of the velocity in the last `advance`.
var<private> flow: vec3f;

// Slower than a thousandth of a unit a second, a particle keeps the heading that it had.
fn is_moving(velocity: vec3f) -> bool {
    return dot(velocity, velocity) > 1e-6;
}

fn at_birth(born: Born) -> Motion {
    return Motion(born.position, 0.0, born.velocity, 0u);
}

// Flags are stored as a float's value, since a small integer's bits would be a denormal.
fn store(state: u32, motion: Motion) {
    states[state] = vec4f(motion.position, motion.lost_life);
    states[state + 1u] = vec4f(motion.velocity, f32(motion.flags));
}

fn stored(state: u32) -> Motion {
    let first = states[state];
    let second = states[state + 1u];
    return Motion(first.xyz, first.w, second.xyz, u32(second.w));
}

// The exact solution of the pull's equation.
fn integrate(start: Motion, pull: Pull, seconds: f32) -> Motion {
    let x = pull.damping * seconds;
    let kept = exp(-x);
    // `first` is (1 − e^−x) / x, and `second` is (1 − first) / x. Near x = 0 those cancel, so their
    // series stands in.
    let series = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x / 720.0)));
    let is_small = x < 0.25;
    let safe = max(x, 0.25);
    let first = select((1.0 - kept) / safe, 1.0 - x * series, is_small);
    let second = select((1.0 - first) / safe, series, is_small);

    var end = start;
    end.position += seconds * (start.velocity * first + pull.acceleration * (seconds * second));
    end.velocity = start.velocity * kept + pull.acceleration * (seconds * first);
    return end;
}

// The same, with the noise carrying it along.
fn drift(start: Motion, pull: Pull, seconds: f32) -> Motion {
    var end = integrate(start, pull, seconds);
    end.position += flow * seconds;
    return end;
}

// The share of `seconds` after which it lands, by the parabola through both ends of its way.
fn landing_share(start: Motion, end: Motion, floor_height: f32, seconds: f32) -> f32 {
    let height = max(start.position.y - floor_height, 0.0);
    let rise = (start.velocity.y + flow.y) * seconds;
    let bend = end.position.y - start.position.y - rise;
    let root = sqrt(max(rise * rise - 4.0 * bend * height, 0.0));
    // Two forms of one root, each precise on its side.
    let if_falling = 2.0 * height / max(root - rise, 1e-12);
    let if_rising = (root + rise) / max(-2.0 * bend, 1e-12);
    return saturate(select(if_falling, if_rising, rise > 0.0));
}

// What the floor does to a particle that has just landed.
fn bounce(job: u32, born: Born, landed: Motion, pull: Pull) -> Motion {
    // Slower than one step of falling, it is lying on the floor and not bouncing.
    let bounces = -landed.velocity.y > abs(pull.acceleration.y) * jobs[job].step_seconds;
    let along = 1.0 - jobs[job].floor_friction;
    let upward = select(f32(landed.velocity.y > 0.0), -jobs[job].floor_bounce, bounces);

    var motion = landed;
    motion.velocity *= vec3f(along, upward, along);
    motion.lost_life += select(0.0, jobs[job].floor_lifetime_loss * born.lifetime, bounces);
    return motion;
}

// Its id only says that it exists. Each sub-emitter gives it one of its own.
fn event_at(job: u32, motion: Motion, ago: i32, fraction: f32) -> ParticleEvent {
    return ParticleEvent(motion.position, 1u, motion.velocity, packed_time(job, ago, fraction));
}

// Takes the particle through the step `ago`, up to `until` of the way. It also sets `flow`, and
// notes a death or a first collision in `step_events`.
fn advance(job: u32, born: Born, start: Motion, ago: i32, until: f32) -> Motion {
    let step = jobs[job].step_seconds;
    let forces = forces_at(job, ago);
    // These instants are in steps from the start of this one.
    let begin = select(0.0, born.fraction, ago == born.ago);
    let birth = born.fraction - f32(born.ago - ago);
    var death = birth + (born.lifetime - start.lost_life) / step;
    let seconds = max(min(until, death) - begin, 0.0) * step;

    // Fields are read halfway along, so that orbits neither grow nor shrink.
    let pull = total_pull(job, forces, start.position + start.velocity * (seconds / 2.0));
    flow = noise_flow(job, forces.own, start.position);
    var motion = drift(start, pull, seconds);

    let floor_height = forces.own.floor_height;
    if has_flag(job, HAS_FLOOR) && motion.position.y < floor_height {
        let falling = landing_share(start, motion, floor_height, seconds) * seconds;
        let landing = begin + falling / step;
        motion = drift(start, pull, falling);
        motion.position.y = floor_height;
        motion = bounce(job, born, motion, pull);
        if (motion.flags & COLLIDED) == 0u {
            step_events[ON_COLLISION] = event_at(job, motion, ago, landing);
        }
        motion.flags |= COLLIDED;

        death = max(birth + (born.lifetime - motion.lost_life) / step, landing);
        motion = drift(motion, pull, (min(until, death) - landing) * step);
        // It does not bounce twice in one step.
        motion.velocity.y = select(motion.velocity.y, 0.0, motion.position.y < floor_height);
        motion.position.y = max(motion.position.y, floor_height);
    }

    let killed = first_kill(job, forces, start.position, motion.position);
    if killed <= 1.0 {
        death = mix(begin, min(until, death), killed);
        motion.position = mix(start.position, motion.position, killed);
    }
    if death <= until + DEATH_MARGIN {
        step_events[ON_DEATH] = event_at(job, motion, ago, clamp(death, begin, 1.0));
        motion.flags |= DEAD;
    }
    return motion;
}
