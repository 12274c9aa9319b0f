// The pixels that a quad may touch, as rows that may slant. A trail's piece is long and thin, and
// would fill little of an upright box.

#import draw/quad
#import pipeline/shading
#import shared/quad

struct Scan {
    // The first row, and the one after the last.
    rows: vec2i,
    // The middle of the first row, and how far that moves for each row.
    middle: f32,
    slant: f32,
    // The same for half its length, which is at most `widest`.
    half_length: f32,
    widening: f32,
    widest: f32,
    // Whether its rows are the picture's columns.
    is_transposed: bool,
}

// The first pixel of a row, and the one after its last. They may lie outside the picture.
fn row_ends(scan: Scan, row: i32) -> vec2i {
    let rows_down = f32(row - scan.rows.x);
    let middle = scan.middle + scan.slant * rows_down;
    let half_length = clamp(scan.half_length + scan.widening * rows_down, 0.5, scan.widest);
    return vec2i(ceil(middle + vec2f(-half_length, half_length)));
}

// `place` has a pixel's place in its row, and that row.
fn scanned_pixel(scan: Scan, place: vec2i) -> vec2i {
    return select(place, place.yx, scan.is_transposed);
}

// The most pixels in a row, and the rows.
fn size_of_scan(scan: Scan) -> vec2i {
    return vec2i(i32(ceil(2.0 * scan.widest)), scan.rows.y - scan.rows.x);
}

// In a picture of `size` whose corner is at `origin`, as the next is.
fn upright_scan(quad: Quad, origin: vec2f, size: vec2f) -> Scan {
    let range = pixel_range(quad, origin, size);
    var scan: Scan;
    scan.rows = vec2i(range.first.y, range.last.y + 1);
    scan.middle = f32(range.first.x + range.last.x) / 2.0;
    scan.half_length = f32(range.last.x + 1 - range.first.x) / 2.0;
    scan.widest = scan.half_length;
    return scan;
}

// For a `RIBBON`.
fn slanting_scan(quad: Quad, origin: vec2f, size: vec2f) -> Scan {
    var scan: Scan;
    scan.is_transposed = abs(quad.axes.x) > abs(quad.axes.y);
    let forward = normalize(quad.axes.xy);
    let along = select(forward, forward.yx, scan.is_transposed);
    let in_picture = quad.center - origin - 0.5;
    let middle = select(in_picture, in_picture.yx, scan.is_transposed);
    let height = select(size.y, size.x, scan.is_transposed);

    // Each pair is for its start and its end.
    let reach = max(quad.b.xy, vec2f(select(0.0, 0.5, IS_PIXEL_ART))) + 0.5;
    let farthest = max(reach.x, reach.y);
    let overhangs = vec2f(overhang(quad.a.xy, forward), overhang(quad.a.zw, forward));
    let beyond = farthest * min(abs(along.x) + overhangs * abs(along.y), vec2f(1.0));
    let half_height = (length(quad.axes.xy) - length(quad.axes.zw)) * abs(along.y);
    let ends = middle.y + (half_height + beyond) * vec2f(-1.0, 1.0) * sign(along.y);
    let first = clamp(ceil(min(ends.x, ends.y)), 0.0, height);
    let after_last = clamp(floor(max(ends.x, ends.y)) + 1.0, first, height);
    scan.rows = select(vec2i(vec2f(first, after_last)), vec2i(), own_kind(quad) == EMPTY);
    scan.slant = along.x / along.y;
    scan.middle = middle.x + scan.slant * (first - middle.y);

    let half_lengths = reach / abs(along.y);
    scan.widest = farthest / abs(along.y);
    scan.widening = (half_lengths.y - half_lengths.x) / max(2.0 * half_height, 1e-6) * sign(along.y);
    // A row meets its edges further along than its middle, and its ends are round.
    let slack = abs(scan.widening) * farthest;
    let in_middle = (half_lengths.x + half_lengths.y) / 2.0 + slack;
    scan.half_length = in_middle + scan.widening * (first - middle.y);
    return scan;
}
