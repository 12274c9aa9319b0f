// Runs a function `shade(pixel)` over many small pictures that share textures, an instance each.

#import pipeline/effects
#import pipeline/shade
#import shared/CellList
#import shared/PassFrame

var<uniform> fxrun_cells: CellList;
// All but the places and sizes is the same for every cell.
var<uniform> fxrun_shared_frame: PassFrame;
var<storage> fxrun_table: array<vec4u>;

// A cell's entry in the table begins with these. Its effects' values follow.
const FXRUN_CENTERS = 0u;
const FXRUN_IN_INPUT = 1u;
const FXRUN_IN_OUTPUT = 2u;
const FXRUN_FIRST_VALUE = 3u;

struct fxrun_CellCorner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) centers: vec4f,
    // Its corner, then its size.
    @location(1) @interpolate(flat) in_input: vec4f,
    @location(2) @interpolate(flat) output_corner: vec2f,
    @location(3) @interpolate(flat) first_value: u32,
}

fn fxrun_table_at(index: u32) -> vec4f {
    return bitcast<vec4f>(fxrun_table[index]);
}

@vertex
fn vertex_main(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) cell: u32,
) -> fxrun_CellCorner {
    let entry = fxrun_cells.first + cell * fxrun_cells.stride;
    let in_input = fxrun_table_at(entry + FXRUN_IN_INPUT);
    let corner = fxrun_table_at(entry + FXRUN_IN_OUTPUT).xy;
    let pixel = corner + in_input.zw * vec2f(vec2u(index & 1u, index >> 1u));
    let share = pixel / fxrun_cells.output_size;
    let position = vec4f(vec2f(share.x, 1.0 - share.y) * 2.0 - 1.0, 0.0, 1.0);
    let centers = fxrun_table_at(entry + FXRUN_CENTERS);
    return fxrun_CellCorner(position, centers, in_input, corner, entry + FXRUN_FIRST_VALUE);
}

@fragment
fn fragment_main(in: fxrun_CellCorner) -> @location(0) vec4f {
    fxrun_frame = fxrun_shared_frame;
    fxrun_frame.input_center = in.centers.xy;
    fxrun_frame.output_center = in.centers.zw;
    fxrun_frame.input_size = in.in_input.zw;
    fxrun_frame.output_size = in.in_input.zw;
    fxrun_input_corner = in.in_input.xy;
    fxrun_read_values(in.first_value);
    return shade(in.position.xy - in.output_corner);
}
