// What a module is told of a particle, and what its hooks return. `src/particles/modules/mod.rs`
// lists the hooks.

#import draw/variation
#import particles/birth
#import particles/job
#import pipeline/particle_features

// All that a stepped particle stores, but for its trail.
struct Motion {
    // From where it was born, so that it is as precise anywhere in the world.
    offset: vec3f,
    // Seconds of life that bounces have cost it.
    lost_life: f32,
    velocity: vec3f,
    // Flags, and above them the number of trail points that it has dropped.
    flags: u32,
    // One for each module that asks for one. WGSL has no empty array.
    attributes: array<vec4f, max(ATTRIBUTES, 1u)>,
}

const DEAD = 1u;
const COLLIDED = 2u;
const ONE_TRAIL_POINT = 4u;

// A particle at the start of a stretch of one step. At an instant, that stretch has no length.
struct Mover {
    job: u32,
    born: Born,
    motion: Motion,
    // The stretch begins `fraction` of the way through the step `ago`.
    ago: i32,
    fraction: f32,
    seconds: f32,
    // In the middle of the stretch.
    age: f32,
    // Each of these is known once the hooks that give it have run.
    pull: Pull,
    flow: vec3f,
    end_offset: vec3f,
}

// dv/dt = acceleration − damping·v.
struct Pull {
    acceleration: vec3f,
    damping: f32,
}

// A share of a stretch that is never reached.
const NEVER = 2.0;

// Where a stretch meets something solid.
struct Contact {
    share: f32,
    offset: vec3f,
    normal: vec3f,
    // Where the stretch ends if it slides along from there.
    slid_offset: vec3f,
    // Or if it stays on that point of the solid.
    carried_offset: vec3f,
    // Of the solid, along the normal.
    speed: f32,
    bounce: f32,
    friction: f32,
    lifetime_loss: f32,
}

// Where a particle is seen.
struct Placed {
    position: vec3f,
    velocity: vec3f,
    // For its material.
    custom: vec4f,
}

fn position_of(mover: Mover) -> vec3f {
    return mover.born.position + mover.motion.offset;
}

// Where it is halfway along the stretch. Forces that are read there keep orbits from growing.
fn halfway(mover: Mover) -> vec3f {
    return position_of(mover) + mover.motion.velocity * (mover.seconds / 2.0);
}

fn life_at(mover: Mover) -> f32 {
    return saturate((mover.age + mover.motion.lost_life) / mover.born.lifetime);
}

fn individual_of(mover: Mover) -> Individual {
    return Individual(mover.born.id, life_at(mover));
}

// Where the modules' values for the mover's step begin.
fn module_entry(mover: Mover) -> u32 {
    let steps = jobs[mover.job].modules;
    return steps.first + min(u32(max(mover.ago, 0)), steps.count - 1u) * ENTRY_VEC4S;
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
    end.offset += seconds * (start.velocity * first + pull.acceleration * (seconds * second));
    end.velocity = start.velocity * kept + pull.acceleration * (seconds * first);
    return end;
}
