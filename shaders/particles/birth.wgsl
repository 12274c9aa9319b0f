// When, where and how a particle is born: all of it follows from its number.

#import draw/table
#import draw/variation
#import lib/geometry
#import lib/hash
#import particles/events
#import particles/job
#import particles/random
#import particles/shape
#import pipeline/particle_features
#import shared/particles
#import shared/spans

struct Born {
    // 0 if it does not exist yet.
    id: u32,
    // It is born `fraction` of the way through the step `ago`.
    ago: i32,
    fraction: f32,
    position: vec3f,
    velocity: vec3f,
    // The part of that which its `speed` gives, and the way of that even at no speed.
    launch: vec3f,
    direction: vec3f,
    lifetime: f32,
    // The emitter's place, scale and turn at that instant.
    origin: vec3f,
    scale: f32,
    degrees: f32,
    axes: mat3x3f,
    // −1 if it was mirrored, and else 1.
    handedness: f32,
    // The emitter's values at that instant lie `share` of the way between these two `births`.
    birth: vec2u,
    share: f32,
    variations: u32,
    // What its parent's colour and size multiply its own by.
    inherited: vec4f,
    // How far its parent has gone since, if it follows that.
    followed: vec3f,
    // Its number within its burst, or −1.
    sibling: i32,
    // As its behaviour's `spawn` left it.
    custom: vec4f,
}

// Where nothing differs from birth to birth, `b` is not even read.
fn between(a: vec4f, b: vec4f, share: f32) -> vec4f {
    return select(a, mix(a, b, share), MOVING);
}

// One of the emitter's values when a particle was born. `field` is a constant such as `BIRTH_SIZES`.
fn birth_value(born: Born, field: u32) -> vec4f {
    let places = born.birth * BIRTH_VEC4S + field;
    let plain = between(births[places.x], births[places.y], born.share);
    return plain + variation(born.variations, field, Individual(born.id, 0.0));
}

fn pose_row(row: u32, share: f32) -> vec4f {
    return between(bitcast<vec4f>(spans[row]), bitcast<vec4f>(spans[row + POSE_VEC4S]), share);
}

// The rows of an affine matrix, `share` of the way from one pose to the next.
fn pose_at(pose: u32, share: f32) -> mat3x4f {
    return mat3x4f(pose_row(pose, share), pose_row(pose + 1u, share), pose_row(pose + 2u, share));
}

// The sample at the end of a step. The one at its start comes next.
fn sample_of(job: u32, ago: i32) -> u32 {
    let known = min(u32(ago), jobs[job].schedule.samples_last);
    return ring_slot(jobs[job].schedule.sample_ring, known);
}

// The emitter's pose at any instant, for a job that has samples.
fn sampled_pose(job: u32, ago: i32, fraction: f32) -> mat3x4f {
    return pose_at(jobs[job].schedule.poses + POSE_VEC4S * sample_of(job, ago), 1.0 - fraction);
}

// A binary search for the last span that begins at or before a birth, which is counted as spans do.
fn span_of(job: u32, birth: u32) -> BirthSpan {
    let ring = jobs[job].schedule.span_ring;
    let first = jobs[job].schedule.first_span;
    let stride = jobs[job].schedule.span_vec4s;
    var low = ring.head;
    for (var left = jobs[job].schedule.spans; left > 1u; left -= left / 2u) {
        let unwrapped = low + left / 2u;
        let middle = select(unwrapped, unwrapped - ring.slots, unwrapped >= ring.slots);
        let has_begun = i32(birth - read_BirthSpan(first + middle * stride).first) >= 0;
        low = select(low, middle, has_begun);
    }
    return read_BirthSpan(first + low * stride);
}

// What causes a birth: its time, and the emitter as it was then.
struct Origin {
    // With no place or motion yet.
    born: Born,
    pose: mat3x4f,
    inherited_velocity: vec3f,
}

// For an emitter's own births, by rate or burst.
fn origin_in_span(job: u32, index: u32) -> Origin {
    let birth = jobs[job].schedule.oldest + index;
    let span = span_of(job, birth);
    let number = span.number + birth - span.first;
    let since_anchor = f32(number - span.anchor);
    let steps = span.offset + since_anchor * span.spacing;
    let span_ago = i32(frame_step(job) - span.step);

    var born: Born;
    born.inherited = vec4f(1.0);
    born.id = hash_with(span.seed, number) | 1u;
    born.ago = max(span_ago - i32(floor(steps)), 0);
    born.fraction = steps - f32(span_ago - born.ago);
    born.share = span.share + since_anchor * span.share_spacing;
    born.birth = span.birth + vec2u(0u, span.next_birth);
    born.sibling = select(-1, i32(number), span.spacing == 0.0);
    return Origin(born, pose_at(span.pose, born.share), vec3f());
}

// For a sub-emitter. `sibling` counts the births of one event.
fn origin_at_event(job: u32, event: ParticleEvent, sibling: u32) -> Origin {
    var born: Born;
    born.inherited = vec4f(1.0);
    born.id = hash_with(event.id, sibling) | 1u;
    born.ago = i32((frame_step(job) - (event.time >> FRACTION_BITS)) & STEP_MASK);
    born.fraction = fraction_of(event.time);
    born.share = 1.0 - born.fraction;
    born.sibling = i32(sibling);
    let sample = sample_of(job, born.ago);
    born.birth = jobs[job].schedule.births + vec2u(sample, sample + 1u);

    // It keeps its own turn and scale, and takes the event's place.
    let own = sampled_pose(job, born.ago, born.fraction);
    let pose = mat3x4f(
        vec4f(own[0].xyz, event.position.x),
        vec4f(own[1].xyz, event.position.y),
        vec4f(own[2].xyz, event.position.z),
    );
    return Origin(born, pose, event.velocity * jobs[job].schedule.inherit_velocity);
}

// `first` is the first of its parent's events, and `event` its own.
fn with_inheritance(job: u32, start: Born, first: u32, event: u32) -> Born {
    var born = start;
    if has_flag(job, INHERITS_COLOR) {
        born.inherited = vec4f(events[event + 1u].position, born.inherited.w);
    }
    if has_flag(job, INHERITS_SIZE) {
        born.inherited.w = events[event + 1u].velocity.x / WHOLE_PARENT_SIZE;
    }
    if has_flag(job, FOLLOWS) {
        let now = events[first + jobs[job].schedule.event_slots - 1u];
        born.followed = now.position - events[event].position;
    }
    return born;
}

// Before any module has had its say.
fn scheduled_birth(job: u32, index: u32) -> Born {
    var origin: Origin;
    let burst = jobs[job].schedule.burst;
    if LINKED && burst != 0u {
        let first = parent_event(job, index / burst);
        var event = first;
        if PASSES_ON && has_flag(job, FIRED_ALIVE) {
            event += index % burst * slots_of_an_event(jobs[job].flags);
        }
        if !has_happened(job, event) {
            // Its values are still read, and any other table would give loops a count without end.
            var unborn: Born;
            unborn.variations = variations_of(job, BIRTH_VARIATIONS);
            return unborn;
        }
        origin = origin_at_event(job, events[event], index % burst);
        if PASSES_ON {
            origin.born = with_inheritance(job, origin.born, first, event);
        }
    } else {
        origin = origin_in_span(job, index);
    }

    var born = origin.born;
    born.variations = variations_of(job, BIRTH_VARIATIONS);
    let lifetime_and_speed = pick(
        birth_value(born, BIRTH_LIFETIME_AND_SPEED),
        random_pair(born.id, STREAM_LIFETIME_AND_SPEED),
    );
    var choices = choices_of(born.id, has_flag(job, CENTRED));
    if STYLED && jobs[job].schedule.even_count != 0u && born.sibling >= 0 {
        choices = spaced_evenly(choices, u32(born.sibling), jobs[job].schedule.even_count);
    }
    let angle_and_turn = pick(birth_value(born, BIRTH_ANGLE_AND_TURN), choices.angle_and_turn);
    let path = jobs[job].schedule.path;
    let start = launch(jobs[job].schedule.shape, birth_value(born, BIRTH_SHAPE).xyz, path, choices);
    let is_aimed = has_flag(job, AIMED);
    let unturned = select(start.outward, vec3f(1.0, 0.0, 0.0), is_aimed);
    let angle = angle_and_turn.y + select(0.0, angle_and_turn.x, is_aimed);
    let direction = vec3f(rotate(unturned.xy, angle), unturned.z);

    let pose = origin.pose;
    let x_axis = vec4f(1.0, 0.0, 0.0, 0.0) * pose;
    let y_axis = vec4f(0.0, 1.0, 0.0, 0.0) * pose;
    born.position = vec4f(start.position, 1.0) * pose;
    born.origin = vec4f(0.0, 0.0, 0.0, 1.0) * pose;
    born.direction = vec4f(direction, 0.0) * pose;
    born.launch = born.direction * lifetime_and_speed.y;
    born.velocity = born.launch + origin.inherited_velocity;
    born.lifetime = lifetime_and_speed.x;
    born.axes = mat3x3f(x_axis, y_axis, vec4f(0.0, 0.0, 1.0, 0.0) * pose);
    born.handedness = select(1.0, -1.0, determinant(born.axes) < 0.0);
    born.scale = (length(x_axis) + length(y_axis)) / 2.0;
    // `atan2(0, 0)` is not defined.
    born.degrees = degrees(atan2(pose[1].x, pose[0].x + 1e-20));
    return born;
}
