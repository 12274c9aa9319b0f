// Where in an emitter's shape a particle starts, and which way it heads.

#import lib/geometry
#import particles/random
#import pipeline/particle_features
#import shared/List
#import shared/particles

// In the emitter's own space.
struct Launch {
    position: vec3f,
    outward: vec3f,
}

// A round shape's `size` is its radius, then its inner radius or, for a cone, its half angle. A
// point is a circle of no size.
fn launch(shape: u32, size: vec3f, id: u32) -> Launch {
    let is_solid = shape == SHAPE_SPHERE || shape == SHAPE_BOX || shape == SHAPE_CONE_3D;
    if SOLID && is_solid {
        return launch_in_space(shape, size, id);
    }
    return launch_in_plane(shape, size, id);
}

fn launch_in_plane(shape: u32, size: vec3f, id: u32) -> Launch {
    let direction = random_pair(id, STREAM_DIRECTION);
    let is_cone = shape == SHAPE_CONE || shape == SHAPE_CONE_3D;
    let half_angle = select(180.0, size.y, is_cone);
    let outward = heading(90.0 + (2.0 * direction.x - 1.0) * half_angle);

    // Mixing the squares fills a ring evenly.
    let inner = select(size.y, 0.0, is_cone);
    let in_ring = outward * sqrt(mix(inner * inner, size.x * size.x, direction.y));
    let in_rect = (random_pair(id, STREAM_PLACE) - 0.5) * size.xy;
    let position = select(in_ring, in_rect, shape == SHAPE_RECT);
    return Launch(vec3f(position, 0.0), vec3f(outward, 0.0));
}

fn launch_in_space(shape: u32, size: vec3f, id: u32) -> Launch {
    let direction = random_pair(id, STREAM_DIRECTION);
    let is_cone = shape == SHAPE_CONE_3D;
    let lowest = select(-1.0, heading(size.y).x, is_cone);
    let up = mix(1.0, lowest, direction.y);
    let around = heading(360.0 * direction.x) * sqrt(1.0 - up * up);
    let outward = vec3f(around.x, up, around.y);

    // Mixing the cubes fills a shell evenly.
    let place = random_pair(id, STREAM_PLACE);
    let inner = select(size.y, 0.0, is_cone);
    let radius_cubed = mix(inner * inner * inner, size.x * size.x * size.x, place.x);
    let in_shell = outward * pow(max(radius_cubed, 1e-30), 1.0 / 3.0);
    let in_box = (vec3f(place, random_pair(id, STREAM_PLACE_DEPTH).x) - 0.5) * size;
    return Launch(select(in_shell, in_box, shape == SHAPE_BOX), outward);
}
