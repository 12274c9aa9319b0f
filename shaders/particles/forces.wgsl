// What pulls on a particle during one step.

#import draw/table
#import particles/curl
#import particles/job
#import pipeline/particle_features
#import shared/packed
#import shared/particles

// dv/dt = acceleration − damping·v.
struct Pull {
    acceleration: vec3f,
    damping: f32,
}

struct Forces {
    own: OwnForces,
    // Where the force fields begin in `vec4s`.
    first_field: u32,
}

fn forces_at(job: u32, ago: i32) -> Forces {
    let entry = min(u32(ago), jobs[job].forces_last);
    let first = jobs[job].forces + entry * jobs[job].forces_stride;
    return Forces(read_OwnForces(first), first + FORCE_VEC4S);
}

// For a job whose gravity and damping never change.
fn constant_pull(job: u32) -> Pull {
    let own = read_OwnForces(jobs[job].forces);
    return Pull(own.gravity, own.damping);
}

fn field_at(forces: Forces, index: u32) -> FieldForce {
    return read_FieldForce(forces.first_field + FORCE_VEC4S * index);
}

fn field_pull(field: FieldForce, position: vec3f) -> Pull {
    let away = position - field.position;
    let share = select(0.0, length(away) / field.radius, field.radius > 0.0);
    let strength = select(0.0, field.strength * (1.0 - share * field.falloff), share <= 1.0);
    let toward = select(-away, cross(field.axis, away), field.kind == FIELD_VORTEX);
    let unit_toward = toward / max(length(toward), 1e-6);
    let direction = select(unit_toward, field.axis, field.kind == FIELD_DIRECTIONAL);
    let is_drag = field.kind == FIELD_DRAG;
    return Pull(select(direction * strength, vec3f(), is_drag), select(0.0, strength, is_drag));
}

// The emitter's own pull and its fields', at one place.
fn total_pull(job: u32, forces: Forces, position: vec3f) -> Pull {
    var total = Pull(forces.own.gravity, forces.own.damping);
    for (var index = 0u; index < jobs[job].fields; index++) {
        let pull = field_pull(field_at(forces, index), position);
        total.acceleration += pull.acceleration;
        total.damping += pull.damping;
    }
    total.damping = max(total.damping, 0.0);
    return total;
}

// A share of the way that is never reached.
const NEVER = 2.0;

// The share of the way from `a` to `b` at which a field's kill radius is entered.
fn field_kills(field: FieldForce, a: vec3f, b: vec3f) -> f32 {
    let away = a - field.position;
    let path = b - a;
    let length_squared = max(dot(path, path), 1e-12);
    let nearest = saturate(-dot(away, path) / length_squared);
    let miss = away + path * nearest;
    let depth_squared = field.kill_radius * field.kill_radius - dot(miss, miss);
    let entry = saturate(nearest - sqrt(max(depth_squared, 0.0) / length_squared));
    return select(NEVER, entry, depth_squared > 0.0);
}

// The same for whichever field kills first.
fn first_kill(job: u32, forces: Forces, a: vec3f, b: vec3f) -> f32 {
    var first = NEVER;
    for (var index = 0u; index < jobs[job].fields; index++) {
        first = min(first, field_kills(field_at(forces, index), a, b));
    }
    return first;
}

// The velocity with which the emitter's noise carries a particle.
fn noise_flow(job: u32, forces: OwnForces, position: vec3f) -> vec3f {
    var flow = vec3f();
    if NOISY && jobs[job].octaves != 0u {
        let is_solid = SOLID && has_flag(job, SOLID_NOISE);
        let noise = CurlNoise(jobs[job].noise_seed, jobs[job].octaves, is_solid);
        // A seamless scene cross-fades two moments. The loop keeps `curl` from being inlined twice.
        let moments = 1 + i32(forces.weight_before > 0.0);
        for (var moment = 0; moment < moments; moment++) {
            let is_before = moment == 1;
            let weight = select(1.0 - forces.weight_before, forces.weight_before, is_before);
            let scroll = select(forces.scroll_now, forces.scroll_before, is_before);
            let unit_flow = curl(noise, position * forces.noise_frequency, scroll);
            flow += unit_flow * (forces.noise_strength * weight);
        }
    }
    return flow;
}
