// Counts the living particles of each emitter, for an inspection.

#import particles/job
#import particles/living
#import shared/particles

var<storage, read_write> counters: array<atomic<u32>>;

@compute @workgroup_size(GROUP_THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    if living(task).alive {
        atomicAdd(&counters[jobs[task.job].counter], 1u);
    }
}
