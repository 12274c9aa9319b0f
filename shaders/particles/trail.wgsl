// The pieces of a particle's trail.

#import draw/table
#import particles/job
#import particles/living
#import particles/look
#import particles/style
#import shared/List
#import shared/particles
#import shared/primitives
#import shared/quad

// The particle is point 0, and its newest trail point is 1.
fn trail_point(task: Task, particle: Living, point: i32) -> vec3f {
    let points = jobs[task.job].trail.points;
    let dropped = particle.dropped;
    let back = min(u32(max(point, 0)), min(dropped, points));
    let stored_point = states[first_trail_point(task) + (dropped - back) % points].xyz;
    return select(stored_point + particle.born.followed, particle.position, back == 0u);
}

// Lengths are in whole pieces. The oldest piece shortens as the newest grows, so the trail slides
// instead of jumping.
struct Trail {
    newest_piece: f32,
    whole: f32,
    // What its pieces begin as, in the particle's own space.
    head: StripPiece,
    width_curve: List,
    gradient: List,
}

fn trail_of(task: Task, particle: Living) -> Trail {
    let job = task.job;
    let points = jobs[job].trail.points;
    let dropped = particle.dropped;
    let kept = f32(min(dropped, points));

    var trail: Trail;
    let newest = trail_point(task, particle, 1);
    let last_length = distance(newest, trail_point(task, particle, 2));
    let whole_length = select(jobs[job].trail.distance, last_length, kept > 1.0);
    let grown = distance(particle.position, newest) / max(whole_length, 1e-6);
    trail.newest_piece = saturate(grown);
    let interval = jobs[job].trail.interval;
    if interval > 0.0 {
        trail.newest_piece = particle.age / interval - (f32(dropped) - 1.0);
    }
    trail.whole = clamp(kept - 1.0 + trail.newest_piece, 1e-6, jobs[job].trail.pieces);

    trail.head.start_color = color_of(job, particle);
    trail.head.start_half_width = style_of(job, particle).trail_width * particle.born.scale / 2.0;
    trail.head.depth = place_of(job, particle).depth;
    return trail;
}

// Piece 0 is at the head. Unless it has curves, a trail narrows and fades towards its tail.
fn trail_piece(task: Task, particle: Living, trail: Trail, index: i32) -> StripPiece {
    let from_head = vec2f(
        select(f32(index - 1) + trail.newest_piece, 0.0, index == 0),
        f32(index) + trail.newest_piece,
    );
    let within = saturate((trail.whole - from_head.x) / max(from_head.y - from_head.x, 1e-9));
    let u = saturate(from_head / trail.whole);

    var piece = trail.head;
    piece.before = trail_point(task, particle, index - 1);
    piece.start = trail_point(task, particle, index);
    piece.end = mix(piece.start, trail_point(task, particle, index + 1), within);
    piece.after = select(trail_point(task, particle, index + 2), piece.end, u.y == 1.0);
    piece.start_u = u.x;
    piece.end_u = u.y;
    piece.start_half_width = trail_half_width(trail, u.x);
    piece.end_half_width = trail_half_width(trail, u.y);
    piece.start_color = trail_color(trail, u.x);
    piece.end_color = trail_color(trail, u.y);
    return piece;
}

fn trail_half_width(trail: Trail, u: f32) -> f32 {
    return trail.head.start_half_width * along_stops_or(trail.width_curve, u, vec4f(1.0 - u)).x;
}

fn trail_color(trail: Trail, u: f32) -> vec4f {
    let fading = vec4f(1.0, 1.0, 1.0, 1.0 - u);
    return trail.head.start_color * along_stops_or(trail.gradient, u, fading);
}
