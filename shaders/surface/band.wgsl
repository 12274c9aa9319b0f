// A piece of a strip whose sides are given, as those of a sword's trail are. In place of its
// neighbours it has the way from its middle to its side, at each end.

#import draw/cover
#import shared/quad
#import surface/maps
#import surface/pieces
#import surface/point
#import surface/shade
#import surface/view

struct BandCorner {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    // Its u, how far it is from the middle, and half the width there.
    @location(1) place: vec3f,
    @location(2) color: vec4f,
    @location(3) @interpolate(flat) velocity_and_age: vec4f,
    @location(4) @interpolate(flat) life: f32,
    // Its primitive's bits, surface and index.
    @location(5) @interpolate(flat) identity: vec3u,
}

@vertex
fn vertex_main(@builtin(instance_index) index: u32, @location(2) uv: vec2f) -> BandCorner {
    let piece = pieces[index];
    let is_end = uv.x > 0.0;
    let middle = select(piece.start, piece.end, is_end);
    let to_side = select(piece.before, piece.after, is_end);
    let half_width = length(to_side);
    let sideways = to_side / max(half_width, 1e-20);

    // It grows by a pixel, or by a few where it is seen from the side. Neighbours grow alike.
    let pixels_per_unit = length(step_in_pixels(middle, sideways));
    let facing_scale = view.scale / max(w_at(depth_at(middle)), 1e-3);
    let margin = 1.5 / max(pixels_per_unit, facing_scale / 4.0);
    let aside = (2.0 * uv.y - 1.0) * (half_width + margin);

    var corner: BandCorner;
    corner.position = middle + sideways * aside;
    let is_empty = (piece.bits & KIND_MASK) == EMPTY;
    corner.pixel = select(clip_position(corner.position), OFF_TARGET, is_empty);
    corner.place = vec3f(select(piece.start_u, piece.end_u, is_end), aside, half_width);
    corner.color = select(piece.start_color, piece.end_color, is_end);
    corner.velocity_and_age = vec4f(piece.velocity, piece.age);
    corner.life = piece.life;
    corner.identity = vec3u(piece.bits, piece.surface, index);
    return corner;
}

@fragment
fn fragment_main(in: BandCorner) -> @location(0) vec4f {
    let u = in.place.x;
    let aside = in.place.y;
    let half_width = max(in.place.z, 1e-9);
    let pixels_per_unit = 1.0 / change_per_pixel(aside);
    let from_ends = min(u, 1.0 - u) / change_per_pixel(u);

    var point = piece_point(in.pixel.xy, in.velocity_and_age, in.life, in.identity);
    point.uv = vec2f(u, 0.5 + 0.5 * aside / half_width);
    point.uv_per_pixel = per_pixel(point.uv);
    point.uv.y = covered_middle(point.uv.y, 0.5 / (half_width * pixels_per_unit));
    let within_sides = band(aside * pixels_per_unit, half_width * pixels_per_unit);
    point.cover = within_sides * within_edge(0.25 - from_ends);
    point.color = in.color;
    point.position = in.position;
    point.normal = normalize(cross(dpdy(in.position), dpdx(in.position))) * view.handedness;
    point = warped(point);
    return shade_surface(point, stretched_texel(point));
}
