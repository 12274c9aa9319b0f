// Orders particles by the square of the canvas that their trails are in, with a counting sort. A
// trail touches many rows, and neighbours that are splatted one after another find those cached.

#import draw/project
#import particles/job
#import shared/particles
#import shared/splat_order

struct Counts {
    taken: atomic<u32>,
    // At first how many particles each square has, and then where those begin.
    squares: array<atomic<u32>, SQUARES>,
    // Each particle's square, and its place there.
    places: array<vec2u>,
}

var<storage, read_write> counts: Counts;
var order: texture_storage_2d<r32uint, write>;

@compute @workgroup_size(GROUP_THREADS)
fn count_squares(@builtin(global_invocation_id) id: vec3u) {
    const SIDE = 64.0;
    if thread_of(id) < dispatch.threads {
        let task = task_of(thread_of(id));
        // For one that does not exist it is garbage, which only costs time.
        let point = vec4f(states[first_trail_point(task)].xyz, 1.0);
        let pixel = projected(projection_of(task.job).pixel_from_particle * point).pixel;
        let place = vec2u(pixel / SIDE) % SQUARES_ACROSS;
        let square = place.y * SQUARES_ACROSS + place.x;
        counts.places[thread_of(id)] = vec2u(square, atomicAdd(&counts.squares[square], 1u));
    }
}

@compute @workgroup_size(GROUP_THREADS)
fn place_squares(@builtin(global_invocation_id) id: vec3u) {
    let count = atomicLoad(&counts.squares[id.x]);
    atomicStore(&counts.squares[id.x], atomicAdd(&counts.taken, count));
}

@compute @workgroup_size(GROUP_THREADS)
fn place_particles(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) < dispatch.threads {
        let own = counts.places[thread_of(id)];
        let rank = atomicLoad(&counts.squares[own.x]) + own.y;
        textureStore(order, vec2u(rank % ORDER_WIDTH, rank / ORDER_WIDTH), vec4u(thread_of(id)));
    }
}
