//! An accelerator: draws a batch in compute, where each tile of pixels blends its own quads in
//! registers. It suits cards with little raster hardware.

use glam::{UVec2, UVec3, Vec4};

use super::{
    batch::{Batch, BatchEntry, BatchLimits},
    canvas::{Canvas, CanvasContents},
    context::{DrawContext, DrawOptions},
    list::Geometry,
    shading::{Shading, canvas_bindings},
};
use crate::{
    graph::{BufferId, Pipeline, ShaderCode},
    linker::Linker,
    value::{wgsl_constants, wgsl_struct},
};

/// In pixels.
pub const TILE_SIDE: u32 = 16;
/// The quads in a word of a mask.
const WORD_BITS: u32 = u32::BITS;
/// The threads that fill one word of every mask.
const BIN_THREADS: u32 = 64;
const PICTURES: [&str; 4] = ["picture_0", "picture_1", "picture_2", "picture_3"];
pub const PICTURES_IN_A_BATCH: usize = PICTURES.len();

wgsl_struct! {
    struct TileGrid {
        /// The colour to begin with, unless the previous picture is kept.
        clear: Vec4,
        /// Across and down.
        tiles: UVec2,
        quads: u32,
        keeps_previous: u32,
    }
}

#[derive(Debug, Hash)]
struct TileShader(Shading);

impl ShaderCode for TileShader {
    fn link(&self, linker: &mut Linker) {
        self.0.provide(linker);
        let constants = wgsl_constants![TILE_SIDE, WORD_BITS, BIN_THREADS];
        linker.provide("shared/tiles", TileGrid::LAYOUT.wgsl() + &constants);
        linker.import("draw/tiles");
    }
}

pub fn bin_pipeline() -> Pipeline {
    Pipeline::compute(TileShader(Shading::default()), "bin")
}

pub fn fill_pipeline(shading: Shading) -> Pipeline {
    Pipeline::compute(TileShader(shading), "fill")
}

/// Many particles of one kind get a pipeline for that kind, which has half the instructions. All else
/// shares one for every kind.
fn shading_of(batch: &Batch) -> Shading {
    const MANY: u32 = 1024;
    let first = batch.entries[0].item.shading;
    let is_alike = |entry: &BatchEntry| {
        entry.item.shading == first && !matches!(entry.item.geometry, Geometry::Quads(_))
    };
    if batch.quads >= MANY && batch.entries.iter().all(is_alike) {
        first
    } else {
        first.of_any_kind()
    }
}

pub fn limits(options: DrawOptions) -> BatchLimits {
    // One tile may have to walk them all, and the software adapter ends an invocation's loops after
    // 65,535 turns.
    let quads = if options.is_software {
        1 << 13
    } else {
        1 << 15
    };
    BatchLimits {
        count: quads,
        pictures: Some(PICTURES_IN_A_BATCH),
    }
}

pub fn draw(context: &mut DrawContext, canvas: &mut Canvas, batch: &Batch, quads: BufferId) {
    let for_canvas = canvas_bindings(context, canvas.area);
    let graph = &mut *context.graph;
    let (clear, previous) = match canvas.settle(graph) {
        CanvasContents::Flat(color) => (color, None),
        CanvasContents::Texture(texture) => (Vec4::ZERO, Some(texture)),
    };
    let tiles = canvas.size().map(|length| length.div_ceil(TILE_SIDE));
    let grid = graph.uniform(&TileGrid {
        clear,
        tiles,
        quads: batch.quads,
        keeps_previous: previous.is_some().into(),
    });
    let shared = for_canvas.read("grid", grid).read("quads", quads);

    // Each column and each row of tiles has a mask, with a bit for each quad.
    let words = batch.quads.div_ceil(WORD_BITS);
    let all_words = u64::from(tiles.x + tiles.y) * u64::from(words);
    let masks = graph.buffer("tile masks", all_words * size_of::<u32>() as u64);
    let bindings = shared.clone().write("masks", masks);
    let threads = UVec3::new(words * BIN_THREADS, 1, 1);
    graph.compute("bin", bin_pipeline(), bindings, threads);

    let white = graph.white();
    let mut bindings = shared
        .read("masks", masks)
        .read("previous", previous.unwrap_or(white))
        .write("output", canvas.replace_texture(graph));
    for (slot, name) in PICTURES.into_iter().enumerate() {
        let picture = batch.pictures.get(slot).copied();
        bindings = bindings.read(name, picture.unwrap_or(white));
    }
    let pipeline = fill_pipeline(shading_of(batch));
    graph.compute("tiles", pipeline, bindings, canvas.size().extend(1));
}
