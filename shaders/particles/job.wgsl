// A frame's tables of particles, and which particle each thread works on. `src/particles/layout.rs`
// describes the tables.

#import pipeline/particle_features
#import shared/particles

var<uniform> dispatch: ParticleDispatch;
var<storage> jobs: array<Job>;
var<storage> spans: array<BirthSpan>;
var<storage> births: array<Birth>;
var<storage> vec4s: array<vec4u>;
var<storage, read_write> states: array<vec4f>;
var<storage, read_write> events: array<Event>;

fn vec4_at(index: u32) -> vec4f {
    return bitcast<vec4f>(vec4s[index]);
}

// The particle that a thread works on.
struct Task {
    job: u32,
    index: u32,
    state: u32,
    quad: u32,
}

fn thread_of(id: vec3u) -> u32 {
    return id.x + id.y * ROW_THREADS;
}

fn task_of(thread: u32) -> Task {
    var low = 0u;
    for (var left = dispatch.slices; left > 1u; left -= left / 2u) {
        low += select(0u, left / 2u, vec4s[dispatch.first_slice + 2u * (low + left / 2u)].x <= thread);
    }
    let slice = vec4s[dispatch.first_slice + 2u * low];
    let within = thread - slice.x;
    let points = select(0u, jobs[slice.y].trail_points, STEPPED);
    return Task(slice.y, slice.z + within, slice.w + within * (MOTION_VEC4S + points), vec4s[dispatch.first_slice + 2u * low + 1u].x + within * (1u + points));
}
