// Where in an emitter's shape a particle starts, and which way it heads.

#import draw/table
#import lib/geometry
#import lib/hash
#import particles/random
#import particles/turning
#import pipeline/particle_features
#import shared/List
#import shared/particles

// In the emitter's own space.
struct Launch {
    position: vec3f,
    outward: vec3f,
}

// The numbers, from 0 to 1, that place and aim a particle.
struct Choices {
    // Around, and then outward or upward.
    direction: vec2f,
    place: vec3f,
    angle_and_turn: vec2f,
    is_centred: bool,
    is_even: bool,
    // For a shape that is solid: its turns about y.
    spiral: f32,
}

fn choices_of(id: u32, is_centred: bool) -> Choices {
    var choices: Choices;
    choices.direction = random_pair(id, STREAM_DIRECTION);
    choices.place = vec3f(random_pair(id, STREAM_PLACE), random_pair(id, STREAM_PLACE_DEPTH).x);
    choices.angle_and_turn = random_pair(id, STREAM_ANGLE_AND_TURN);
    choices.is_centred = STYLED && is_centred;
    return choices;
}

// Each of `count` particles takes the middle of an equal share. In space they form a spiral whose
// turns are the golden angle apart.
fn spaced_evenly(random: Choices, number: u32, count: u32) -> Choices {
    const GOLDEN_TURN = 0x9e3779b9u;
    let share = (f32(number) + 0.5) / f32(count);
    var choices = random;
    choices.direction.x = share;
    choices.angle_and_turn.x = share;
    choices.is_even = true;
    choices.spiral = to_unit(number * GOLDEN_TURN);
    return choices;
}

// A round shape's `size` is its radius, then its inner radius or, for a cone, its half angle. A
// point is a circle of no size.
fn launch(shape: u32, size: vec3f, path: List, choices: Choices) -> Launch {
    let is_solid = shape == SHAPE_SPHERE || shape == SHAPE_BOX || shape == SHAPE_CONE_3D;
    if SOLID && is_solid {
        return launch_in_space(shape, size, choices);
    }
    if STYLED && shape == SHAPE_PATH {
        return launch_from_path(path, choices.direction.x);
    }
    return launch_in_plane(shape, size, choices);
}

// Shares of a box's sides, from its middle. If centred, each smaller box within it is as likely to
// have the point on its surface.
fn from_middle(place: vec3f, choices: Choices) -> vec3f {
    let offset = place - 0.5;
    let box_size = 2.0 * max(max(abs(offset.x), abs(offset.y)), max(abs(offset.z), 1e-6));
    let dimensions = select(3.0, 2.0, place.z == 0.5);
    return select(offset, offset * pow(box_size, dimensions - 1.0), choices.is_centred);
}

fn launch_in_plane(shape: u32, size: vec3f, choices: Choices) -> Launch {
    let direction = choices.direction;
    let is_cone = shape == SHAPE_CONE || shape == SHAPE_CONE_3D;
    let half_angle = select(180.0, size.y, is_cone);
    let outward = heading(90.0 + (2.0 * direction.x - 1.0) * half_angle);

    // Mixing the squares fills a ring evenly.
    let inner = select(size.y, 0.0, is_cone);
    let by_area = sqrt(mix(inner * inner, size.x * size.x, direction.y));
    let in_ring = outward * select(by_area, mix(inner, size.x, direction.y), choices.is_centred);
    let in_rect = from_middle(vec3f(choices.place.xy, 0.5), choices).xy * size.xy;
    let position = select(in_ring, in_rect, shape == SHAPE_RECT);
    return Launch(vec3f(position, 0.0), vec3f(outward, 0.0));
}

fn launch_in_space(shape: u32, size: vec3f, choices: Choices) -> Launch {
    let spiral = vec2f(choices.spiral, choices.direction.x);
    let direction = select(choices.direction, spiral, choices.is_even);
    let is_cone = shape == SHAPE_CONE_3D;
    let lowest = select(-1.0, heading(size.y).x, is_cone);
    let up = mix(1.0, lowest, direction.y);
    let around = heading(360.0 * direction.x) * sqrt(1.0 - up * up);
    let outward = vec3f(around.x, up, around.y);

    // Mixing the cubes fills a shell evenly.
    let inner = select(size.y, 0.0, is_cone);
    let radius_cubed = mix(inner * inner * inner, size.x * size.x * size.x, choices.place.x);
    let by_volume = pow(max(radius_cubed, 1e-30), 1.0 / 3.0);
    let radius = select(by_volume, mix(inner, size.x, choices.place.x), choices.is_centred);
    let in_box = from_middle(choices.place, choices) * size;
    return Launch(select(outward * radius, in_box, shape == SHAPE_BOX), outward);
}

// Its stops have the shares of its length at its corners.
fn launch_from_path(path: List, share: f32) -> Launch {
    let corner = min(stop_before(path, share), path.count - 2u);
    let along = stop_value(path, corner + 1u).xy - stop_value(path, corner).xy;
    let left = unit_or(vec3f(-along.y, along.x, 0.0), vec3f(0.0, 1.0, 0.0));
    return Launch(after_stop(path, corner, share).xyz, left);
}
