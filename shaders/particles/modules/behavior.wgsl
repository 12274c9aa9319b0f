// Calls the user's own `spawn` and `update`.

#import draw/table
#import draw/variation
#import lib/hash
#import particles/birth
#import particles/job
#import particles/mover
#import particles/moving
#import particles/turning
#import pipeline/behavior
#import pipeline/individual
#import pipeline/module_values

// What the two functions below read. The behaviour's `fx` and `params` are filled from those.
var<private> behavior_slots: u32;
var<private> behavior_variations: u32;
var<private> behavior_individual: Individual;

fn fxrun_value(index: u32) -> vec4f {
    return vec4_at(behavior_slots + index);
}

fn fxrun_variation(index: u32) -> vec4f {
    return variation(behavior_variations, BEHAVIOR_VEC4S + index, behavior_individual);
}

// Also points those functions at the mover's values.
fn as_moving(mover: Mover) -> Moving {
    behavior_slots = behavior_values(mover).slots;
    if IS_INDIVIDUAL {
        behavior_variations = variations_of(mover.job, BEHAVIOR_VARIATIONS);
    }
    behavior_individual = individual_of(mover);

    var moving: Moving;
    moving.position = behavior_values(mover).origin + position_of(mover);
    moving.velocity = mover.motion.velocity;
    moving.age = mover.age;
    moving.life = life_at(mover);
    moving.random = to_unit(mover.born.id);
    moving.custom = mover.motion.attributes[BEHAVIOR_ATTRIBUTE];
    moving.alive = true;
    return moving;
}

fn seconds_into_step(mover: Mover) -> f32 {
    return mover.fraction * jobs[mover.job].schedule.step_seconds + mover.seconds;
}

// By their bits, since a driver may assume that a float is a number.
fn is_finite(values: vec3f) -> bool {
    const EXPONENT = vec3u(0x7f800000u);
    return all((bitcast<vec3u>(values) & EXPONENT) != EXPONENT);
}

fn lives_on(moving: Moving) -> bool {
    return moving.alive && is_finite(moving.position) && is_finite(moving.velocity);
}

fn behavior_birth(mover: Mover, so_far: Born) -> Born {
    var born = so_far;
    if SPAWNS {
        var newborn = mover;
        newborn.born = so_far;
        newborn.motion.velocity = so_far.velocity;
        let before = as_moving(newborn);
        let after = call_spawn(seconds_into_step(mover), before);
        born.id = select(0u, born.id, lives_on(after));
        let placed = after.position - behavior_values(mover).origin;
        born.position = select(placed, born.position, after.position == before.position);
        born.velocity = after.velocity;
        born.launch += after.velocity - so_far.velocity;
        if any(after.velocity != so_far.velocity) {
            born.direction = unit_or(born.launch, born.direction);
        }
        born.custom = after.custom;
    }
    return born;
}

fn behavior_spawn(mover: Mover, so_far: Motion) -> Motion {
    var motion = so_far;
    motion.attributes[BEHAVIOR_ATTRIBUTE] = mover.born.custom;
    return motion;
}

fn behavior_after(mover: Mover, so_far: Motion) -> Motion {
    var motion = so_far;
    if UPDATES && mover.seconds > 0.0 && (so_far.flags & DEAD) == 0u {
        var at_end = mover;
        at_end.motion = so_far;
        at_end.age += mover.seconds / 2.0;
        let before = as_moving(at_end);
        let after = call_update(seconds_into_step(mover), before, mover.seconds);
        if is_finite(after.position) && is_finite(after.velocity) {
            // A place that it leaves alone thus stays as precise as it was.
            motion.offset += after.position - before.position;
            motion.velocity = after.velocity;
        }
        motion.attributes[BEHAVIOR_ATTRIBUTE] = after.custom;
        motion.flags |= select(DEAD, 0u, lives_on(after));
    }
    return motion;
}

fn behavior_place(mover: Mover, so_far: Placed) -> Placed {
    var placed = so_far;
    placed.custom = mover.motion.attributes[BEHAVIOR_ATTRIBUTE];
    return placed;
}
