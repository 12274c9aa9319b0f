// Adds small particles straight to the summed light, with no quads in between.

#import draw/canvas
#import draw/quad
#import draw/shade
#import lib/hash
#import particles/job
#import particles/living
#import particles/look
#import pipeline/particle_features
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
    let units = vec3u(vec3i(min(shade_quad(quad, place, texel_of(picture_0, quad, place)).rgb, vec3f(65000.0)) * LIGHT_UNITS + rounding));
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
    let size = range.zw - range.xy + 1;
    var pixels = size.x * size.y;
    if SOLID && pixels > 256 {
        let place = atomicAdd(&queue.count, 1u);
        if place < arrayLength(&queue.quads) {
            queue.quads[place] = quad;
            pixels = 0;
        }
    }
    var pixel = range.xy;
    for (; pixels > 0; pixels--) {
        add_light(quad, particle.born.id, pixel);
        pixel = select(pixel + vec2i(1, 0), vec2i(range.x, pixel.y + 1), pixel.x == range.z);
    }
}

@compute @workgroup_size(QUEUE_GROUP_THREADS)
fn splat_queued(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var index = group.x; index < min(atomicLoad(&queue.count), arrayLength(&queue.quads)); index += groups.x) {
        let quad = queue.quads[index];
        let range = pixel_range(quad, canvas.origin + light_window.corner, light_window.size);
        let size = range.zw - range.xy + 1;
        for (var pixel = i32(thread); pixel < size.x * size.y; pixel += i32(QUEUE_GROUP_THREADS)) {
            add_light(quad, quad.bits + bitcast<u32>(quad.depth), range.xy + vec2i(pixel % size.x, pixel / size.x));
        }
    }
}
