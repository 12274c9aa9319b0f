// Gives each of a particle's primitives its behaviour's `custom`, for a material to read.

#import particles/job
#import particles/living
#import pipeline/emit_style
#import shared/particles

var<storage, read_write> customs: array<vec4f>;

@compute @workgroup_size(GROUP_THREADS)
fn emit_customs(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let custom = living(task).custom;
    let primitives = select(1u, jobs[task.job].trail.points, IS_TRAIL);
    for (var index = 0u; index < primitives; index++) {
        customs[task.primitive + index] = custom;
    }
}
