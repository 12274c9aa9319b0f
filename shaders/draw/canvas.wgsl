// What every shader that draws is told about its target.

struct Draw {
    // The target's corner on the canvas, and its size.
    origin: vec2f,
    size: vec2f,
    clear: vec4f,
    // The part of the target that particles are gathered for: its corner and its size.
    window: vec4f,
    // If they are drawn coarsely, that picture's size and its texels for each pixel.
    coarse: vec4f,
    // A host's depth d is at the distance (x·d + y) / (z·d + w).
    distance_from_depth: vec4f,
    // The depth buffer's texels for each pixel, and one over the distance in which things fade into it.
    depth_scale: vec2f,
    sharpness: f32,
    // Whether the target so far is kept, not cleared.
    keeps: u32,
    quads: u32,
    // Words of 32 quads, and tiles across and down.
    words: u32,
    tiles: vec2u,
}

var<uniform> draw: Draw;
var picture_sampler: sampler;
var picture_0: texture_2d<f32>;
