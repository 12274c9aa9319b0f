// The quad that shows a particle.

#import draw/quad
#import lib/geometry
#import particles/birth
#import particles/job
#import particles/living
#import particles/motion
#import particles/random
#import particles/style
#import pipeline/particle_features
#import pipeline/quad_style
#import shared/particles
#import shared/quad

struct Projected {
    pixel: vec2f,
    // The distance from the camera.
    depth: f32,
    // How much perspective shrinks things there; 0 behind the camera.
    shrink: f32,
}

fn project(job: u32, position: vec3f) -> Projected {
    let clip = jobs[job].pixel_from_particle * vec4f(position, 1.0);
    let shrink = select(0.0, 1.0 / clip.w, clip.w > 1e-3);
    return Projected(clip.xy * shrink, clip.z, shrink);
}

// In pixels a second.
fn velocity_on_canvas(job: u32, particle: Living, place: Projected) -> vec2f {
    let rate = jobs[job].pixel_from_particle * vec4f(particle.motion.velocity + flow, 0.0);
    return (rate.xy - place.pixel * rate.w) * place.shrink;
}

// Half its width and height, in pixels.
fn half_size_of(job: u32, particle: Living, place: Projected) -> vec2f {
    let range = values_at_birth(particle.born).aspect;
    let aspect = mix(range.x, range.y, random_pair(particle.born.id, STREAM_SIZE_AND_ASPECT).y);
    let radius = diameter_of(job, particle) * jobs[job].size_scale * place.shrink / 2.0;
    return vec2f(aspect, 1.0) * radius;
}

// The direction of its own x axis on the canvas, where y is down.
fn right_of(job: u32, particle: Living) -> vec2f {
    let born = particle.born;
    let choice = random_pair(born.id, STREAM_ROTATION_AND_SPIN);
    let rotation_and_spin = pick(values_at_birth(born).rotation_and_spin, choice);
    let own_angle = rotation_and_spin.x + rotation_and_spin.y * particle.age;
    return heading(own_angle + born.degrees + jobs[job].roll) * vec2f(1.0, -1.0);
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
    let is_soft = kind == SOFT || kind == STAR;
    let least_as_shape = select(0.5, 1.5, is_soft);
    let large_enough = saturate(max(half_size.x, half_size.y) - least_as_shape);
    let as_shape = select(large_enough, 1.0, has_picture(kind) || HAS_MATERIAL);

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
    let place = project(job, particle.motion.position);
    var half_size = half_size_of(job, particle, place);
    let bits = jobs[job].quad_bits;
    let kind = bits & KIND_MASK;

    var quad: Quad;
    quad.center = place.pixel;
    quad.depth = place.depth;
    quad.color = color_of(job, particle);
    let is_clear = !(HAS_MATERIAL || quad.color.a > 0.0);
    let has_area = half_size.x > 0.0 && half_size.y > 0.0;
    let shows = particle.alive && !is_clear && has_area && all(abs(place.pixel) < vec2f(FARTHEST));
    if AS_DOTS {
        let tent_weight = 4.0 * half_size.x * half_size.y * mean_cover(kind);
        quad.bits = select(EMPTY, with_kind(bits, DOT), shows);
        quad.axes = vec4f(1.0, 0.0, 0.0, -1.0);
        quad.b = vec4f(0.0, 0.0, tent_weight, 0.0);
        return quad;
    }

    var right = right_of(job, particle);
    if STYLED && jobs[job].stretch > 0.0 {
        let velocity = velocity_on_canvas(job, particle, place);
        let speed = length(velocity);
        right = select(right, vec2f(-velocity.y, velocity.x) / speed, speed > 1e-6);
        half_size.y += speed * jobs[job].stretch / 2.0;
    }
    let up = vec2f(right.y, -right.x);
    var cell = vec2f();
    if STYLED && has_picture(kind) {
        cell = sheet_cell(job, particle);
        let offset = half_size * jobs[job].cell_offset;
        quad.center += right * offset.x + up * offset.y;
    }
    let drawn = antialias(kind, half_size);
    let random_bits = (particle.born.id >> RANDOM_SHIFT) << RANDOM_SHIFT;
    quad.bits = select(EMPTY, bits | random_bits, shows);
    quad.axes = vec4f(right * drawn.half_size.x, up * drawn.half_size.y);
    quad.a = vec4f(cell, jobs[job].cell_size);
    quad.b = vec4f(particle.age, life_of(particle), drawn.tent_weight, drawn.shape_weight);
    return quad;
}
