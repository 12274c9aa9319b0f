// `max_particles`, where the CPU cannot see to it: a later birth takes the oldest particle's place.

#import particles/birth
#import particles/events
#import particles/job

// Whether an emitter's own particle had lost its place before `time`, and so fires nothing then.
fn is_replaced_before(job: u32, index: u32, time: u32) -> bool {
    let cap = jobs[job].schedule.cap;
    if cap == 0u || jobs[job].schedule.burst != 0u || index + cap >= jobs[job].schedule.count {
        return false;
    }
    let successor = scheduled_birth(job, index + cap);
    return !is_no_later(time, packed_time(job, successor.ago, successor.fraction));
}

// Whether it has lost its place by the frame's instant.
fn is_replaced(job: u32, index: u32) -> bool {
    let cap = jobs[job].schedule.cap;
    let burst = jobs[job].schedule.burst;
    if burst == 0u || cap == 0u {
        return cap != 0u && index + cap < jobs[job].schedule.count;
    }
    // A sub-emitter's events come in any order, so the births after this one are counted.
    let own_parent = index / burst;
    let own_time = events[parent_event(job, own_parent)].time;
    var later_births = burst - 1u - index % burst;
    for (var left = jobs[job].schedule.count / burst; left > 0u && later_births < cap; left--) {
        let parent = left - 1u;
        let event = parent_event(job, parent);
        let lead = i32(events[event].time - own_time);
        let is_later = lead > 0 || (lead == 0 && parent > own_parent);
        later_births += select(0u, burst, has_happened(job, event) && is_later);
    }
    return later_births >= cap;
}
