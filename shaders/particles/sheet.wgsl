// The frame of a sheet that a particle shows. Time is counted in frames of the mean length, as in
// `src/scene/model/sheet.rs`.

#import draw/table
#import particles/job
#import particles/living
#import particles/random
#import particles/style
#import shared/particles

// Keeps an age that is exactly on a frame from rounding down to the one before.
const FRAME_MARGIN = 1e-4;

// Cells are counted row by row.
struct ShownFrame {
    cell: u32,
    next_cell: u32,
    // How far it is on the way to that one.
    share: f32,
}

fn frame_in_sheet(job: u32, frame: u32) -> u32 {
    let frames = jobs[job].drawing.sheet_frames;
    return select(min(frame, frames - 1u), frame % frames, has_flag(job, SHEET_LOOPS));
}

fn sheet_frame(job: u32, particle: Living) -> ShownFrame {
    let choice = random_pair(particle.born.id, STREAM_TINT_AND_FRAME).y;
    let starts = jobs[job].drawing.start_frames;
    let start = u32(mix(starts.x, starts.y + 1.0, choice));
    let by_age = particle.age * jobs[job].drawing.sheet_fps;
    let by_life = particle.life * f32(jobs[job].drawing.sheet_frames);
    let elapsed = select(by_age, by_life, has_flag(job, SHEET_OVER_LIFE)) + FRAME_MARGIN;

    var frame = start + u32(elapsed);
    var share = fract(elapsed);
    let beginnings = jobs[job].drawing.beginnings;
    if beginnings.count != 0u {
        let time = stop_place(beginnings, frame_in_sheet(job, start)) + elapsed;
        let looped = time % f32(jobs[job].drawing.sheet_frames);
        let position = select(time, looped, has_flag(job, SHEET_LOOPS));
        frame = stop_before(beginnings, position);
        share = along_stops(beginnings, position).x - f32(frame);
    }
    let texture = u32(random_pair(particle.born.id, STREAM_TEXTURE).x * f32(jobs[job].textures));
    let first = jobs[job].drawing.sheet_first_cell + texture * jobs[job].drawing.sheet_frames;
    let next = frame_in_sheet(job, frame + 1u);
    return ShownFrame(first + frame_in_sheet(job, frame), first + next, share);
}

fn column_and_row(job: u32, cell: u32) -> vec2f {
    let columns = jobs[job].drawing.sheet_columns;
    return vec2f(vec2u(cell % columns, cell / columns));
}
