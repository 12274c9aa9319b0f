// The geometry of quads, which are all that is drawn.
//
// What a quad's `a` and `b` hold depends on its kind:
//   with a texture   a: the cell's column and row, and its size in texels
//   BLOB             a: degrees of hue for each unit of x and of y, and at the middle
//   BOX, ELLIPSE     a: the half size, the corner's radius and half the stroke, in its own units
//   RIBBON           a: the mitre at each end; b: the two half widths, then the two alphas
//   a particle       b: its age, the share of its life, and the weights of a tent and of its shape

#import shared/quad

fn own_kind(quad: Quad) -> u32 {
    return quad.bits & KIND_MASK;
}

fn with_kind(bits: u32, kind: u32) -> u32 {
    return (bits & ~KIND_MASK) | kind;
}

fn has_picture(kind: u32) -> bool {
    return kind <= BLOB;
}

// Takes an offset in pixels to the quad's own square, which runs from −1 to 1.
fn square_from_pixel(quad: Quad) -> mat2x2f {
    let area = quad.axes.x * quad.axes.w - quad.axes.y * quad.axes.z;
    return mat2x2f(quad.axes.w, -quad.axes.y, -quad.axes.z, quad.axes.x) * (1.0 / area);
}

// A pixel's width along each side of that square.
fn pixel_widths(to_square: mat2x2f) -> vec2f {
    return sqrt(to_square[0] * to_square[0] + to_square[1] * to_square[1]);
}

// The axes, grown to hold every pixel that the edge touches.
fn outer_axes(quad: Quad) -> vec4f {
    let fits_pixels = own_kind(quad) <= MASK || own_kind(quad) == DOT;
    let margin = select(0.5, 0.0, fits_pixels);
    return quad.axes * (1.0 + margin * pixel_widths(square_from_pixel(quad))).xxyy;
}

// Both ends are included. Where it is empty, `last` is before `first`.
struct PixelRange {
    first: vec2i,
    last: vec2i,
}

// The pixels that it may touch in a picture of `size` whose corner is at `origin`.
fn pixel_range(quad: Quad, origin: vec2f, size: vec2f) -> PixelRange {
    let outer = abs(outer_axes(quad));
    let middle = quad.center - origin - 0.5;
    let first = clamp(ceil(middle - outer.xy - outer.zw), vec2f(), size);
    let last = clamp(floor(middle + outer.xy + outer.zw), vec2f(-1.0), size - 1.0);
    let is_empty = own_kind(quad) == EMPTY || any(first > last);
    return PixelRange(
        select(vec2i(first), vec2i(0), is_empty),
        select(vec2i(last), vec2i(-1), is_empty),
    );
}

// One piece of a ribbon between its neighbours. A neighbour on top of an end leaves that end round.
struct RibbonPiece {
    before: vec2f,
    start: vec2f,
    end: vec2f,
    after: vec2f,
    // At the start and at the end.
    half_widths: vec2f,
    alphas: vec2f,
}

fn ribbon(piece: RibbonPiece, color: vec4f, bits: u32, depth: f32) -> Quad {
    let span = distance(piece.start, piece.end);
    let along = (piece.end - piece.start) / max(span, 1e-9);
    let across = vec2f(along.y, -along.x);
    let widest = max(max(piece.half_widths.x, piece.half_widths.y), 0.5);
    let kind = select(EMPTY, RIBBON, span > 1e-3 && color.a > 0.0);

    var quad: Quad;
    quad.center = (piece.start + piece.end) / 2.0;
    quad.depth = depth;
    quad.bits = with_kind(bits, kind);
    quad.axes = vec4f(along * (span / 2.0 + widest), across * widest);
    quad.color = color;
    quad.a = vec4f(mitre(piece.start - piece.before, along), mitre(piece.after - piece.end, along));
    quad.b = vec4f(piece.half_widths, piece.alphas);
    return quad;
}

// The normal of the line that parts a piece from its neighbour. It is zero where there is no
// neighbour, or where the ribbon doubles back.
fn mitre(neighbour: vec2f, along: vec2f) -> vec2f {
    let sum = neighbour / max(length(neighbour), 1e-9) + along;
    let is_joined = length(neighbour) > 1e-3 && length(sum) > 0.1;
    return select(vec2f(), sum / max(length(sum), 1e-9), is_joined);
}
