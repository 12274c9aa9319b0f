// Turns particles into quads, each after those of its trail.

#import draw/piece
#import particles/job
#import particles/living
#import particles/look
#import particles/trail
#import pipeline/emit_style
#import shared/particles
#import shared/quad

var<storage, read_write> quads: array<Quad>;

fn emit_trail(task: Task, particle: Living) {
    let points = jobs[task.job].trail.points;
    var trail = plain_trail_of(task, particle);
    let pixel_from_particle = projection_of(task.job).pixel_from_particle;
    let scale = projection_of(task.job).size_scale;
    for (var index = 0u; index < points; index++) {
        let piece = take_piece(&trail, particle, index);
        let oldest_first = points - 1u - index;
        quads[task.primitive + oldest_first] = lay_piece(piece, pixel_from_particle, scale).quad;
    }
}

@compute @workgroup_size(GROUP_THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) < dispatch.threads {
        let task = task_of(thread_of(id));
        let particle = living(task);
        var own = task.primitive;
        if WITH_TRAILS {
            emit_trail(task, particle);
            own += jobs[task.job].trail.points;
        }
        quads[own] = particle_quad(task.job, particle);
    }
}
