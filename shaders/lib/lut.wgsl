// Colour tables, as `src/assets/lut/table.rs` packs them.

#import lib/color
#import pipeline/color_tables
#import shared/library

// Each part has a header of two rows: its lowest input with its size, then its highest input. The
// entries of the 1D part follow, then those of the 3D part.
const FXRUN_1D_HEADER = 0;
const FXRUN_3D_HEADER = 2;
const FXRUN_FIRST_ENTRY = 4;

fn fxrun_table_row(table: texture_2d<f32>, row: i32) -> vec4f {
    let texel = vec2u(u32(row) % FXRUN_TABLE_WIDTH, u32(row) / FXRUN_TABLE_WIDTH);
    return textureLoad(table, texel, 0);
}

// Where `rgb` falls in the part whose header starts at `header`, in entries.
fn fxrun_table_place(table: texture_2d<f32>, header: i32, rgb: vec3f) -> vec3f {
    let low = fxrun_table_row(table, header);
    let high = fxrun_table_row(table, header + 1);
    return saturate((rgb - low.rgb) / (high.rgb - low.rgb)) * (low.w - 1.0);
}

// Each channel from its own row.
fn fxrun_table_channels(table: texture_2d<f32>, rows: vec3i) -> vec3f {
    return vec3f(
        fxrun_table_row(table, rows.r).r,
        fxrun_table_row(table, rows.g).g,
        fxrun_table_row(table, rows.b).b,
    );
}

fn fxrun_look_up_1d(table: texture_2d<f32>, entries: i32, rgb: vec3f) -> vec3f {
    let place = fxrun_table_place(table, FXRUN_1D_HEADER, rgb);
    let entry = min(vec3i(place), vec3i(entries - 2));
    let low = fxrun_table_channels(table, entry + FXRUN_FIRST_ENTRY);
    let high = fxrun_table_channels(table, entry + FXRUN_FIRST_ENTRY + 1);
    return mix(low, high, place - vec3f(entry));
}

// Tetrahedral interpolation.
fn fxrun_look_up_3d(table: texture_2d<f32>, first_row: i32, side: i32, rgb: vec3f) -> vec3f {
    let place = fxrun_table_place(table, FXRUN_3D_HEADER, rgb);
    let cell = min(vec3i(place), vec3i(side - 2));
    let within = place - vec3f(cell);
    let most = brightest(within);
    let least = dimmest(within);
    let middle = within.r + within.g + within.b - most - least;

    // The tetrahedron's corners are reached by stepping along the axes from most to least.
    let stride = vec3i(1, side, side * side);
    var first_step = select(stride.b, stride.g, within.g == most);
    first_step = select(first_step, stride.r, within.r == most);
    var last_step = select(stride.r, stride.g, within.g == least);
    last_step = select(last_step, stride.b, within.b == least);
    let near = first_row + dot(cell, stride);
    let far = near + stride.r + stride.g + stride.b;
    return fxrun_table_row(table, near).rgb * (1.0 - most)
        + fxrun_table_row(table, near + first_step).rgb * (most - middle)
        + fxrun_table_row(table, far - last_step).rgb * (middle - least)
        + fxrun_table_row(table, far).rgb * least;
}

fn fxrun_look_up(table: texture_2d<f32>, color: vec3f) -> vec3f {
    var rgb = color;
    let entries = select(0, i32(fxrun_table_row(table, FXRUN_1D_HEADER).w), FXRUN_1D_TABLES);
    if entries > 0 {
        rgb = fxrun_look_up_1d(table, entries, rgb);
    }
    let side = i32(fxrun_table_row(table, FXRUN_3D_HEADER).w);
    if side > 0 {
        rgb = fxrun_look_up_3d(table, FXRUN_FIRST_ENTRY + entries, side, rgb);
    }
    return rgb;
}
