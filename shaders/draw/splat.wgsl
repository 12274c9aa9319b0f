// Adds small particles straight to the summed light, with no quads in between.

#import draw/canvas
#import draw/quad
#import draw/shade
#import draw/texel
#import lib/hash
#import particles/job
#import particles/living
#import particles/look
#import post/light_window
#import shared/particles
#import shared/quad
#import shared/splat

// In perspective a few come close and grow large. Those wait here for a whole workgroup each.
struct Queue {
    count: atomic<u32>,
    quads: array<Quad>,
}

var<storage, read_write> light: array<atomic<u32>>;
var<storage, read_write> queue: Queue;

// A quad of more pixels than this goes to the queue.
const MOST_PIXELS_FOR_A_THREAD = 256;
// Keeps one addition within the range of an `i32`, and the sum within a half float's.
const BRIGHTEST_SPLAT = 65000.0;

// Stops at `FULL`, where the sum would otherwise wrap to black.
fn add_units(index: u32, units: u32) {
    if units != 0u {
        let before = atomicAdd(&light[index], units);
        if before >= FULL - units {
            atomicStore(&light[index], FULL);
        }
    }
}

// Rounds by a hash of particle and pixel, so that light fainter than a unit is not lost.
fn add_light(quad: Quad, id: u32, pixel: vec2i) {
    let place = vec2f(pixel) + 0.5 + canvas.origin + light_window.corner;
    let index = light_index(pixel);
    let rounding = to_unit(hash_with(id, index));
    let color = shade_quad(quad, place, texel_of(picture_0, quad, place)).rgb;
    let units = vec3u(vec3i(min(color, vec3f(BRIGHTEST_SPLAT)) * LIGHT_UNITS + rounding));
    add_units(index, units.r);
    add_units(index + 1u, units.g);
    add_units(index + 2u, units.b);
}

@compute @workgroup_size(GROUP_THREADS)
fn splat(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let particle = living(task);
    let quad = particle_quad(task.job, particle);
    let range = pixel_range(quad, canvas.origin + light_window.corner, light_window.size);
    let size = range.last - range.first + 1;
    var pixels = size.x * size.y;
    if MAY_GROW_LARGE && pixels > MOST_PIXELS_FOR_A_THREAD {
        let place = atomicAdd(&queue.count, 1u);
        if place < arrayLength(&queue.quads) {
            queue.quads[place] = quad;
            pixels = 0;
        }
    }
    var pixel = range.first;
    for (; pixels > 0; pixels--) {
        add_light(quad, particle.born.id, pixel);
        let next_row = vec2i(range.first.x, pixel.y + 1);
        pixel = select(pixel + vec2i(1, 0), next_row, pixel.x == range.last.x);
    }
}

@compute @workgroup_size(QUEUE_GROUP_THREADS)
fn splat_queued(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let queued = min(atomicLoad(&queue.count), arrayLength(&queue.quads));
    for (var index = group.x; index < queued; index += groups.x) {
        let quad = queue.quads[index];
        // The order of the queue differs from run to run, so the rounding must not depend on it.
        let id = quad.bits + bitcast<u32>(quad.depth);
        let range = pixel_range(quad, canvas.origin + light_window.corner, light_window.size);
        let size = range.last - range.first + 1;
        for (var pixel = i32(thread); pixel < size.x * size.y; pixel += i32(QUEUE_GROUP_THREADS)) {
            add_light(quad, id, range.first + vec2i(pixel % size.x, pixel / size.x));
        }
    }
}
