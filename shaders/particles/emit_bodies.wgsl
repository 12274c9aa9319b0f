// Turns particles into cards or meshes.

#import draw/quad
#import lib/geometry
#import particles/in_world
#import particles/job
#import particles/living
#import particles/look
#import particles/random
#import particles/sheet
#import particles/style
#import particles/turning
#import pipeline/particle_features
#import shared/packed
#import shared/particles
#import shared/primitives
#import shared/quad

var<storage, read_write> bodies: array<Body>;

// All but its axes.
fn body_of(job: u32, looks: ParticleLooks, particle: Living) -> Body {
    let shows = particle.alive && diameter_of(job, particle) > 0.0;
    var body: Body;
    body.origin = to_world(looks, vec4f(particle.position, 1.0));
    body.depth = place_of(job, particle).depth;
    body.velocity = to_world(looks, vec4f(particle.velocity, 0.0));
    body.color = color_of(job, particle);
    body.age = particle.age;
    body.life = particle.life;
    body.bits = select(EMPTY, with_random_bits(jobs[job].drawing.quad_bits, particle), shows);
    body.surface = looks.surface;
    return body;
}

// The card that shows what the particle's quad would.
fn facing_camera(job: u32, looks: ParticleLooks, particle: Living, start: Body) -> Body {
    let quad = particle_quad(job, particle);
    let place = place_of(job, particle);
    let from_pixels = mat2x3f(looks.pixel_right, looks.pixel_down) * (1.0 / place.shrink);
    var body = start;
    body.origin += from_pixels * (quad.center - place.pixel);
    body.x_axis = from_pixels * quad.axes.xy;
    body.y_axis = from_pixels * quad.axes.zw;
    body.bits = with_kind(body.bits, own_kind(quad));
    body.b.w = quad.b.w;
    return body;
}

// A card in the emitter's plane, or in one that turns about its y axis.
fn in_own_plane(job: u32, looks: ParticleLooks, particle: Living, start: Body) -> Body {
    var body = start;
    let axes = emitter_axes(looks, particle);
    let turned = across_to_viewer(looks, body.origin, axes[1]);
    let from_plane = mat2x3f(select(axes[0], turned, looks.facing == FACING_UPRIGHT), -axes[1]);
    let velocity = body.velocity * from_plane;
    let half_size = half_size_of(job, particle) * looks.scale;
    let squash = max(abs(projection_of(job).squash), vec2f(1e-9));
    let laid = lay_out(job, particle, half_size, velocity / squash, velocity / squash);
    body.origin += from_plane * (laid.offset * squash);
    body.x_axis = from_plane * (laid.right * squash);
    body.y_axis = from_plane * (laid.up * squash);
    body.b.w = 1.0;
    return body;
}

@compute @workgroup_size(GROUP_THREADS)
fn emit_cards(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let job = task.job;
    let looks = looks_of(job);
    let particle = living(task);
    var body = body_of(job, looks, particle);
    if looks.facing == FACING_NODE || looks.facing == FACING_UPRIGHT {
        body = in_own_plane(job, looks, particle, body);
    } else {
        body = facing_camera(job, looks, particle, body);
    }
    body.a = vec4f(0.0, 0.0, jobs[job].drawing.cell_size);
    if STYLED {
        let frame = sheet_frame(job, particle);
        body.a = vec4f(column_and_row(job, frame.cell), jobs[job].drawing.cell_size);
        body.b = vec4f(column_and_row(job, frame.next_cell), frame.share, body.b.w);
    }
    bodies[task.primitive] = body;
}

fn tumble_of(looks: ParticleLooks, particle: Living) -> mat3x3f {
    let place = random_pair(particle.born.id, STREAM_TUMBLE_AXIS);
    let height = 2.0 * place.x - 1.0;
    let axis = vec3f(heading(360.0 * place.y) * sqrt(1.0 - height * height), height);
    let choice = random_pair(particle.born.id, STREAM_TUMBLE_PHASE_AND_SPEED);
    let speed = mix(looks.tumble.x, looks.tumble.y, choice.y);
    return rotation_about(axis, looks.tumble_phases * choice.x + speed * particle.age);
}

@compute @workgroup_size(GROUP_THREADS)
fn emit_meshes(@builtin(global_invocation_id) id: vec3u) {
    if thread_of(id) >= dispatch.threads {
        return;
    }
    let task = task_of(thread_of(id));
    let job = task.job;
    let looks = looks_of(job);
    let particle = living(task);
    var body = body_of(job, looks, particle);

    var axes = emitter_axes(looks, particle);
    if looks.facing == FACING_VELOCITY {
        let up = unit_or(to_world(looks, vec4f(particle.heading, 0.0)), axes[1]);
        let right = unit_or(cross(up, axes[2]), axes[0]);
        axes = mat3x3f(right, up, cross(right, up));
    } else if looks.facing == FACING_UPRIGHT {
        let right = across_to_viewer(looks, body.origin, axes[1]);
        axes = mat3x3f(right, axes[1], cross(right, axes[1]));
    }
    let rolled = rotation_about(vec3f(0.0, 0.0, 1.0), own_angle(job, particle));
    axes *= tumble_of(looks, particle) * rolled;
    let size = 2.0 * half_size_of(job, particle) * looks.scale;
    body.x_axis = axes[0] * size.x;
    body.y_axis = axes[1] * size.y;
    body.z_axis = axes[2] * size.x;
    if STYLED {
        let cell = column_and_row(job, sheet_frame(job, particle).cell);
        body.a = vec4f(cell, jobs[job].drawing.cell_size);
    }
    bodies[task.primitive] = body;
}
