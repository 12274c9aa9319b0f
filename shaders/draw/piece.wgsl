// Lays a piece of a strip out on the canvas. Lines, trails and ribbons are all made of these.
//
// A piece is a capsule, cut off at each end along the line that halves the turn to its neighbour.
// So joins are round, and each pixel belongs to one piece.

#import draw/project
#import draw/quad
#import shared/primitives
#import shared/quad

struct LaidPiece {
    // A `RIBBON` in the colour of the piece's start.
    quad: Quad,
    start: Projected,
    end: Projected,
    // The shares of the piece at which those lie, since it is cut where it passes the camera.
    shares: vec2f,
}

// `scale` is the pixels for each unit of width, where w is 1.
fn lay_piece(piece: StripPiece, pixel_from_piece: mat4x4f, scale: f32) -> LaidPiece {
    let whole_start = pixel_from_piece * vec4f(piece.start, 1.0);
    let whole_end = pixel_from_piece * vec4f(piece.end, 1.0);
    let shares = vec2f(
        1.0 - share_in_front(whole_end, whole_start),
        share_in_front(whole_start, whole_end),
    );
    let start = projected(mix(whole_start, whole_end, shares.x));
    let end = projected(mix(whole_end, whole_start, 1.0 - shares.y));
    let back = towards(whole_start, pixel_from_piece * vec4f(piece.before, 1.0));
    let onward = towards(whole_end, pixel_from_piece * vec4f(piece.after, 1.0));

    let own_widths = mix(vec2f(piece.start_half_width), vec2f(piece.end_half_width), shares);
    let half_widths = own_widths * scale * vec2f(start.shrink, end.shrink);
    let alphas = mix(vec2f(piece.start_color.a), vec2f(piece.end_color.a), shares);
    let span = distance(start.pixel, end.pixel);
    let along = (end.pixel - start.pixel) / max(span, 1e-9);
    let widest = max(max(half_widths.x, half_widths.y), 0.5);
    let is_in_front = start.shrink > 0.0 && end.shrink > 0.0;
    let shows = is_in_front && span > 1e-3 && (piece.bits & KIND_MASK) != EMPTY;

    var quad: Quad;
    quad.center = (start.pixel + end.pixel) / 2.0;
    quad.depth = piece.depth;
    quad.bits = with_kind(piece.bits, select(EMPTY, RIBBON, shows));
    quad.axes = vec4f(along * (span / 2.0 + widest), vec2f(along.y, -along.x) * widest);
    quad.color = vec4f(piece.start_color.rgb, 1.0);
    quad.a = vec4f(mitre(-back, along), mitre(onward, along));
    quad.b = vec4f(half_widths, alphas);
    return LaidPiece(quad, start, end, shares);
}

// The pixels from an end to its neighbour, or to where that way is cut. Zero behind the camera.
fn towards(end: vec4f, neighbour: vec4f) -> vec2f {
    let here = projected(end);
    let there = projected(mix(neighbour, end, 1.0 - share_in_front(end, neighbour)));
    return select(vec2f(), there.pixel - here.pixel, here.shrink > 0.0 && there.shrink > 0.0);
}

// The normal of the line that parts a piece from its neighbour. It is zero where there is no
// neighbour, or where the ribbon doubles back.
fn mitre(neighbour: vec2f, along: vec2f) -> vec2f {
    let sum = neighbour / max(length(neighbour), 1e-9) + along;
    let is_joined = length(neighbour) > 1e-3 && length(sum) > 0.1;
    return select(vec2f(), sum / max(length(sum), 1e-9), is_joined);
}
