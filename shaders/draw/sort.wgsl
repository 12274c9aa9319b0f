// Orders particles from far to near with a bitonic sort. Ties keep the order of birth.

#import pipeline/sorted
#import shared/sort

var<uniform> sort: SortStep;
// One page of the particles' primitives.
var<storage> unsorted: array<Sorted>;
// Each is a key, then the index of its particle.
var<storage, read_write> keys: array<vec2u>;
var<storage, read_write> sorted: array<Sorted>;

var<workgroup> block: array<vec2u, SORT_BLOCK>;

// Runs rise and fall by turns, so that each two make a bitonic sequence.
fn out_of_order(a: vec2u, b: vec2u, index: u32, run: u32) -> bool {
    let is_greater = a.x > b.x || (a.x == b.x && a.y > b.y);
    let should_rise = (index & run) == 0u;
    return is_greater == should_rise;
}

// The index of the first of two keys that are `gap` apart.
fn lower_of_pair(pair: u32, gap: u32) -> u32 {
    return ((pair & ~(gap - 1u)) << 1u) | (pair & (gap - 1u));
}

// It sorts last.
const PADDING = 0xffffffffu;

@compute @workgroup_size(SORT_THREADS)
fn make_keys(@builtin(global_invocation_id) id: vec3u) {
    let in_page = id.x;
    if in_page < sort.page_particles {
        let depth = max(unsorted[in_page * sort.primitives_each].depth, 0.0);
        // Positive floats are in the order of their bits.
        let far_first = 0x7fffffffu - bitcast<u32>(depth);
        let index = sort.page_start + in_page;
        keys[index] = vec2u(far_first, index);
    }
}

// Does every step that stays within a block. A `run` of 0 starts from keys in no order.
@compute @workgroup_size(SORT_THREADS)
fn merge_within_blocks(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let base = group.x * SORT_BLOCK;
    for (var index = thread; index < SORT_BLOCK; index += SORT_THREADS) {
        let is_padding = sort.run == 0u && base + index >= sort.count;
        block[index] = select(keys[base + index], vec2u(PADDING), is_padding);
    }
    for (var run = max(sort.run, 2u); run <= max(sort.run, SORT_BLOCK); run *= 2u) {
        for (var gap = min(run, SORT_BLOCK) / 2u; gap > 0u; gap /= 2u) {
            workgroupBarrier();
            let low = lower_of_pair(thread, gap);
            let a = block[low];
            let b = block[low + gap];
            if out_of_order(a, b, base + low, run) {
                block[low] = b;
                block[low + gap] = a;
            }
        }
    }
    workgroupBarrier();
    keys[base + thread] = block[thread];
    keys[base + thread + SORT_THREADS] = block[thread + SORT_THREADS];
}

@compute @workgroup_size(SORT_THREADS)
fn merge_across_blocks(@builtin(global_invocation_id) id: vec3u) {
    let low = lower_of_pair(id.x, sort.gap);
    let a = keys[low];
    let b = keys[low + sort.gap];
    if out_of_order(a, b, low, sort.run) {
        keys[low] = b;
        keys[low + sort.gap] = a;
    }
}

@compute @workgroup_size(SORT_THREADS)
fn copy_sorted(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= sort.count {
        return;
    }
    let rank = sort.first_rank + id.x;
    // For a particle of an earlier page this wraps, and is too large as well.
    let in_page = keys[rank / sort.primitives_each].y - sort.page_start;
    if in_page < sort.page_particles {
        let own = in_page * sort.primitives_each + rank % sort.primitives_each;
        sorted[sort.destination + id.x] = unsorted[own];
    }
}
