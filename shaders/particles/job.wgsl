// A frame's tables of particles, and which particle each thread works on. `src/particles/layout.rs`
// describes the tables.

#import draw/table
#import pipeline/particle_features
#import shared/packed
#import shared/particles

var<uniform> dispatch: ParticleDispatch;
var<storage> jobs: array<Job>;
// Spans of births, and poses.
var<storage> spans: array<vec4u>;
// Of `Birth`s, which `birth_value` reads field by field.
var<storage> births: array<vec4f>;
var<storage, read_write> states: array<vec4f>;
var<storage, read_write> events: array<ParticleEvent>;

fn ring_slot(ring: Ring, particle: u32) -> u32 {
    return (ring.head + particle) % ring.slots;
}

// The step that holds the frame. It wraps.
fn frame_step(job: u32) -> u32 {
    return vec4s[jobs[job].schedule.clock].x;
}

// How far into that step the frame is.
fn frame_fraction(job: u32) -> f32 {
    return vec4_at(jobs[job].schedule.clock).y;
}

fn projection_of(job: u32) -> ParticleProjection {
    return read_ParticleProjection(jobs[job].drawing.projection);
}

fn has_flag(job: u32, flag: u32) -> bool {
    return (jobs[job].flags & flag) != 0u;
}

// The particle that a thread works on.
struct Task {
    job: u32,
    // Within its job, oldest first.
    index: u32,
    // Its first `vec4` in `states`: its motion, its modules' attributes, and its trail's points.
    state: u32,
    // The first of the primitives that the pass makes of it.
    primitive: u32,
}

fn thread_of(id: vec3u) -> u32 {
    return id.x + id.y * ROW_THREADS;
}

fn slice_at(index: u32) -> ThreadSlice {
    return read_ThreadSlice(dispatch.first_slice + SLICE_VEC4S * index);
}

fn task_of(thread: u32) -> Task {
    // A binary search for the last slice that begins at or before the thread.
    var low = 0u;
    for (var left = dispatch.slices; left > 1u; left -= left / 2u) {
        let middle = low + left / 2u;
        low = select(low, middle, slice_at(middle).first_thread <= thread);
    }
    let slice = slice_at(low);
    let within = thread - slice.first_thread;
    let state = slice.first_state + within * slice.state_vec4s;
    let primitive = u32(i32(slice.first_primitive) + i32(within) * slice.primitives_each);
    return Task(slice.job, slice.first_index + within, state, primitive);
}

fn first_trail_point(task: Task) -> u32 {
    return task.state + MOTION_VEC4S + ATTRIBUTES;
}

// Where the variations of one of a job's structs begin: `BIRTH_VARIATIONS`, `STYLE_VARIATIONS`, or
// after them a module's.
fn variations_of(job: u32, number: u32) -> u32 {
    let first = jobs[job].variations;
    return first + vec4s[first + number].x;
}
