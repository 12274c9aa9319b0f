// A frame's tables of particles, and which particle each thread works on. `src/particles/layout.rs`
// describes the tables.

#import draw/table
#import shared/packed
#import shared/particles

var<uniform> dispatch: ParticleDispatch;
var<storage> jobs: array<Job>;
var<storage> spans: array<BirthSpan>;
var<storage> births: array<Birth>;
var<storage, read_write> states: array<vec4f>;
var<storage, read_write> events: array<ParticleEvent>;

fn ring_slot(ring: Ring, particle: u32) -> u32 {
    return (ring.head + particle) % ring.slots;
}

fn has_flag(job: u32, flag: u32) -> bool {
    return (jobs[job].flags & flag) != 0u;
}

// The particle that a thread works on.
struct Task {
    job: u32,
    // Within its job, oldest first.
    index: u32,
    // Its first `vec4` in `states`: its motion, its trail's points, and its last heading.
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
    let primitive = slice.first_primitive + within * slice.primitives_each;
    return Task(slice.job, slice.first_index + within, state, primitive);
}

// Where the heading of a particle that is `HEADED` is stored.
fn heading_state(task: Task) -> u32 {
    return task.state + MOTION_VEC4S + jobs[task.job].trail_points;
}
