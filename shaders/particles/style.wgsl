// A particle's colour, size and frame of a sheet, as they change over its life.

#import particles/birth
#import particles/job
#import particles/living
#import particles/random
#import pipeline/particle_features
#import shared/particles

fn ease(easing: u32, x: f32) -> f32 {
    let in_out = select(1.0 - 2.0 * (1.0 - x) * (1.0 - x), 2.0 * x * x, x < 0.5);
    var eased = select(x, x * x, easing == EASE_IN);
    eased = select(eased, x * (2.0 - x), easing == EASE_OUT);
    eased = select(eased, in_out, easing == EASE_IN_OUT);
    return select(eased, floor(x), easing == EASE_STEP);
}

// A stop is two `vec4`s: its place, then its value.
fn stop_place(stops: List, index: u32) -> f32 {
    return vec4_at(stops.first + 2u * index).x;
}

fn stop_value(stops: List, index: u32) -> vec4f {
    return vec4_at(stops.first + 2u * index + 1u);
}

// A binary search for the last stop at or before `place`.
fn stop_before(stops: List, place: f32) -> u32 {
    var low = 0u;
    for (var left = stops.count; left > 1u; left -= left / 2u) {
        let middle = low + left / 2u;
        low = select(low, middle, stop_place(stops, middle) <= place);
    }
    return low;
}

fn along_stops(stops: List, place: f32) -> vec4f {
    let before = stop_before(stops, place);
    let after = min(before + 1u, stops.count - 1u);
    let begin = stop_place(stops, before);
    let share = saturate((place - begin) / max(stop_place(stops, after) - begin, 1e-9));
    return mix(stop_value(stops, before), stop_value(stops, after), share);
}

// The share of its life that is over.
fn life_of(particle: Living) -> f32 {
    return saturate((particle.age + particle.motion.lost_life) / particle.born.lifetime);
}

fn color_of(job: u32, particle: Living) -> vec4f {
    let values = values_at_birth(particle.born);
    let eased = ease(jobs[job].color_easing, life_of(particle));
    var color = mix(values.start_color, values.end_color, eased);
    let gradient = jobs[job].gradient;
    if STYLED && gradient.count != 0u {
        color = along_stops(gradient, eased);
    }
    let tints = jobs[job].tints;
    if STYLED && tints.count != 0u {
        let choice = random_pair(particle.born.id, STREAM_TINT_AND_FRAME).x;
        color *= vec4_at(tints.first + u32(choice * f32(tints.count)));
    }
    return vec4f(color.rgb, color.a * jobs[job].opacity);
}

fn diameter_of(job: u32, particle: Living) -> f32 {
    let born = particle.born;
    // One choice serves both ends of life, so that a large particle stays large.
    let choice = random_pair(born.id, STREAM_SIZE_AND_ASPECT).x;
    let start_and_end = pick(values_at_birth(born).sizes, vec2f(choice));
    let eased = ease(jobs[job].size_easing, life_of(particle));
    var size = mix(start_and_end.x, start_and_end.y, eased);
    let curve = jobs[job].curve;
    if STYLED && curve.count != 0u {
        size = start_and_end.x * along_stops(curve, eased).x;
    }
    return size * born.scale;
}

// Keeps an age that is exactly on a frame from rounding down to the one before.
const FRAME_MARGIN = 1e-4;

fn frame_in_sheet(job: u32, frame: u32) -> u32 {
    let frames = jobs[job].sheet_frames;
    return select(min(frame, frames - 1u), frame % frames, has_flag(job, SHEET_LOOPS));
}

// The column and row of the frame to show. Time is counted in frames of the mean length, as in
// `src/scene/model/sheet.rs`.
fn sheet_cell(job: u32, particle: Living) -> vec2f {
    let choice = random_pair(particle.born.id, STREAM_TINT_AND_FRAME).y;
    let start = u32(mix(jobs[job].start_frames.x, jobs[job].start_frames.y + 1.0, choice));
    let elapsed = particle.age * jobs[job].sheet_fps + FRAME_MARGIN;
    var frame = start + u32(elapsed);
    let beginnings = jobs[job].beginnings;
    if beginnings.count != 0u {
        let time = stop_place(beginnings, frame_in_sheet(job, start)) + elapsed;
        let looped = time % f32(jobs[job].sheet_frames);
        frame = stop_before(beginnings, select(time, looped, has_flag(job, SHEET_LOOPS)));
    }
    let cell = jobs[job].sheet_first_cell + frame_in_sheet(job, frame);
    let columns = jobs[job].sheet_columns;
    return vec2f(vec2u(cell % columns, cell / columns));
}
