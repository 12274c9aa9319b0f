// Turns particles into quads.

#import draw/quad
#import particles/job
#import particles/living
#import particles/look
#import particles/motion
#import particles/style
#import pipeline/particle_features
#import shared/particles
#import shared/quad

var<storage, read_write> quads: array<Quad>;

// The particle is point 0, and its newest trail point is 1.
fn trail_point(task: Task, particle: Living, point: i32) -> Projected {
    let points = jobs[task.job].trail_points;
    let dropped = particle.motion.flags / ONE_TRAIL_POINT;
    let back = min(u32(max(point, 0)), min(dropped, points));
    let stored_point = states[task.state + MOTION_VEC4S + (dropped - back) % points].xyz;
    return project(task.job, select(stored_point, particle.motion.position, back == 0u));
}

// How far the newest piece has grown towards a whole one, from 0 to 1.
fn trail_growth(task: Task, particle: Living, kept_points: i32) -> f32 {
    let head = trail_point(task, particle, 0);
    let newest = trail_point(task, particle, 1).pixel;
    let last_length = distance(newest, trail_point(task, particle, 2).pixel);
    let least_length = jobs[task.job].trail_distance * jobs[task.job].size_scale * head.shrink;
    let whole_length = select(least_length, last_length, kept_points > 1);
    return saturate(distance(head.pixel, newest) / max(whole_length, 1e-6));
}

// The oldest piece shortens as the newest grows, so the ribbon slides instead of jumping.
fn emit_trail(task: Task, particle: Living) {
    let job = task.job;
    let points = i32(jobs[job].trail_points);
    let kept_points = min(i32(particle.motion.flags / ONE_TRAIL_POINT), points);
    let grown = trail_growth(task, particle, kept_points);
    let length_in_pieces = max(min(f32(kept_points - 1) + grown, f32(points - 1)), 1e-6);
    let half_width = jobs[job].trail_width * particle.born.scale * jobs[job].size_scale / 2.0;
    let color = color_of(job, particle);
    let depth = trail_point(task, particle, 0).depth;

    for (var index = 0; index < points; index++) {
        let start = trail_point(task, particle, index);
        var end = trail_point(task, particle, index + 1);
        var after = trail_point(task, particle, index + 2).pixel;
        if index == points - 1 {
            end.pixel = mix(end.pixel, start.pixel, grown);
            end.shrink = mix(end.shrink, start.shrink, grown);
            after = end.pixel;
        }
        let before = trail_point(task, particle, index - 1).pixel;

        // A trail narrows and fades from its head to its tail.
        let from_head = vec2f(max(f32(index - 1) + grown, 0.0), f32(index) + grown);
        let taper = saturate(1.0 - from_head / length_in_pieces);
        let half_widths = taper * half_width * vec2f(start.shrink, end.shrink);
        let piece = RibbonPiece(before, start.pixel, end.pixel, after, half_widths, taper);
        let shows = particle.alive && start.shrink > 0.0 && end.shrink > 0.0;
        let shown = vec4f(color.rgb, select(0.0, color.a, shows));
        let oldest_first = u32(points - 1 - index);
        quads[task.quad + oldest_first] = ribbon(piece, shown, jobs[job].quad_bits, depth);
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
