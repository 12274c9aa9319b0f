// Counts the particles of each emitter, and lists them, for an inspection.

#import particles/job
#import particles/living
#import particles/look
#import particles/style
#import shared/particles

// For each emitter: the living, and those that its cap has replaced.
var<storage, read_write> counters: array<atomic<u32>>;
var<storage, read_write> listed: array<ListedParticle>;

@compute @workgroup_size(GROUP_THREADS)
fn count(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let particle = living(task);
    if particle.alive || particle.is_replaced {
        atomicAdd(&counters[2u * jobs[task.job].counter + u32(particle.is_replaced)], 1u);
    }
}

@compute @workgroup_size(GROUP_THREADS)
fn list(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let particle = living(task);
    let size = 2.0 * half_size_of(task.job, particle) * abs(projection_of(task.job).squash);
    let color = color_of(task.job, particle);
    let alive = f32(particle.alive);
    let own = ListedParticle(particle.position, particle.age, color, size, alive, 0u);
    listed[task.primitive] = own;
}
