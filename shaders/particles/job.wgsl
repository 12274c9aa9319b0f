// A frame's tables of particles, and which particle each thread works on. `src/particles/layout.rs`
// describes the tables.

#import pipeline/particle_features
#import shared/particles

var<uniform> dispatch: Dispatch;
var<storage> jobs: array<Job>;
var<storage> spans: array<BirthSpan>;
var<storage> births: array<Birth>;
var<storage> lanes: array<vec4u>;
var<storage, read_write> states: array<vec4f>;
var<storage, read_write> events: array<Event>;

fn lane(index: u32) -> vec4f {
    return bitcast<vec4f>(lanes[index]);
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
        low += select(0u, left / 2u, lanes[dispatch.first_slice + 2u * (low + left / 2u)].x <= thread);
    }
    let slice = lanes[dispatch.first_slice + 2u * low];
    let within = thread - slice.x;
    let points = select(0u, jobs[slice.y].trail_points, STEPPED);
    return Task(slice.y, slice.z + within, slice.w + within * (MOTION_LANES + points), lanes[dispatch.first_slice + 2u * low + 1u].x + within * (1u + points));
}
