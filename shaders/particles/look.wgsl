// The quad that shows a particle.

#import draw/project
#import draw/quad
#import lib/geometry
#import particles/birth
#import particles/job
#import particles/living
#import particles/random
#import particles/sheet
#import particles/style
#import pipeline/emit_style
#import pipeline/particle_features
#import shared/particles
#import shared/quad

fn place_of(job: u32, particle: Living) -> Projected {
    return projected(projection_of(job).pixel_from_particle * vec4f(particle.position, 1.0));
}

// In pixels a second.
fn on_canvas(job: u32, velocity: vec3f, place: Projected) -> vec2f {
    let rate = projection_of(job).pixel_from_particle * vec4f(velocity, 0.0);
    return (rate.xy - place.pixel * rate.w) * place.shrink;
}

// Half its width and height, in its own units.
fn half_size_of(job: u32, particle: Living) -> vec2f {
    let range = birth_value(particle.born, BIRTH_ASPECT);
    let aspect = mix(range.x, range.y, random_pair(particle.born.id, STREAM_SIZE_AND_ASPECT).y);
    var factors = vec2f(aspect, 1.0);
    if STYLED {
        factors *= style_of(job, particle).size_scale;
    }
    return factors * diameter_of(job, particle) / 2.0;
}

// In degrees, as its emitter saw it.
fn launch_angle(born: Born) -> f32 {
    let direction = born.direction * born.axes;
    return degrees(atan2(direction.y, direction.x + 1e-20));
}

// The degrees by which it has turned by itself.
fn own_angle(job: u32, particle: Living) -> f32 {
    let choice = random_pair(particle.born.id, STREAM_ROTATION_AND_SPIN);
    let rotation_and_spin = pick(birth_value(particle.born, BIRTH_ROTATION_AND_SPIN), choice);
    var degrees = rotation_and_spin.x + rotation_and_spin.y * particle.age;
    if STYLED {
        degrees += style_of(job, particle).roll;
        if has_flag(job, ROTATES_TO_LAUNCH) {
            degrees += launch_angle(particle.born);
        }
    }
    return degrees;
}

// A particle in its emitter's plane, with y down.
struct InPlane {
    // From its middle to its sides.
    right: vec2f,
    up: vec2f,
    // From its position to its middle.
    offset: vec2f,
}

// Its velocity and its heading are in that plane.
fn lay_out(job: u32, particle: Living, unstretched: vec2f, velocity: vec2f, way: vec2f) -> InPlane {
    var half_size = unstretched;
    let degrees = own_angle(job, particle);
    var right = heading(-degrees);
    var offset = vec2f();
    if STYLED {
        let stretch = style_of(job, particle).stretch;
        let has_way = length(way) > 1e-6;
        let across = vec2f(-way.y, way.x) / length(way);
        if has_flag(job, HEADED) && has_way {
            right = rotate(across, -degrees);
        } else if stretch > 0.0 && has_way {
            right = across;
        }
        half_size.y += length(velocity) * stretch / 2.0;
        offset = jobs[job].drawing.cell_offset;
    }
    let axes = mat2x2f(right * half_size.x, vec2f(right.y, -right.x) * half_size.y);
    return InPlane(axes[0], axes[1], axes * offset);
}

// How the canvas shows that plane: turned, squashed and perhaps mirrored.
fn canvas_from_plane(job: u32, particle: Living) -> mat2x2f {
    let right = heading(-particle.born.degrees - projection_of(job).roll);
    let squash = projection_of(job).squash * vec2f(1.0, particle.born.handedness);
    return mat2x2f(right * squash.x, vec2f(-right.y, right.x) * squash.y);
}

// The mean of a built-in texture over its square.
fn mean_cover(kind: u32) -> f32 {
    var mean = 1.0;
    mean = select(mean, TAU / 48.0, kind == SOFT);
    mean = select(mean, TAU / 8.0, kind == DISC);
    mean = select(mean, 0.36 * TAU / 8.0, kind == RING);
    return select(mean, 0.035, kind == STAR);
}

// How a particle is drawn so that it keeps its light however small it is.
struct Antialiased {
    half_size: vec2f,
    tent_weight: f32,
    shape_weight: f32,
}

// A particle too small for its shape to be sampled becomes a tent of the same total light, and a
// thin one is widened and dimmed to match.
fn antialias(kind: u32, half_size: vec2f) -> Antialiased {
    if IS_ON_PIXELS {
        // A whole number of pixels wide, and gone once it is under half of one.
        let whole = max(round(2.0 * half_size), vec2f(1.0)) / 2.0;
        return Antialiased(whole, 0.0, f32(max(half_size.x, half_size.y) >= 0.25));
    }
    let is_soft = kind == SOFT || kind == STAR;
    let least_as_shape = select(0.5, 1.5, is_soft);
    let large_enough = saturate(max(half_size.x, half_size.y) - least_as_shape);
    let as_shape = select(large_enough, 1.0, has_picture(kind) || IS_SURFACED);

    var least_drawn = select(1.0, 0.5, has_picture(kind));
    least_drawn = select(least_drawn, 1.5, is_soft);
    let drawn = max(half_size, vec2f(least_drawn));
    let quarter_area = half_size.x * half_size.y;
    let tent_weight = 4.0 * quarter_area * mean_cover(kind) * (1.0 - as_shape);
    // A GPU may divide a number by itself and get less than 1, which would let light through.
    let is_widened = any(drawn != half_size);
    let dimming = select(1.0, quarter_area / (drawn.x * drawn.y), is_widened);
    return Antialiased(drawn, tent_weight, as_shape * dimming);
}

// In pixels. Beyond it, and for a place that is no number, nothing is drawn.
const FARTHEST = 1e9;

fn particle_quad(job: u32, particle: Living) -> Quad {
    let place = place_of(job, particle);
    let half_size = half_size_of(job, particle) * projection_of(job).size_scale * place.shrink;
    let bits = jobs[job].drawing.quad_bits;
    let kind = bits & KIND_MASK;

    var quad: Quad;
    quad.center = place.pixel;
    quad.depth = place.depth;
    quad.color = color_of(job, particle);
    let is_clear = !(IS_SURFACED || quad.color.a > 0.0);
    let has_area = half_size.x > 0.0 && half_size.y > 0.0;
    let shows = particle.alive && !is_clear && has_area && all(abs(place.pixel) < vec2f(FARTHEST));
    if AS_DOTS {
        let squashed = half_size * abs(projection_of(job).squash);
        let tent_weight = 4.0 * squashed.x * squashed.y * mean_cover(kind);
        quad.bits = select(EMPTY, with_kind(bits, DOT), shows);
        quad.axes = vec4f(1.0, 0.0, 0.0, -1.0);
        quad.b = vec4f(0.0, 0.0, tent_weight, 0.0);
        return quad;
    }

    let to_canvas = canvas_from_plane(job, particle);
    let to_plane = inverse(to_canvas[0], to_canvas[1]);
    let velocity = to_plane * on_canvas(job, particle.velocity, place);
    let way = to_plane * on_canvas(job, particle.heading, place);
    let laid = lay_out(job, particle, half_size, velocity, way);
    let right = to_canvas * laid.right;
    let up = to_canvas * laid.up;
    let lengths = max(vec2f(length(right), length(up)), vec2f(1e-12));
    let drawn = antialias(kind, lengths);
    quad.center += to_canvas * laid.offset;
    if IS_ON_PIXELS {
        // Its shape then stays the same as it moves.
        quad.center = floor(quad.center - drawn.half_size + 0.5) + drawn.half_size;
    }
    var cell = vec2f();
    if STYLED && has_picture(kind) {
        cell = column_and_row(job, sheet_frame(job, particle).cell);
    }
    quad.bits = select(EMPTY, bits, shows);
    quad.axes = vec4f(right, up) * (drawn.half_size / lengths).xxyy;
    quad.a = vec4f(cell, jobs[job].drawing.cell_size);
    quad.b = vec4f(0.0, 0.0, drawn.tent_weight, drawn.shape_weight);
    return quad;
}

// A primitive's bits, with the particle's random number.
fn with_random_bits(bits: u32, particle: Living) -> u32 {
    return bits | ((particle.born.id >> RANDOM_SHIFT) << RANDOM_SHIFT);
}
