// A piece of a strip with round joins. It is laid out on the canvas, so that it faces the camera,
// or with `IS_IN_PLANE` in a plane of the world whose unit is about a pixel. The table then has
// that plane's pose, and after it the rows that take a pixel to it.

#import draw/cover
#import draw/piece
#import draw/quad
#import draw/table
#import pipeline/shading
#import pipeline/surface
#import shared/quad
#import shared/surface
#import surface/maps
#import surface/pieces
#import surface/point
#import surface/shade
#import surface/view

struct PieceCorner {
    @builtin(position) pixel: vec4f,
    // These four are the piece's quad. Each pair is for its start and its end.
    @location(0) @interpolate(flat) center_and_depths: vec4f,
    @location(1) @interpolate(flat) axes: vec4f,
    @location(2) @interpolate(flat) mitres: vec4f,
    @location(3) @interpolate(flat) half_widths_and_u: vec4f,
    @location(4) @interpolate(flat) start_color: vec4f,
    @location(5) @interpolate(flat) end_color: vec4f,
    @location(6) @interpolate(flat) velocity_and_age: vec4f,
    @location(7) @interpolate(flat) life: f32,
    // Its primitive's bits, surface and index.
    @location(8) @interpolate(flat) identity: vec3u,
}

const IDENTITY = mat4x4f(
    vec4f(1.0, 0.0, 0.0, 0.0),
    vec4f(0.0, 1.0, 0.0, 0.0),
    vec4f(0.0, 0.0, 1.0, 0.0),
    vec4f(0.0, 0.0, 0.0, 1.0),
);

@vertex
fn vertex_main(@builtin(instance_index) index: u32, @location(2) uv: vec2f) -> PieceCorner {
    let piece = pieces[index];
    var laid = lay_piece(piece, view.pixel_from_world, view.scale);
    if IS_IN_PLANE {
        laid = lay_piece(piece, IDENTITY, 1.0);
    }
    let quad = laid.quad;
    let along = normalize(quad.axes.xy);
    let widest = length(quad.axes.zw);
    let across = quad.axes.zw / widest;
    let side = 2.0 * uv - 1.0;
    let is_end = side.x > 0.0;
    let end = select(laid.start.pixel, laid.end.pixel, is_end);
    let beyond = overhang(select(quad.a.xy, quad.a.zw, is_end), along);
    let outward = mat2x2f(along * side.x, across * side.y);

    var corner: PieceCorner;
    if IS_IN_PLANE {
        let pose = rows_at(read_SurfaceValues(piece.surface).plane);
        let tight = vec4f(end + outward * vec2f(beyond, 1.0) * widest, 0.0, 1.0) * pose;
        let x_axis = vec4f(outward[0], 0.0, 0.0) * pose;
        let y_axis = vec4f(outward[1], 0.0, 0.0) * pose;
        let margin = margins(tight, x_axis, y_axis);
        corner.pixel = clip_position(tight + x_axis * (margin.x + margin.y) + y_axis * margin.y);
    } else {
        let pixel = end + outward * (vec2f(beyond, 1.0) * (widest + 0.5) + vec2f(0.5, 0.0));
        let depth = select(laid.start.depth, laid.end.depth, is_end);
        let clip = to_clip(vec4f(pixel * w_at(depth), depth, w_at(depth)));
        corner.pixel = clip / clip.w;
    }
    corner.pixel = select(corner.pixel, OFF_TARGET, own_kind(quad) == EMPTY);
    corner.center_and_depths = vec4f(quad.center, laid.start.depth, laid.end.depth);
    corner.axes = quad.axes;
    corner.mitres = quad.a;
    let u = mix(vec2f(piece.start_u), vec2f(piece.end_u), laid.shares);
    corner.half_widths_and_u = vec4f(quad.b.xy, u);
    corner.start_color = mix(piece.start_color, piece.end_color, laid.shares.x);
    corner.end_color = mix(piece.start_color, piece.end_color, laid.shares.y);
    corner.velocity_and_age = vec4f(piece.velocity, piece.age);
    corner.life = piece.life;
    corner.identity = vec3u(piece.bits, piece.surface, index);
    return corner;
}

// How far a point is past a mitre, along the piece.
fn past_mitre(from_end: vec2f, mitre: vec2f, along: vec2f) -> f32 {
    let normal = select(mitre, along, all(mitre == vec2f()));
    return dot(from_end, normal) / dot(along, normal);
}

// From 0 on one mitre to 1 on the other, so that a texture goes on across a join.
fn share_between_mitres(quad: Quad, offset: vec2f, on: OnRibbon) -> f32 {
    let since_start = past_mitre(offset + on.along * on.half_length, quad.a.xy, on.along);
    let until_end = -past_mitre(offset - on.along * on.half_length, quad.a.zw, on.along);
    return saturate(since_start / max(since_start + until_end, 1e-6));
}

@fragment
fn fragment_main(in: PieceCorner) -> @location(0) vec4f {
    var point = piece_point(in.pixel.xy, in.velocity_and_age, in.life, in.identity);
    var quad: Quad;
    quad.axes = in.axes;
    quad.a = in.mitres;
    quad.b = in.half_widths_and_u;

    // It is found from the pixel alone, so that two pieces agree on whose the pixel is.
    let pixel = point.pixel + select(0.0, EDGE_OFFSET, IS_PIXEL_ART);
    var place = pixel;
    var place_per_pixel = mat2x2f(1.0, 0.0, 0.0, 1.0);
    let plane = read_SurfaceValues(point.surface).plane;
    if IS_IN_PLANE {
        let homogeneous = vec4f(pixel, 1.0, 0.0) * rows_at(plane + 3u);
        place = homogeneous.xy / homogeneous.z;
        place_per_pixel = per_pixel(place);
    }
    let offset = place - in.center_and_depths.xy;
    let on = on_ribbon(quad, offset);
    let gap = length(on.away);
    let across = vec2f(on.along.y, -on.along.x);
    let away = select(across, on.away / gap, gap > 1e-6);
    let pixels_per_unit = 1.0 / length(away * place_per_pixel);
    let cover = band(gap * pixels_per_unit, on.half_width * pixels_per_unit);
    point.cover = select(0.0, cover, on.is_own);

    // What is farther takes fewer pixels.
    let depths = in.center_and_depths.zw;
    let on_canvas = share_between_mitres(quad, offset, on);
    let weights = vec2f((1.0 - on_canvas) * w_at(depths.y), on_canvas * w_at(depths.x));
    let share = select(weights.y / (weights.x + weights.y), on_canvas, IS_IN_PLANE);
    point.color = mix(in.start_color, in.end_color, share);

    // v is 1 on the left of the way that u grows.
    let u = in.half_widths_and_u.zw;
    let left = across * select(-1.0, 1.0, u.y >= u.x);
    let half_width = max(on.half_width, 1e-6);
    let aside = select(-gap, gap, dot(on.away, left) > 0.0) / half_width;
    let v = covered_middle(0.5 + 0.5 * aside, 0.5 / (half_width * pixels_per_unit));
    point.uv = vec2f(mix(u.x, u.y, share), v);
    let u_per_unit = on.along * (u.y - u.x) / (2.0 * on.half_length);
    point.uv_per_pixel = transpose(mat2x2f(u_per_unit, 0.5 * left / half_width)) * place_per_pixel;

    if IS_IN_PLANE {
        let pose = rows_at(plane);
        point.position = vec4f(place, 0.0, 1.0) * pose;
        let normal = normalize(vec4f(0.0, 0.0, 1.0, 0.0) * pose);
        point.normal = normal * sign(dot(normal, to_viewer(point.position)));
    } else {
        // It is shaded as a round tube.
        point.position = world_at(pixel, mix(depths.x, depths.y, share));
        let sideways = normalize((view.world_from_pixel * vec4f(away, 0.0, 0.0)).xyz);
        let lean = abs(2.0 * v - 1.0);
        point.normal = sideways * lean + to_viewer(point.position) * sqrt(1.0 - lean * lean);
    }
    point = warped(point);
    return shade_surface(point, stretched_texel(point));
}
