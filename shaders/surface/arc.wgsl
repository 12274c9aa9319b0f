// An arc. Its triangles only enclose it: its edges and its uv are worked out for each pixel.
//
// Its `a` has its radius, half its width, and the radians at which it begins and ends. A corner's
// `place` has its point in the arc's plane, its angle, and half the width there.

#import draw/cover
#import draw/table
#import lib/geometry
#import shared/surface
#import surface/body
#import surface/maps
#import surface/point
#import surface/shade
#import surface/view

fn is_closed(a: vec4f) -> bool {
    return abs(a.w - a.z) > TAU - 1e-4;
}

@vertex
fn vertex_main(@builtin(instance_index) index: u32, @location(2) uv: vec2f) -> BodyCorner {
    let body = bodies[index];
    let radius = body.a.x;
    let sweep = body.a.w - body.a.z;
    let curve = read_SurfaceValues(body.surface).curve;
    let half_width = body.a.y * along_stops_or(curve, uv.x, vec4f(1.0)).x;

    let angle = body.a.z + sweep * uv.x;
    let outward = vec2f(cos(angle), sin(angle));
    let onward = vec2f(-outward.y, outward.x) * sign(sweep);
    let side = 2.0 * uv.y - 1.0;
    let edge = max(radius + half_width * side, 0.0);
    let plane = mat2x3f(body.x_axis, body.y_axis) * (radius + body.a.y);
    let position = body.origin + axes_of(body) * vec3f(outward * edge, 0.0);
    let margin = margins(position, plane * onward, plane * outward) * (radius + body.a.y);

    // A chord must pass outside the outer edge.
    let chord = select(1.0, 1.0 / cos(sweep / f32(ARC_COLUMNS) / 2.0), side > 0.0);
    var own = outward * max(edge * chord + margin.y * side, 0.0);
    if !is_closed(body.a) {
        own += onward * margin.x * (f32(uv.x == 1.0) - f32(uv.x == 0.0));
    }
    return body_corner(index, vec3f(own, 0.0), vec3f(0.0, 0.0, 1.0), vec4f(own, angle, half_width));
}

@fragment
fn fragment_main(corner: BodyCorner) -> @location(0) vec4f {
    let own = corner.place.xy;
    let half_width = max(corner.place.w, 1e-9);
    let sweep = corner.a.w - corner.a.z;
    let radius = max(length(own), 1e-9);
    // Of all the angles of this point, the one nearest to its triangle's.
    let wrapped = atan2(own.y, own.x);
    let angle = wrapped + TAU * round((corner.place.z - wrapped) / TAU);
    let from_middle = radius - corner.a.x;
    let uv = vec2f((angle - corner.a.z) / sweep, 0.5 + 0.5 * from_middle / half_width);

    let outward = own / radius;
    let radius_per_pixel = outward * per_pixel(own);
    let u_per_pixel = vec2f(-outward.y, outward.x) * per_pixel(own) / (radius * sweep);
    let across = 1.0 / length(radius_per_pixel);
    let along = 1.0 / length(u_per_pixel);
    let within_ends = select(band((uv.x - 0.5) * along, 0.5 * along), 1.0, is_closed(corner.a));

    var point = body_point(corner, vec2f(uv.x, covered_middle(uv.y, 0.5 / (half_width * across))));
    point.uv_per_pixel = transpose(mat2x2f(u_per_pixel, 0.5 * radius_per_pixel / half_width));
    point.cover = band(from_middle * across, half_width * across) * within_ends;
    point = warped(point);
    return shade_surface(point, stretched_texel(point));
}
