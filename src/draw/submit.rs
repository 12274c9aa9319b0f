//! Draws a list on a canvas, each part in the quickest way that it qualifies for.

use super::{
    batch::batches,
    canvas::Canvas,
    context::DrawContext,
    list::{DrawItem, DrawList},
    quads::write_quads,
    raster, splat, tiles,
};
use crate::value::Quad;

pub fn draw_list(context: &mut DrawContext, canvas: &mut Canvas, list: DrawList) {
    let DrawList { items, mut quads } = list;
    if !context.options.optimizations.accelerators {
        return draw_quads(context, canvas, &items, &mut quads);
    }
    let streams = context.streams;
    let can_splat = |item: &DrawItem| splat::stream_of(item, streams).is_some();
    // The items from `first_waiting` up to the run at hand have yet to be drawn.
    let mut first_waiting = 0;
    let mut run_start = 0;
    for run in items.chunk_by(|a, b| can_splat(a) == can_splat(b)) {
        let run_end = run_start + run.len();
        if let Some(window) = splat::worthwhile_window(run, streams, canvas.area) {
            let before = &items[first_waiting..run_start];
            draw_quads(context, canvas, before, &mut quads);
            splat::draw(context, canvas, run, window);
            first_waiting = run_end;
        }
        run_start = run_end;
    }
    draw_quads(context, canvas, &items[first_waiting..], &mut quads);
}

fn draw_quads(
    context: &mut DrawContext,
    canvas: &mut Canvas,
    items: &[DrawItem],
    own_quads: &mut [Quad],
) {
    let uses_tiles = tiles::are_worthwhile(items, canvas, context.options);
    let limits = if uses_tiles {
        tiles::limits(context.options)
    } else {
        raster::LIMITS
    };
    for batch in batches(items, limits) {
        canvas.settle(context.graph);
        let quads = write_quads(context, &batch, own_quads);
        if uses_tiles {
            tiles::draw(context, canvas, &batch, quads);
        } else {
            raster::draw(context, canvas, &batch, quads);
        }
    }
}
