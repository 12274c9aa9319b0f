// Adds small particles straight to the summed light, with no quads in between.

#import draw/canvas
#import draw/cover
#import draw/piece
#import draw/quad
#import draw/scan
#import draw/shade
#import draw/texel
#import lib/hash
#import particles/job
#import particles/living
#import particles/look
#import particles/trail
#import pipeline/shading
#import post/light_window
#import shared/particles
#import shared/quad
#import shared/splat

// In perspective a few come close and grow large, and a few trails are long. Those wait here for a
// whole workgroup each.
struct Queue {
    count: atomic<u32>,
    quads: array<Quad>,
}

var<storage, read_write> light: array<atomic<u32>>;
var<storage, read_write> queue: Queue;
// With trails: for each thread, the one whose particle it takes.
var order: texture_2d<u32>;

// A quad of more pixels than this goes to the queue.
const MOST_PIXELS_FOR_A_THREAD = 256;
// Keeps one addition within the range of an `i32`, and the sum within a half float's.
const BRIGHTEST_SPLAT = 65000.0;
// An addition that looks at the sum must wait for it, so only one in this many units does, by
// chance. A sum then gets from `FULL` to its wrapping unseen with a chance of e^-64.
const UNITS_FOR_A_LOOK = f32(FULL / 64u);

// The light that a quad adds to a pixel.
struct Addition {
    index: u32,
    units: vec3u,
    must_look: bool,
}

// It rounds by a hash of particle and pixel, so that light fainter than a unit is not lost.
fn addition_at(quad: Quad, is_piece: bool, id: u32, pixel: vec2i) -> Addition {
    let place = vec2f(pixel) + 0.5 + canvas.origin + light_window.corner;
    var color: vec4f;
    if is_piece {
        let is_inside = all(vec2u(pixel) < vec2u(light_window.size));
        let offset = place - quad.center + select(0.0, EDGE_OFFSET, IS_PIXEL_ART);
        color = shade_covered(quad, place, vec4f(ribbon_cover(quad, offset) * f32(is_inside)));
    } else {
        color = shade_quad(quad, place, texel_of(picture_0, quad, level_of(quad), place));
    }
    let index = light_index(pixel);
    let chance = to_unit(hash_with(id, index));
    let units = min(color.rgb, vec3f(BRIGHTEST_SPLAT)) * LIGHT_UNITS + chance;
    let must_look = max(max(units.r, units.g), units.b) > (1.0 - chance) * UNITS_FOR_A_LOOK;
    return Addition(index, vec3u(vec3i(units)), must_look);
}

fn add_blindly(addition: Addition) {
    if any(addition.units != vec3u()) {
        atomicAdd(&light[addition.index], addition.units.r);
        atomicAdd(&light[addition.index + 1u], addition.units.g);
        atomicAdd(&light[addition.index + 2u], addition.units.b);
    }
}

// Stops at `FULL`, where a sum would otherwise wrap to black.
fn add_and_look(addition: Addition) {
    if any(addition.units != vec3u()) {
        let red = atomicAdd(&light[addition.index], addition.units.r);
        let green = atomicAdd(&light[addition.index + 1u], addition.units.g);
        let blue = atomicAdd(&light[addition.index + 2u], addition.units.b);
        let are_full = vec3u(red, green, blue) >= FULL - addition.units;
        if any(are_full) {
            for (var channel = 0u; channel < 3u; channel++) {
                if are_full[channel] {
                    atomicStore(&light[addition.index + channel], FULL);
                }
            }
        }
    }
}

// `is_piece` says whether it is of a trail.
fn scan_of(quad: Quad, is_piece: bool) -> Scan {
    if is_piece {
        return slanting_scan(quad, canvas.origin + light_window.corner, light_window.size);
    }
    return upright_scan(quad, canvas.origin + light_window.corner, light_window.size);
}

fn splat_scan(scan: Scan, quad: Quad, is_piece: bool, id: u32) {
    var row = scan.rows.x;
    // Its start moves along the row.
    var ends = row_ends(scan, row);
    loop {
        // A look is rare, and stays out of the inner loop. Its addition is copied out in a branch of
        // its own, since Mesa 22's software driver overwrites what a finished thread last computed.
        var looking = Addition();
        loop {
            let pixel = scanned_pixel(scan, vec2i(ends.x, row));
            let addition = addition_at(quad, is_piece, id, pixel);
            let is_at_end = ends.x + 1 >= ends.y;
            row += i32(is_at_end);
            ends = select(ends + vec2i(1, 0), row_ends(scan, row), is_at_end);
            if addition.must_look {
                looking = addition;
                break;
            }
            add_blindly(addition);
            if row == scan.rows.y {
                break;
            }
        }
        add_and_look(looking);
        if row == scan.rows.y {
            break;
        }
    }
}

fn splat_quad(quad: Quad, is_piece: bool, id: u32) {
    let scan = scan_of(quad, is_piece);
    let size = size_of_scan(scan);
    var is_own = size.y > 0;
    if MAY_GROW_LARGE && size.x * size.y > MOST_PIXELS_FOR_A_THREAD {
        let place = atomicAdd(&queue.count, 1u);
        if place < arrayLength(&queue.quads) {
            queue.quads[place] = quad;
            is_own = false;
        }
    }
    if is_own {
        splat_scan(scan, quad, is_piece, id);
    }
}

fn splat_trail(task: Task, particle: Living) {
    var trail = plain_trail_of(task, particle);
    let pixel_from_particle = projection_of(task.job).pixel_from_particle;
    let scale = projection_of(task.job).size_scale;
    var index = 0u;
    loop {
        let piece = take_piece(&trail, particle, index);
        let quad = lay_piece(piece, pixel_from_particle, scale).quad;
        splat_quad(quad, true, particle.born.id + index);
        index++;
        if piece.end_u == 1.0 || index == trail.points {
            break;
        }
    }
}

@compute @workgroup_size(GROUP_THREADS)
fn splat(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    var thread = thread_of(id);
    if HAS_TRAILS {
        thread = textureLoad(order, vec2u(thread % ORDER_WIDTH, thread / ORDER_WIDTH), 0).x;
    }
    let task = task_of(thread);
    let particle = living(task);
    splat_quad(particle_quad(task.job, particle), false, particle.born.id);
    if HAS_TRAILS {
        splat_trail(task, particle);
    }
}

// `thread` is one of the workgroup that shares it.
fn splat_together(quad: Quad, thread: u32) {
    // The order of the queue differs from run to run, so the rounding must not depend on it.
    let id = quad.bits + bitcast<u32>(quad.depth);
    let is_piece = HAS_TRAILS && own_kind(quad) == RIBBON;
    let scan = scan_of(quad, is_piece);
    let size = size_of_scan(scan);
    for (var number = i32(thread); number < size.x * size.y; number += i32(QUEUE_GROUP_THREADS)) {
        let row = scan.rows.x + number / size.x;
        let pixel = scanned_pixel(scan, vec2i(row_ends(scan, row).x + number % size.x, row));
        add_and_look(addition_at(quad, is_piece, id, pixel));
    }
}

@compute @workgroup_size(QUEUE_GROUP_THREADS)
fn splat_queued(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let queued = min(atomicLoad(&queue.count), arrayLength(&queue.quads));
    if group.x < queued {
        for (var index = group.x; index < queued; index += groups.x) {
            splat_together(queue.quads[index], thread);
        }
    }
}
