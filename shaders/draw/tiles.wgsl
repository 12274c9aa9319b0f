// Draws quads in compute: each tile blends its own, in order, in registers.
//
// Binning gives each column and each row of tiles one bit a quad. A tile's quads are those in
// both its column and its row, so no list needs sorting and none can overflow.

#import draw/canvas
#import draw/kind
#import draw/quad
#import draw/shade
#import draw/texel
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
        let pixels = pixel_range(quads[min(index, grid.quads - 1u)], canvas.origin, canvas.size);
        let tiles = vec4i(pixels.first, pixels.last) >> vec4u(firstTrailingBit(TILE_SIDE));
        ranges[thread] = select(vec4i(0, 0, -1, -1), tiles, index < grid.quads);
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
    if has_picture(kind_of(quad)) {
        let level = level_of(quad);
        switch (quad.bits >> SLOT_SHIFT) & 3u {
            case 0u: { texel = texel_of(picture_0, quad, level, pixel); }
            case 1u: { texel = texel_of(picture_1, quad, level, pixel); }
            case 2u: { texel = texel_of(picture_2, quad, level, pixel); }
            default: { texel = texel_of(picture_3, quad, level, pixel); }
        }
    }
    let c = shade_quad(quad, pixel, texel);
    if (quad.bits & MULTIPLY) != 0u {
        let multiplied = c.rgb * back.rgb + c.rgb * (1.0 - back.a) + back.rgb * (1.0 - c.a);
        return vec4f(multiplied, over(c, back).a);
    }
    let hidden = select(c.aaaa, c, (quad.bits & SCREEN) != 0u);
    return c + back * (1.0 - hidden);
}

// A tile reads its mask in rounds, a word for each thread.
const TILE_THREADS = TILE_SIDE * TILE_SIDE;
const OCCUPIED_WORDS = TILE_THREADS / WORD_BITS;

var<workgroup> words: array<u32, TILE_THREADS>;
// A bit for each of `words` that is not zero.
var<workgroup> occupied: array<atomic<u32>, OCCUPIED_WORDS>;

// The quads of one word that touch a tile.
fn tile_word(tile: vec2u, word: u32) -> u32 {
    let in_column = masks[tile.x * mask_words() + word];
    let in_row = masks[(grid.tiles.x + tile.y) * mask_words() + word];
    return in_column & in_row;
}

// Blends the quads in `words`, which begin at the mask's word `first`.
fn blend_round(back: vec4f, first: u32, pixel: vec2f) -> vec4f {
    var color = back;
    for (var part = 0u; part < OCCUPIED_WORDS && first + part * WORD_BITS < mask_words(); part++) {
        // `bits &= bits - 1` drops the lowest bit that is set.
        for (var left = atomicLoad(&occupied[part]); left != 0u; left &= left - 1u) {
            let word = part * WORD_BITS + firstTrailingBit(left);
            for (var bits = words[word]; bits != 0u; bits &= bits - 1u) {
                let quad = quads[(first + word) * WORD_BITS + firstTrailingBit(bits)];
                color = blend(color, quad, pixel);
            }
        }
    }
    return color;
}

@compute @workgroup_size(TILE_SIDE, TILE_SIDE)
fn fill(
    @builtin(workgroup_id) tile: vec3u,
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let pixel = vec2f(id.xy) + 0.5 + canvas.origin;
    var color = grid.clear;
    if grid.keeps_previous != 0u {
        color = textureLoad(previous, min(id.xy, vec2u(canvas.size) - 1u), 0);
    }
    for (var first = 0u; first < mask_words(); first += TILE_THREADS) {
        if thread < OCCUPIED_WORDS {
            atomicStore(&occupied[thread], 0u);
        }
        workgroupBarrier();
        if first + thread < mask_words() {
            words[thread] = tile_word(tile.xy, first + thread);
            if words[thread] != 0u {
                atomicOr(&occupied[thread / WORD_BITS], 1u << (thread % WORD_BITS));
            }
        }
        workgroupBarrier();
        color = blend_round(color, first, pixel);
        workgroupBarrier();
    }
    if all(id.xy < vec2u(canvas.size)) {
        textureStore(output, id.xy, min(color, vec4f(FXRUN_LARGEST_HALF)));
    }
}
