// `Collider` nodes. Each shape but a silhouette is convex, so Newton's method never steps past its
// surface.

#import draw/table
#import particles/job
#import particles/mover
#import particles/silhouette
#import pipeline/collider_shapes
#import pipeline/module_values

const NEWTON_STEPS = 10;
// A particle is kept this far from a surface, in the world's units, so that rounding keeps it out.
const SKIN = 0.01;

// From the world to a collider's own space, `fraction` of the way through the step.
fn own_from_world(collider: ColliderStep, fraction: f32) -> mat3x4f {
    return rows_between(collider.poses, fraction);
}

// The offset at which a particle is at a point of the collider's own space. `near` is about that.
fn offset_at(rows: mat3x4f, own: vec3f, mover: Mover, near: vec3f) -> vec3f {
    let missing = own - vec4f(mover.born.position + near, 1.0) * rows;
    let x = rows[0].xyz;
    let y = rows[1].xyz;
    let z = rows[2].xyz;
    return near + mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * missing / dot(x, cross(y, z));
}

// The share of the way from `start` to `end` at which it crosses the surface. Both are in the
// collider's own space.
fn crossing(collider: ColliderStep, start: vec3f, end: vec3f) -> f32 {
    let holds_in = collider.side < 0.0;
    // From within, the surface is approached backward from the end of the way.
    let near = select(start, end, holds_in);
    let way = select(end, start, holds_in) - near;
    var share = 0.0;
    for (var step = 0; step < NEWTON_STEPS && share <= 1.0; step++) {
        let surface = shape_surface(collider.shape, near + way * share, collider.size);
        if surface.w <= 0.0 {
            break;
        }
        let approach = -dot(surface.xyz, way);
        share = select(NEVER, share + surface.w / approach, approach > 0.0);
        if surface.w < 1e-4 && share <= 1.0 {
            break;
        }
    }
    let leaves = select(NEVER, saturate(1.0 - share), share > 0.0);
    return select(share, leaves, holds_in);
}

// The way out of a collider, as the world sees it.
struct WayOut {
    normal: vec3f,
    // How far a point is on the side that particles may be.
    clearance: f32,
    speed: f32,
}

fn way_out(collider: ColliderStep, mover: Mover, offset: vec3f, fraction: f32) -> WayOut {
    let point = vec4f(mover.born.position + offset, 1.0);
    let rows = own_from_world(collider, fraction);
    let surface = shape_surface(collider.shape, point * rows, collider.size) * collider.side;
    let slope = (rows * surface.xyz).xyz;
    let stretch = max(length(slope), 1e-12);
    let moved = point * (own_from_world(collider, 1.0) - own_from_world(collider, 0.0));
    let speed = -dot(surface.xyz, moved) / (stretch * jobs[mover.job].schedule.step_seconds);
    return WayOut(slope / stretch, surface.w / stretch, speed);
}

fn colliders_meet(mover: Mover, so_far: Contact) -> Contact {
    let colliders = colliders_values(mover).colliders;
    let end_fraction = mover.fraction + mover.seconds / jobs[mover.job].schedule.step_seconds;
    let start = vec4f(position_of(mover), 1.0);
    let end = vec4f(mover.born.position + mover.end_offset, 1.0);
    var first = so_far.share;
    var met = 0u;
    var met_size = vec3f();
    for (var index = 0u; index < colliders.count; index++) {
        let place = colliders.first + COLLIDER_VEC4S * index;
        let collider = read_ColliderStep(place);
        let own_start = start * own_from_world(collider, mover.fraction);
        let own_end = end * own_from_world(collider, end_fraction);
        var own = EdgeCrossing(NEVER, collider.size);
        if collider.edges.count == 0u {
            own.share = crossing(collider, own_start, own_end);
        } else {
            let rows = rows_at(collider.poses);
            let margin = 2.0 * SKIN * max(length(rows[0].xyz), length(rows[1].xyz));
            let way = WayPastEdges(own_start.xy, own_end.xy, collider.side, margin);
            own = first_edge_crossing(collider.edges, way);
        }
        met = select(met, place, own.share < first);
        met_size = select(met_size, own.plane, own.share < first);
        first = min(first, own.share);
    }
    if first >= so_far.share || first > 1.0 {
        return so_far;
    }

    var collider = read_ColliderStep(met);
    collider.size = met_size;
    // The way was taken to be straight in the collider's space, and one that turns bends it.
    let rows_at_end = own_from_world(collider, end_fraction);
    let own = mix(start * own_from_world(collider, mover.fraction), end * rows_at_end, first);
    let fraction = mix(mover.fraction, end_fraction, first);
    let rows = own_from_world(collider, fraction);
    let touching = offset_at(rows, own, mover, mix(mover.motion.offset, mover.end_offset, first));
    let out = way_out(collider, mover, touching, fraction);
    var contact: Contact;
    contact.share = first;
    contact.offset = touching + out.normal * (SKIN - out.clearance);
    contact.normal = out.normal;
    contact.speed = out.speed;
    contact.bounce = collider.bounce;
    contact.friction = collider.friction;
    contact.lifetime_loss = collider.lifetime_loss;

    let own_contact = vec4f(mover.born.position + contact.offset, 1.0) * rows;
    contact.carried_offset = offset_at(rows_at_end, own_contact, mover, contact.offset);
    let depth = dot(contact.carried_offset - mover.end_offset, out.normal);
    let level = mover.end_offset + out.normal * depth;
    // A bowl curves up from there.
    let at_end = way_out(collider, mover, level, end_fraction);
    contact.slid_offset = level + at_end.normal * max(SKIN - at_end.clearance, 0.0);
    return contact;
}
