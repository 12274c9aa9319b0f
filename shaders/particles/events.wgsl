// The events that fire sub-emitters, and how their times are packed.

#import particles/job
#import shared/particles

// A packed time is a step, and below it this many bits of a share of that step. It wraps, so two
// times are compared by the sign of their difference.
const FRACTION_BITS = 32u - STEP_BITS;
const FRACTION_MASK = (1u << FRACTION_BITS) - 1u;
const FRACTIONS = f32(1u << FRACTION_BITS);
const STEP_MASK = (1u << STEP_BITS) - 1u;

fn packed_time(job: u32, ago: i32, fraction: f32) -> u32 {
    let step = frame_step(job) - u32(ago);
    return (step << FRACTION_BITS) + u32(fraction * FRACTIONS);
}

fn fraction_of(time: u32) -> f32 {
    return f32(time & FRACTION_MASK) / FRACTIONS;
}

fn is_no_later(time: u32, other: u32) -> bool {
    return i32(other - time) >= 0;
}

// The index in `events` of the first that one of the parent's particles fired.
fn parent_event(job: u32, parent: u32) -> u32 {
    let slot = ring_slot(jobs[job].schedule.parent_ring, parent);
    return jobs[job].schedule.parent_events + slot * jobs[job].schedule.event_slots;
}

// The parent's looks come after an event, if those are inherited.
fn slots_of_an_event(flags: u32) -> u32 {
    return select(1u, 2u, (flags & (INHERITS_COLOR | INHERITS_SIZE)) != 0u);
}

// Whether an event has happened by the frame's instant.
fn has_happened(job: u32, event: u32) -> bool {
    let now = packed_time(job, 0, frame_fraction(job));
    return events[event].id != 0u && is_no_later(events[event].time, now);
}
