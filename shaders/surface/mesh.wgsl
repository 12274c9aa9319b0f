// A model, as its file has it. Its texture repeats. Where particles choose from several, its `a` is a
// quad's.

#import draw/canvas
#import draw/quad
#import draw/texel
#import lib/color
#import pipeline/shading
#import pipeline/surface
#import shared/quad
#import surface/body
#import surface/maps
#import surface/shade

@vertex
fn vertex_main(
    @builtin(instance_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) light: vec4f,
) -> BodyCorner {
    var corner = body_corner(index, position, normal, vec4f(uv, 0.0, 0.0));
    corner.color *= vec4f(select(srgb_encode(light.rgb), light.rgb, IS_LINEAR), light.a);
    return corner;
}

@fragment
fn fragment_main(corner: BodyCorner) -> @location(0) vec4f {
    let point = warped(body_point(corner, corner.place.xy));
    var texel = vec4f(1.0);
    if HAS_CHOICES {
        var cell: Quad;
        cell.a = corner.a;
        let widths = 2.0 * pixel_widths(point.uv_per_pixel);
        texel = squeezed(picture_0, cell, 2.0 * fract(point.uv) - 1.0, widths);
    } else if has_picture(KIND) {
        texel = tiled_texel(picture_0, point.uv, point.uv_per_pixel);
    }
    return shade_surface(point, texel);
}
