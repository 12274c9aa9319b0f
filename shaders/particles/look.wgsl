// The quad that shows a particle.

#import draw/quad
#import lib/geometry
#import particles/birth
#import particles/job
#import particles/living
#import particles/motion
#import pipeline/particle_features
#import pipeline/quad_style
#import shared/particles
#import shared/quad

fn ease(easing: u32, x: f32) -> f32 {
    let in_out = select(1.0 - 2.0 * (1.0 - x) * (1.0 - x), 2.0 * x * x, x < 0.5);
    var eased = select(x, x * x, easing == EASE_IN);
    eased = select(eased, x * (2.0 - x), easing == EASE_OUT);
    eased = select(eased, in_out, easing == EASE_IN_OUT);
    return select(eased, floor(x), easing == EASE_STEP);
}

// Stops are two `vec4`s each: the place, then the value. This is the first `vec4` of the last one at or
// before `place`.
fn stop_before(stops: vec2u, place: f32) -> u32 {
    var low = 0u;
    for (var left = stops.y; left > 1u; left -= left / 2u) {
        low += select(0u, left / 2u, vec4_at(stops.x + 2u * (low + left / 2u)).x <= place);
    }
    return stops.x + 2u * low;
}

fn along_stops(stops: vec2u, place: f32) -> vec4f {
    let a = stop_before(stops, place);
    let b = min(a + 2u, stops.x + 2u * (stops.y - 1u));
    return mix(vec4_at(a + 1u), vec4_at(b + 1u), saturate((place - vec4_at(a).x) / max(vec4_at(b).x - vec4_at(a).x, 1e-9)));
}

fn life_of(particle: Living) -> f32 {
    return saturate((particle.age + particle.motion.lost_life) / particle.born.lifetime);
}

fn color_of(job: u32, particle: Living) -> vec4f {
    let a = particle.born.birth.x;
    let b = particle.born.birth.y;
    let first = between(births[a].start_color, births[b].start_color, particle.born.share);
    let last = between(births[a].end_color, births[b].end_color, particle.born.share);
    let eased = ease(jobs[job].color_easing, life_of(particle));
    var color = mix(first, last, eased);
    if STYLED && jobs[job].gradient.y != 0u {
        color = along_stops(jobs[job].gradient, eased);
    }
    if STYLED && jobs[job].tints.y != 0u {
        color *= vec4_at(jobs[job].tints.x + u32(random_pair(particle.born.id, 6u).x * f32(jobs[job].tints.y)));
    }
    return vec4f(color.rgb, color.a * jobs[job].opacity);
}

fn diameter_of(job: u32, particle: Living) -> f32 {
    let born = particle.born;
    let sizes = ranges(between(births[born.birth.x].sizes, births[born.birth.y].sizes, born.share), random_pair(born.id, 7u).xx);
    let eased = ease(jobs[job].size_easing, life_of(particle));
    var size = mix(sizes.x, sizes.y, eased);
    if STYLED && jobs[job].curve.y != 0u {
        size = sizes.x * along_stops(jobs[job].curve, eased).x;
    }
    return size * born.scale;
}

// The pixel, the distance from the camera, and how much perspective shrinks things there; 0 behind
// the camera.
fn project(job: u32, position: vec3f) -> vec4f {
    let clip = jobs[job].pixel_from_particle * vec4f(position, 1.0);
    let shrink = select(0.0, 1.0 / clip.w, clip.w > 1e-3);
    return vec4f(clip.xy * shrink, clip.z, shrink);
}

// The column and row of the frame to show. Time is counted in frames of the mean length, as in
// `src/scene/sheet.rs`.
fn sheet_cell(job: u32, particle: Living) -> vec2f {
    let sheet = jobs[job].sheet;
    let frames = u32(sheet.z);
    let loops = (jobs[job].flags & SHEET_LOOPS) != 0u;
    let start = u32(mix(jobs[job].start_frames.x, jobs[job].start_frames.y + 1.0, random_pair(particle.born.id, 6u).y));
    let elapsed = particle.age * sheet.w + 1e-4;
    var frame = start + u32(elapsed);
    let beginnings = jobs[job].beginnings;
    if beginnings.y != 0u {
        let position = vec4_at(beginnings.x + 2u * select(min(start, frames - 1u), start % frames, loops)).x + elapsed;
        frame = u32(vec4_at(stop_before(beginnings, select(position, position % sheet.z, loops)) + 1u).x);
    }
    let cell = u32(sheet.y) + select(min(frame, frames - 1u), frame % frames, loops);
    return vec2f(vec2u(cell % u32(sheet.x), cell / u32(sheet.x)));
}

// The mean of a built-in texture over its square.
fn mean_cover(kind: u32) -> f32 {
    return select(select(select(select(1.0, TAU / 48.0, kind == SOFT), TAU / 8.0, kind == DISC), 0.36 * TAU / 8.0, kind == RING), 0.035, kind == STAR);
}

fn particle_quad(job: u32, particle: Living) -> Quad {
    let born = particle.born;
    let a = born.birth.x;
    let b = born.birth.y;
    let place = project(job, particle.motion.position);
    let aspect = between(births[a].aspect, births[b].aspect, born.share);
    var half = vec2f(mix(aspect.x, aspect.y, random_pair(born.id, 7u).y), 1.0) * (diameter_of(job, particle) * jobs[job].size_scale * place.w / 2.0);
    var bits = jobs[job].quad_bits;
    let kind = bits & KIND_MASK;
    let color = color_of(job, particle);
    let shows = particle.alive && (HAS_MATERIAL || color.a > 0.0) && half.x > 0.0 && half.y > 0.0 && all(abs(place.xy) < vec2f(1e9));
    if AS_DOTS {
        let light = 4.0 * half.x * half.y * mean_cover(kind);
        return Quad(place.xy, place.z, select(EMPTY, with_kind(bits, DOT), shows), vec4f(1.0, 0.0, 0.0, -1.0), color, vec4f(), vec4f(0.0, 0.0, light, 0.0));
    }
    let turning = ranges(between(births[a].rotation_and_spin, births[b].rotation_and_spin, born.share), random_pair(born.id, 8u));
    var right = heading(turning.x + turning.y * particle.age + born.degrees + jobs[job].roll) * vec2f(1.0, -1.0);
    if STYLED && jobs[job].stretch > 0.0 {
        let rate = jobs[job].pixel_from_particle * vec4f(particle.motion.velocity + flow, 0.0);
        let travel = (rate.xy - place.xy * rate.w) * place.w;
        right = select(right, vec2f(-travel.y, travel.x) / length(travel), length(travel) > 1e-6);
        half.y += length(travel) * jobs[job].stretch / 2.0;
    }
    // A particle too small for its shape to be sampled becomes a tent of the same total light,
    // and a thin one is widened and dimmed to match.
    let is_soft = kind == SOFT || kind == STAR;
    let pictured = kind <= BLOB;
    let as_shape = select(saturate(max(half.x, half.y) - select(0.5, 1.5, is_soft)), 1.0, pictured || HAS_MATERIAL);
    let drawn = max(half, vec2f(select(select(1.0, 0.5, pictured), 1.5, is_soft)));
    let area = half.x * half.y;
    let weights = vec2f(4.0 * area * mean_cover(kind) * (1.0 - as_shape), as_shape * area / (drawn.x * drawn.y));
    let up = vec2f(right.y, -right.x);
    var cell = vec2f();
    var center = place.xy;
    if STYLED && pictured {
        cell = sheet_cell(job, particle);
        let offset = half * jobs[job].cell_offset;
        center += right * offset.x + up * offset.y;
    }
    bits = select(EMPTY, bits | ((born.id >> RANDOM_SHIFT) << RANDOM_SHIFT), shows);
    let axes = vec4f(right * drawn.x, up * drawn.y);
    return Quad(center, place.z, bits, axes, color, vec4f(cell, jobs[job].cell_size), vec4f(particle.age, life_of(particle), weights));
}
