// Draws quads in compute: each tile blends its own, in order, in registers.
//
// Binning gives each column and each row of tiles one bit a quad. A tile's quads are those in
// both its column and its row, so no list needs sorting and none can overflow.

#import draw/canvas
#import draw/quad
#import draw/shade
#import lib/color
#import shared/tiles
#import shared/quad

var<uniform> grid: TileGrid;
var<storage> quads: array<Quad>;
var<storage, read_write> masks: array<u32>;
var picture_1: texture_2d<f32>;
var picture_2: texture_2d<f32>;
var picture_3: texture_2d<f32>;
var previous: texture_2d<f32>;
var output: texture_storage_2d<rgba16float, write>;

// The words in the mask of a row or a column.
fn mask_words() -> u32 {
    return (grid.quads + WORD_BITS - 1u) / WORD_BITS;
}

// The first and the last tile, across and down, of each quad of a word.
var<workgroup> ranges: array<vec4i, WORD_BITS>;

// One workgroup fills one word of every column and row.
@compute @workgroup_size(BIN_THREADS)
fn bin(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread < WORD_BITS {
        let index = group.x * WORD_BITS + thread;
        let range = pixel_range(quads[min(index, grid.quads - 1u)], canvas.origin, canvas.size) >> vec4u(firstTrailingBit(TILE_SIDE));
        ranges[thread] = select(vec4i(0, 0, -1, -1), range, index < grid.quads);
    }
    workgroupBarrier();
    for (var line = thread; line < grid.tiles.x + grid.tiles.y; line += BIN_THREADS) {
        let is_row = line >= grid.tiles.x;
        let tile = i32(select(line, line - grid.tiles.x, is_row));
        var word = 0u;
        for (var bit = 0u; bit < WORD_BITS; bit++) {
            let range = select(ranges[bit].xz, ranges[bit].yw, is_row);
            word |= u32(range.x <= tile && tile <= range.y) << bit;
        }
        masks[line * mask_words() + group.x] = word;
    }
}

fn blend(back: vec4f, quad: Quad, pixel: vec2f) -> vec4f {
    var texel = vec4f(1.0);
    if kind_of(quad) <= BLOB {
        switch (quad.bits >> SLOT_SHIFT) & 3u {
            case 0u: { texel = texel_of(picture_0, quad, pixel); }
            case 1u: { texel = texel_of(picture_1, quad, pixel); }
            case 2u: { texel = texel_of(picture_2, quad, pixel); }
            default: { texel = texel_of(picture_3, quad, pixel); }
        }
    }
    let c = shade_quad(quad, pixel, texel);
    if (quad.bits & MULTIPLY) != 0u {
        return vec4f(c.rgb * back.rgb + c.rgb * (1.0 - back.a) + back.rgb * (1.0 - c.a), over(c, back).a);
    }
    return c + back * (1.0 - select(c.aaaa, c, (quad.bits & SCREEN) != 0u));
}

// A tile reads its mask in rounds, a word for each thread.
const TILE_THREADS = TILE_SIDE * TILE_SIDE;
const OCCUPIED_WORDS = TILE_THREADS / WORD_BITS;

var<workgroup> words: array<u32, TILE_THREADS>;
// A bit for each of `words` that is not zero.
var<workgroup> occupied: array<atomic<u32>, OCCUPIED_WORDS>;

@compute @workgroup_size(TILE_SIDE, TILE_SIDE)
fn fill(@builtin(workgroup_id) tile: vec3u, @builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let pixel = vec2f(id.xy) + 0.5 + canvas.origin;
    var c = grid.clear;
    if grid.keeps_previous != 0u {
        c = textureLoad(previous, min(id.xy, vec2u(canvas.size) - 1u), 0);
    }
    for (var first = 0u; first < mask_words(); first += TILE_THREADS) {
        if thread < OCCUPIED_WORDS {
            atomicStore(&occupied[thread], 0u);
        }
        workgroupBarrier();
        let word = first + thread;
        if word < mask_words() {
            words[thread] = masks[tile.x * mask_words() + word] & masks[(grid.tiles.x + tile.y) * mask_words() + word];
            if words[thread] != 0u {
                atomicOr(&occupied[thread / WORD_BITS], 1u << (thread % WORD_BITS));
            }
        }
        workgroupBarrier();
        for (var part = 0u; part < OCCUPIED_WORDS && first + part * WORD_BITS < mask_words(); part++) {
            for (var left = atomicLoad(&occupied[part]); left != 0u; left &= left - 1u) {
                let held = part * WORD_BITS + firstTrailingBit(left);
                for (var bits = words[held]; bits != 0u; bits &= bits - 1u) {
                    c = blend(c, quads[(first + held) * WORD_BITS + firstTrailingBit(bits)], pixel);
                }
            }
        }
        workgroupBarrier();
    }
    if all(id.xy < vec2u(canvas.size)) {
        textureStore(output, id.xy, min(c, vec4f(FXRUN_LARGEST_HALF)));
    }
}
