// When, where and how a particle is born: all of it follows from its number.

#import lib/geometry
#import lib/hash
#import particles/job
#import pipeline/particle_features
#import shared/particles

struct Born {
    // 0 if it does not exist yet.
    id: u32,
    ago: i32,
    fraction: f32,
    position: vec3f,
    velocity: vec3f,
    lifetime: f32,
    // The emitter's scale and turn at that instant.
    scale: f32,
    degrees: f32,
    // Its values lie `share` of the way between two births.
    birth: vec2u,
    share: f32,
}

// Two of a particle's random numbers.
fn random_pair(id: u32, which: u32) -> vec2f {
    let bits = hash_with(id, which);
    return (vec2f(vec2i(vec2u(bits >> 16u, bits & 0xffffu))) + 0.5) / 65536.0;
}

fn between(a: vec4f, b: vec4f, share: f32) -> vec4f {
    return select(a, mix(a, b, share), MOVING);
}

fn ranges(pairs: vec4f, shares: vec2f) -> vec2f {
    return mix(pairs.xz, pairs.yw, shares);
}

fn span_of(job: u32, index: u32) -> u32 {
    var low = jobs[job].first_span;
    for (var left = jobs[job].spans; left > 1u; left -= left / 2u) {
        low += select(0u, left / 2u, spans[low + left / 2u].first <= index);
    }
    return low;
}

// An event's time is a step, and below it this many bits of a share of that step.
const FRACTION_BITS = 32u - STEP_BITS;
const FRACTION_MASK = (1u << FRACTION_BITS) - 1u;
const FRACTIONS = f32(1u << FRACTION_BITS);
const STEP_MASK = (1u << STEP_BITS) - 1u;

fn packed_time(job: u32, ago: i32, fraction: f32) -> u32 {
    return ((jobs[job].now - u32(ago)) << FRACTION_BITS) + u32(fraction * FRACTIONS);
}

fn parent_event(job: u32, parent: u32) -> u32 {
    return jobs[job].parent_events + (parent + jobs[job].parent_ring.x) % jobs[job].parent_ring.y;
}

// Whether an event has happened by the frame's instant.
fn has_happened(job: u32, event: u32) -> bool {
    return events[event].id != 0u && i32(packed_time(job, 0, jobs[job].fraction) - events[event].time) >= 0;
}

// The rows of an affine matrix, `share` of the way from one pose to the next.
fn pose_at(pose: u32, share: f32) -> mat3x4f {
    let next = pose + POSE_VEC4S;
    return mat3x4f(
        between(vec4_at(pose), vec4_at(next), share),
        between(vec4_at(pose + 1u), vec4_at(next + 1u), share),
        between(vec4_at(pose + 2u), vec4_at(next + 2u), share),
    );
}

// The sample at the end of a step, where they run from the newest back.
fn sample_of(job: u32, ago: i32) -> u32 {
    return min(u32(ago), jobs[job].samples_last);
}

// Position and direction in the emitter's own space. A point is a circle of no size.
fn launch(shape: u32, size: vec3f, id: u32) -> mat2x3f {
    let first = random_pair(id, 1u);
    let second = random_pair(id, 2u);
    let is_cone = shape == SHAPE_CONE || shape == SHAPE_CONE_3D;
    let is_solid = shape == SHAPE_SPHERE || shape == SHAPE_BOX || shape == SHAPE_CONE_3D;
    let inner = select(size.y, 0.0, is_cone);
    if SOLID && is_solid {
        let up = mix(1.0, select(-1.0, heading(size.y).x, is_cone), first.y);
        let around = heading(360.0 * first.x) * sqrt(1.0 - up * up);
        let outward = vec3f(around.x, up, around.y);
        let radius = pow(max(mix(inner * inner * inner, size.x * size.x * size.x, second.x), 1e-30), 1.0 / 3.0);
        return mat2x3f(select(outward * radius, (vec3f(second, random_pair(id, 3u).x) - 0.5) * size, shape == SHAPE_BOX), outward);
    }
    let outward = heading(90.0 + (2.0 * first.x - 1.0) * select(180.0, size.y, is_cone));
    let position = select(outward * sqrt(mix(inner * inner, size.x * size.x, first.y)), (second - 0.5) * size.xy, shape == SHAPE_RECT);
    return mat2x3f(vec3f(position, 0.0), vec3f(outward, 0.0));
}

fn spawn(job: u32, index: u32) -> Born {
    var born: Born;
    var pose: mat3x4f;
    var carried = vec3f();
    if LINKED && jobs[job].burst != 0u {
        let slot = parent_event(job, index / jobs[job].burst);
        if !has_happened(job, slot) {
            return born;
        }
        let event = events[slot];
        born.id = hash_with(event.id, index % jobs[job].burst) | 1u;
        born.ago = i32((jobs[job].now - (event.time >> FRACTION_BITS)) & STEP_MASK);
        born.fraction = f32(event.time & FRACTION_MASK) / FRACTIONS;
        born.share = 1.0 - born.fraction;
        let sample = sample_of(job, born.ago);
        born.birth = jobs[job].births + vec2u(sample, sample + 1u);
        let own = pose_at(jobs[job].poses + POSE_VEC4S * sample, born.share);
        pose = mat3x4f(vec4f(own[0].xyz, event.position.x), vec4f(own[1].xyz, event.position.y), vec4f(own[2].xyz, event.position.z));
        carried = event.velocity * jobs[job].inherit_velocity;
    } else {
        let span = span_of(job, index);
        let number = spans[span].number + index - spans[span].first;
        let later = f32(number - spans[span].anchor);
        let steps = spans[span].offset + later * spans[span].spacing;
        born.id = hash_with(spans[span].seed, number) | 1u;
        born.ago = max(spans[span].ago - i32(floor(steps)), 0);
        born.fraction = steps - f32(spans[span].ago - born.ago);
        born.share = spans[span].share + later * spans[span].share_spacing;
        born.birth = spans[span].birth + vec2u(0u, spans[span].next_birth);
        pose = pose_at(spans[span].pose, born.share);
    }
    let a = born.birth.x;
    let b = born.birth.y;
    let life_and_speed = ranges(between(births[a].lifetime_and_speed, births[b].lifetime_and_speed, born.share), random_pair(born.id, 4u));
    let aim = ranges(between(births[a].angle_and_turn, births[b].angle_and_turn, born.share), random_pair(born.id, 5u));
    let start = launch(jobs[job].shape, between(births[a].shape, births[b].shape, born.share).xyz, born.id);
    let aimed = (jobs[job].flags & AIMED) != 0u;
    let before = select(start[1], vec3f(1.0, 0.0, 0.0), aimed);
    let direction = vec3f(rotate(before.xy, aim.y + select(0.0, aim.x, aimed)), before.z);
    born.position = vec4f(start[0], 1.0) * pose;
    born.velocity = vec4f(direction * life_and_speed.y, 0.0) * pose + carried;
    born.lifetime = life_and_speed.x;
    born.scale = (length(vec4f(1.0, 0.0, 0.0, 0.0) * pose) + length(vec4f(0.0, 1.0, 0.0, 0.0) * pose)) / 2.0;
    born.degrees = degrees(atan2(pose[1].x, pose[0].x + 1e-20));
    return born;
}

// Whether a later birth has taken the particle's slot, and when.
fn replaced_at(job: u32, index: u32) -> vec2u {
    let cap = jobs[job].cap;
    if cap == 0u || jobs[job].burst != 0u || index + cap >= jobs[job].count {
        return vec2u();
    }
    let successor = spawn(job, index + cap);
    return vec2u(1u, packed_time(job, successor.ago, successor.fraction));
}

// Whether the cap has taken the particle's slot for a later birth.
fn is_replaced(job: u32, index: u32) -> bool {
    let cap = jobs[job].cap;
    let burst = jobs[job].burst;
    if burst == 0u || cap == 0u {
        return cap != 0u && index + cap < jobs[job].count;
    }
    let own = events[parent_event(job, index / burst)].time;
    var later = burst - 1u - index % burst;
    for (var parent = jobs[job].count / burst; parent > 0u && later < cap; parent--) {
        let other = parent_event(job, parent - 1u);
        let lead = i32(events[other].time - own);
        later += burst * u32(has_happened(job, other) && (lead > 0 || (lead == 0 && parent - 1u > index / burst)));
    }
    return later >= cap;
}
