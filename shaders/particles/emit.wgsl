// Turns particles into quads.

#import draw/quad
#import particles/job
#import particles/living
#import particles/look
#import particles/motion
#import pipeline/particle_features
#import shared/particles
#import shared/quad

var<storage, read_write> quads: array<Quad>;

// The particle is point 0, and its newest trail point is 1.
fn trail_point(task: Task, particle: Living, point: i32) -> vec4f {
    let points = jobs[task.job].trail_points;
    let left = particle.motion.flags / ONE_TRAIL_POINT;
    let back = min(u32(max(point, 0)), min(left, points));
    return project(task.job, select(states[task.state + MOTION_VEC4S + (left - back) % points].xyz, particle.motion.position, back == 0u));
}

// The oldest piece shortens as the newest grows, so the ribbon slides instead of jumping.
fn emit_trail(task: Task, particle: Living) {
    let job = task.job;
    let points = i32(jobs[job].trail_points);
    let color = color_of(job, particle);
    let kept = min(i32(particle.motion.flags / ONE_TRAIL_POINT), points);
    let head = trail_point(task, particle, 0);
    let newest = trail_point(task, particle, 1);
    let least = jobs[job].trail_distance * jobs[job].size_scale * head.w;
    let usual = select(least, distance(newest.xy, trail_point(task, particle, 2).xy), kept > 1);
    let grown = saturate(distance(head.xy, newest.xy) / max(usual, 1e-6));
    let whole = max(min(f32(kept - 1) + grown, f32(points - 1)), 1e-6);
    let width = jobs[job].trail_width * particle.born.scale * jobs[job].size_scale / 2.0;
    for (var piece = 0; piece < points; piece++) {
        let a = trail_point(task, particle, piece);
        var b = trail_point(task, particle, piece + 1);
        var after = trail_point(task, particle, piece + 2).xy;
        if piece == points - 1 {
            b = mix(b, a, grown);
            after = b.xy;
        }
        let left = saturate(1.0 - vec2f(max(f32(piece - 1) + grown, 0.0), f32(piece) + grown) / whole);
        let shown = vec4f(color.rgb, select(0.0, color.a, particle.alive && a.w > 0.0 && b.w > 0.0));
        let ends = vec4f(left * width * vec2f(a.w, b.w), left);
        quads[task.quad + u32(points - 1 - piece)] = ribbon(trail_point(task, particle, piece - 1).xy, a.xy, b.xy, after, ends, shown, jobs[job].quad_bits, head.z);
    }
}

@compute @workgroup_size(GROUP_THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) < dispatch.threads {
        let task = task_of(thread_of(id));
        let particle = living(task);
        let points = select(0u, jobs[task.job].trail_points, STEPPED);
        if points != 0u {
            emit_trail(task, particle);
        }
        quads[task.quad + points] = particle_quad(task.job, particle);
    }
}
