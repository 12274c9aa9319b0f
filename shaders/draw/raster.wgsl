// Draws quads with the hardware rasteriser, an instance each.

#import draw/canvas
#import draw/quad
#import draw/shade
#import draw/texel
#import pipeline/shading
#import shared/quad

struct Instance {
    @location(0) center: vec2f,
    @location(1) depth: f32,
    @location(2) bits: u32,
    @location(3) axes: vec4f,
    @location(4) color: vec4f,
    @location(5) a: vec4f,
    @location(6) b: vec4f,
}

// The quad again, for its pixels.
struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) center_and_depth: vec3f,
    @location(1) @interpolate(flat) bits: u32,
    @location(2) @interpolate(flat) axes: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
    @location(4) @interpolate(flat) a: vec4f,
    @location(5) @interpolate(flat) b: vec4f,
    @location(6) @interpolate(flat) level: f32,
}

const IS_OCCLUDED = HAS_HOST_DEPTH || HAS_OCCLUDERS;

// In clip space. An empty quad has all its corners here.
const OFF_TARGET = vec2f(-2.0);

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, in: Instance) -> Corner {
    let quad = Quad(in.center, in.depth, in.bits, in.axes, in.color, in.a, in.b);
    let outer = outer_axes(quad);
    let side = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0;
    let center = quad.center - canvas.origin;
    let share = (center + outer.xy * side.x + outer.zw * side.y) / canvas.size;
    let on_target = vec2f(share.x, 1.0 - share.y) * 2.0 - 1.0;
    let position = select(on_target, OFF_TARGET, own_kind(quad) == EMPTY);
    let place = vec3f(select(center, in.center, IS_OCCLUDED), in.depth);
    let level = level_of(quad);
    return Corner(vec4f(position, 0.0, 1.0), place, in.bits, in.axes, in.color, in.a, in.b, level);
}

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let place = in.center_and_depth;
    let quad = Quad(place.xy, place.z, in.bits, in.axes, in.color, in.a, in.b);
    // Only occlusion needs the place on the canvas; all else is counted from the quad's centre.
    let pixel = select(in.position.xy, in.position.xy + canvas.origin, IS_OCCLUDED);
    return shade_quad(quad, pixel, texel_of(picture_0, quad, in.level, pixel));
}
