// How a particle moves. A step's forces are three `vec4`s, then three for each field:
//   gravity, damping | noise strength, frequency, floor height | noise scroll a, b, weight
//   position, strength | direction or axis, radius | kind, falloff, kill radius

#import lib/noise
#import particles/birth
#import particles/job
#import pipeline/particle_features
#import shared/particles

struct Motion {
    position: vec3f,
    // Seconds of life that bounces have cost it.
    lost_life: f32,
    velocity: vec3f,
    // Flags, and above them the number of trail points left so far.
    flags: u32,
}

const DEAD = 1u;
const COLLIDED = 2u;
const ONE_TRAIL_POINT = 4u;

// What the last `advance` came upon, by `ON_DEATH`, `ON_BIRTH` and `ON_COLLISION`.
var<private> step_events: array<Event, 3>;
// The noise's part of the velocity in the last `advance`.
var<private> flow: vec3f;

// The exact solution of dv/dt = pull.xyz − pull.w·v.
fn integrate(start: Motion, pull: vec4f, seconds: f32) -> Motion {
    let x = pull.w * seconds;
    let kept = exp(-x);
    // Near x = 0 the closed forms cancel, so their series stands in.
    let series = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x / 720.0)));
    let safe = max(x, 0.25);
    let first = select((1.0 - kept) / safe, 1.0 - x * series, x < 0.25);
    let second = select((1.0 - first) / safe, series, x < 0.25);
    let position = start.position + seconds * (start.velocity * first + pull.xyz * (seconds * second));
    return Motion(position, start.lost_life, start.velocity * kept + pull.xyz * (seconds * first), start.flags);
}

// The largest slopes of `gradient_noise` in a plane, and of two of them crossed.
const PEAK_CURL = vec2f(2.25, 2.8);

// A flow with no divergence and a speed of at most 1.
fn curl(job: u32, p: vec3f, scroll: f32) -> vec3f {
    let seed = jobs[job].noise_seed;
    let solid = SOLID && (jobs[job].flags & SOLID_NOISE) != 0u;
    var sum = vec3f();
    var total = 0.0;
    for (var octave = 0u; octave < jobs[job].octaves; octave++) {
        let fineness = f32(1u << octave);
        let place = vec3f(p.xy, select(0.0, p.z, solid)) * fineness + vec3f(0.37, 0.59, 0.21);
        let slope = gradient_noise(place + vec3f(0.0, 0.0, scroll), seed + octave).xyz;
        var other = vec3f(0.0, 0.0, 1.0 / PEAK_CURL.x);
        if solid {
            other = gradient_noise(place.yzx + vec3f(0.5, 0.5, 0.5 - scroll), ~seed + octave).zxy / PEAK_CURL.y;
        }
        sum += cross(slope, other) / fineness;
        total += 1.0 / fineness;
    }
    return sum / total;
}

// A field's acceleration, and the damping that it adds.
fn field_pull(field: u32, p: vec3f) -> vec4f {
    let source = vec4_at(field);
    let shape = vec4_at(field + 1u);
    let kind = u32(vec4_at(field + 2u).x);
    let falloff = vec4_at(field + 2u).y;
    let away = p - source.xyz;
    let share = select(0.0, length(away) / shape.w, shape.w > 0.0);
    let strength = select(0.0, source.w * (1.0 - share * falloff), share <= 1.0);
    let toward = select(-away, cross(shape.xyz, away), kind == FIELD_VORTEX);
    let direction = select(toward / max(length(toward), 1e-6), shape.xyz, kind == FIELD_DIRECTIONAL);
    return select(vec4f(direction, 0.0), vec4f(0.0, 0.0, 0.0, 1.0), kind == FIELD_DRAG) * strength;
}

// The share of the way from `a` to `b` at which a field kills, or 2.
fn field_kills(field: u32, a: vec3f, b: vec3f) -> f32 {
    let radius = vec4_at(field + 2u).z;
    let away = a - vec4_at(field).xyz;
    let path = b - a;
    let nearest = saturate(-dot(away, path) / max(dot(path, path), 1e-12));
    let miss = away + path * nearest;
    let depth = radius * radius - dot(miss, miss);
    return select(2.0, saturate(nearest - sqrt(max(depth, 0.0) / max(dot(path, path), 1e-12))), depth > 0.0);
}

fn event_at(job: u32, motion: Motion, ago: i32, fraction: f32) -> Event {
    return Event(motion.position, 1u, motion.velocity, packed_time(job, ago, fraction));
}

// Takes the particle through the step `ago`, up to `until` of the way.
fn advance(job: u32, born: Born, start: Motion, ago: i32, until: f32) -> Motion {
    let step = jobs[job].step_seconds;
    let forces = jobs[job].forces + min(u32(ago), jobs[job].forces_last) * jobs[job].forces_stride;
    let stirring = vec4_at(forces + 1u);
    let begin = select(0.0, born.fraction, ago == born.ago);
    let birth = born.fraction - f32(born.ago - ago);
    var death = birth + (born.lifetime - start.lost_life) / step;
    let seconds = max(min(until, death) - begin, 0.0) * step;

    // Forces are read halfway along, so that orbits neither grow nor shrink.
    var pull = vec4_at(forces);
    for (var field = 0u; field < jobs[job].fields; field++) {
        pull += field_pull(forces + FORCE_VEC4S * (1u + field), start.position + start.velocity * (seconds / 2.0));
    }
    pull.w = max(pull.w, 0.0);
    flow = vec3f();
    if NOISY && jobs[job].octaves != 0u {
        // A seamless scene cross-fades two moments.
        let scroll = vec4_at(forces + 2u);
        for (var moment = 0; moment < 1 + i32(scroll.z > 0.0); moment++) {
            let share = select(1.0 - scroll.z, scroll.z, moment == 1);
            flow += curl(job, start.position * stirring.y, select(scroll.x, scroll.y, moment == 1)) * (stirring.x * share);
        }
    }
    var motion = integrate(start, pull, seconds);
    motion.position += flow * seconds;

    if (jobs[job].flags & HAS_FLOOR) != 0u && motion.position.y < stirring.z {
        // The parabola through both ends of the step says when it lands.
        let height = max(start.position.y - stirring.z, 0.0);
        let rise = (start.velocity.y + flow.y) * seconds;
        let bend = motion.position.y - start.position.y - rise;
        let root = sqrt(max(rise * rise - 4.0 * bend * height, 0.0));
        let share = saturate(select(2.0 * height / max(root - rise, 1e-12), (root + rise) / max(-2.0 * bend, 1e-12), rise > 0.0));
        let floor = jobs[job].floor;
        let landed = begin + share * seconds / step;
        motion = integrate(start, pull, share * seconds);
        motion.position = vec3f(motion.position.x, stirring.z, motion.position.z) + flow * vec3f(1.0, 0.0, 1.0) * (share * seconds);
        // Slower than one step of falling, it is lying on the floor and not bouncing.
        let bounces = -motion.velocity.y > abs(pull.y) * step;
        motion.velocity *= vec3f(1.0 - floor.y, select(f32(motion.velocity.y > 0.0), -floor.x, bounces), 1.0 - floor.y);
        motion.lost_life += select(0.0, floor.z * born.lifetime, bounces);
        if (motion.flags & COLLIDED) == 0u {
            step_events[ON_COLLISION] = event_at(job, motion, ago, landed);
        }
        motion.flags |= COLLIDED;
        death = max(birth + (born.lifetime - motion.lost_life) / step, landed);
        let rest = (min(until, death) - landed) * step;
        motion = integrate(motion, pull, rest);
        motion.position += flow * rest;
        motion.velocity.y = select(motion.velocity.y, 0.0, motion.position.y < stirring.z);
        motion.position.y = max(motion.position.y, stirring.z);
    }
    var killed = 2.0;
    for (var field = 0u; field < jobs[job].fields; field++) {
        killed = min(killed, field_kills(forces + FORCE_VEC4S * (1u + field), start.position, motion.position));
    }
    if killed <= 1.0 {
        death = mix(begin, min(until, death), killed);
        motion.position = mix(start.position, motion.position, killed);
    }
    if death <= until + 1e-4 {
        step_events[ON_DEATH] = event_at(job, motion, ago, clamp(death, begin, 1.0));
        motion.flags |= DEAD;
    }
    return motion;
}

fn at_birth(born: Born) -> Motion {
    return Motion(born.position, 0.0, born.velocity, 0u);
}

// Flags are stored as a float's value, since a small integer's bits would be a denormal.
fn stored(state: u32) -> Motion {
    return Motion(states[state].xyz, states[state].w, states[state + 1u].xyz, u32(states[state + 1u].w));
}
