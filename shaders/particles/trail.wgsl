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

// Lengths are in whole pieces. The oldest piece shortens as the newest grows, so the trail slides
// instead of jumping.
struct Trail {
    newest_piece: f32,
    whole: f32,
    // What its pieces begin as, in the particle's own space.
    head: StripPiece,
    width_curve: List,
    gradient: List,
    // Its ring of points in `states`.
    first_point: u32,
    points: u32,
    // The points before, at both ends of and after the piece that was last taken.
    corners: mat4x3f,
}

// The particle is point 0, and its newest trail point is 1.
fn trail_point(trail: Trail, particle: Living, point: u32) -> vec3f {
    let back = min(point, min(particle.dropped, trail.points));
    let stored_point = states[trail.first_point + (particle.dropped - back) % trail.points].xyz;
    return select(stored_point + particle.born.followed, particle.position, back == 0u);
}

fn trail_of(task: Task, particle: Living) -> Trail {
    let job = task.job;
    let points = jobs[job].trail.points;
    let dropped = particle.dropped;
    let kept = f32(min(dropped, points));

    var trail: Trail;
    trail.first_point = first_trail_point(task);
    trail.points = points;
    let newest = trail_point(trail, particle, 1u);
    let last_length = distance(newest, trail_point(trail, particle, 2u));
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
    trail.corners = mat4x3f(vec3f(), particle.position, particle.position, newest);
    return trail;
}

// They must be taken in order from piece 0, which is at the head. Unless it has curves, a trail
// narrows and fades towards its tail.
fn take_piece(taken_from: ptr<function, Trail>, particle: Living, index: u32) -> StripPiece {
    let trail = *taken_from;
    let last = trail.corners;
    let corners = mat4x3f(last[1], last[2], last[3], trail_point(trail, particle, index + 2u));
    taken_from.corners = corners;
    let from_head = vec2f(
        select(f32(index) - 1.0 + trail.newest_piece, 0.0, index == 0u),
        f32(index) + trail.newest_piece,
    );
    let within = saturate((trail.whole - from_head.x) / max(from_head.y - from_head.x, 1e-9));
    let u = saturate(from_head / trail.whole);

    var piece = trail.head;
    piece.before = corners[0];
    piece.start = corners[1];
    piece.end = mix(piece.start, corners[2], within);
    piece.after = select(corners[3], piece.end, u.y == 1.0);
    piece.start_u = u.x;
    piece.end_u = u.y;
    piece.start_half_width = trail_half_width(trail, u.x);
    piece.end_half_width = trail_half_width(trail, u.y);
    piece.start_color = trail_color(trail, u.x);
    piece.end_color = trail_color(trail, u.y);
    return piece;
}

// One that is drawn as quads.
fn plain_trail_of(task: Task, particle: Living) -> Trail {
    var trail = trail_of(task, particle);
    let shows = particle.alive && trail.head.start_color.a > 0.0;
    trail.head.bits = select(EMPTY, jobs[task.job].drawing.quad_bits, shows);
    return trail;
}

fn trail_half_width(trail: Trail, u: f32) -> f32 {
    return trail.head.start_half_width * along_stops_or(trail.width_curve, u, vec4f(1.0 - u)).x;
}

fn trail_color(trail: Trail, u: f32) -> vec4f {
    let fading = vec4f(1.0, 1.0, 1.0, 1.0 - u);
    return trail.head.start_color * along_stops_or(trail.gradient, u, fading);
}
