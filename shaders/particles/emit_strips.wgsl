// Turns particles into the pieces of strips: their trails, or one ribbon through them all.

#import draw/quad
#import particles/in_world
#import particles/job
#import particles/living
#import particles/look
#import particles/style
#import particles/trail
#import particles/turning
#import shared/packed
#import shared/particles
#import shared/primitives
#import shared/quad

var<storage, read_write> pieces: array<StripPiece>;
// For a ribbon: each particle, at the start of a piece that has no end yet.
var<storage, read_write> knots: array<StripPiece>;

// What a material is told of the particle.
fn with_particle(start: StripPiece, looks: ParticleLooks, particle: Living) -> StripPiece {
    var piece = start;
    piece.velocity = to_world(looks, vec4f(particle.velocity, 0.0));
    piece.age = particle.age;
    piece.life = particle.life;
    piece.bits = select(EMPTY, with_random_bits(RIBBON, particle), particle.alive);
    return piece;
}

@compute @workgroup_size(GROUP_THREADS)
fn emit_trails(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let looks = looks_of(task.job);
    let particle = living(task);
    var trail = trail_of(task, particle);
    trail.width_curve = looks.trail_width_curve;
    trail.gradient = looks.trail_gradient;
    trail.head = with_particle(trail.head, looks, particle);
    trail.head.start_color *= looks.trail_color;
    trail.head.start_half_width *= looks.scale;
    trail.head.surface = looks.trail_surface;

    let points = jobs[task.job].trail.points;
    for (var index = 0u; index < points; index++) {
        var piece = take_piece(&trail, particle, index);
        piece.before = to_world(looks, vec4f(piece.before, 1.0));
        piece.start = to_world(looks, vec4f(piece.start, 1.0));
        piece.end = to_world(looks, vec4f(piece.end, 1.0));
        piece.after = to_world(looks, vec4f(piece.after, 1.0));
        pieces[task.primitive + points - 1u - index] = piece;
    }
}

// The particles of one ribbon: all of a stream, or those of one firing of a sub-emitter.
fn ribbon_length(job: u32) -> u32 {
    let burst = jobs[job].schedule.burst;
    return select(burst, jobs[job].schedule.count, burst == 0u);
}

@compute @workgroup_size(GROUP_THREADS)
fn emit_knots(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let job = task.job;
    let looks = looks_of(job);
    let particle = living(task);
    let axes = emitter_axes(looks, particle);
    let count = ribbon_length(job);
    let by_order = 1.0 - f32(task.index % count) / max(f32(count - 1u), 1.0);

    var knot = with_particle(StripPiece(), looks, particle);
    knot.start = to_world(looks, vec4f(particle.position, 1.0));
    knot.start_half_width = max(diameter_of(job, particle), 0.0) * looks.scale / 2.0;
    knot.start_half_width *= style_of(job, particle).size_scale.x;
    knot.start_color = color_of(job, particle);
    knot.start_u = select(knot.life, by_order, has_flag(job, ONLY_BURSTS));
    // For a band, the axis that it lies across, or along.
    knot.before = select(axes[2], axes[1], looks.facing == FACING_UPRIGHT);
    knot.surface = looks.surface;
    // Maps must not jump from piece to piece, so all share a random number.
    knot.bits = own_bits(knot.bits) | ((jobs[job].seed >> RANDOM_SHIFT) << RANDOM_SHIFT);
    knots[task.primitive] = knot;
}

fn own_bits(bits: u32) -> u32 {
    return bits & KIND_MASK;
}

// A longer run of dead particles breaks a ribbon.
const MOST_DEAD_IN_A_ROW = 64;

// The next living knot from `start`, by a `way` of 1 or −1, up to `end`. `start` if there is none.
fn next_knot(start: i32, way: i32, end: i32) -> i32 {
    for (var gap = 1; gap <= min((end - start) * way, MOST_DEAD_IN_A_ROW); gap++) {
        if own_bits(knots[start + gap * way].bits) != EMPTY {
            return start + gap * way;
        }
    }
    return start;
}

// From the middle of a band to its side, at a knot between two others.
fn band_side(facing: u32, before: i32, own: i32, after: i32) -> vec3f {
    let axis = knots[own].before;
    let across = unit_or(cross(axis, knots[before].start - knots[after].start), vec3f());
    return select(across, axis, facing == FACING_UPRIGHT) * knots[own].start_half_width;
}

@compute @workgroup_size(GROUP_THREADS)
fn join_knots(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let count = ribbon_length(task.job);
    let own = i32(task.primitive);
    let oldest = own - i32(task.index % count);
    // A ribbon that is too long for one batch goes on outside the buffer.
    let last = min(oldest + i32(count), i32(arrayLength(&knots))) - 1;
    let before = next_knot(own, -1, max(oldest, 0));
    let end = next_knot(own, 1, last);
    let after = next_knot(end, 1, last);

    var piece = knots[own];
    piece.bits = select(piece.bits, EMPTY, end == own);
    piece.before = knots[before].start;
    piece.end = knots[end].start;
    piece.after = knots[after].start;
    piece.end_half_width = knots[end].start_half_width;
    piece.end_color = knots[end].start_color;
    piece.end_u = knots[end].start_u;
    let facing = looks_of(task.job).facing;
    if facing == FACING_NODE || facing == FACING_UPRIGHT {
        piece.before = band_side(facing, before, own, end);
        piece.after = band_side(facing, own, end, after);
    }
    pieces[own] = piece;
}
