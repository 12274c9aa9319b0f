// The geometry of quads.
//
// What a quad's `a` and `b` hold depends on its kind:
//   with a texture   a: the cell's column and row, and its size in texels
//   COPY             a.xy: the texel at which its picture begins
//   BLOB             a: degrees of hue for each unit of x and of y, and at the middle
//   BOX, ELLIPSE     a: the half size, the corner's radius and half the stroke, in its own units
//   RIBBON           a: the mitre at each end; b: the two half widths, then the two alphas
//   any other kind   b.zw: the weights of a tent and of its shape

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
    return inverse(quad.axes.xy, quad.axes.zw);
}

// Of the matrix with these columns.
fn inverse(x: vec2f, y: vec2f) -> mat2x2f {
    return mat2x2f(y.y, -x.y, -y.x, x.x) * (1.0 / (x.x * y.y - x.y * y.x));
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

// How far a `RIBBON` reaches beyond an end, in its half width. A gentle turn needs little cap.
fn overhang(mitre: vec2f, along: vec2f) -> f32 {
    let cosine = dot(mitre, along);
    return min(sqrt(saturate(1.0 - cosine * cosine)) / max(cosine, 1e-6), 1.0);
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
