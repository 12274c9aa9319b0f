//! Draws a list on a canvas, each part in the quickest way that it qualifies for.

use super::{
    batch::batches,
    buffers::fill_buffers,
    canvas::Canvas,
    context::DrawContext,
    list::{DrawItem, DrawList},
    raster, splat,
    target::TargetKind,
    tiles,
};
use crate::{graph::RenderPass, value::Quad, world::Area};

pub fn draw_list(context: &mut DrawContext, canvas: &mut Canvas, list: DrawList) {
    let DrawList { items, mut quads } = list;
    if !context.options.optimizations.accelerators {
        return rasterise(context, canvas, &items, &mut quads);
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
            draw_in_order(context, canvas, before, &mut quads);
            splat::draw(context, canvas, run, window);
            first_waiting = run_end;
        }
        run_start = run_end;
    }
    draw_in_order(context, canvas, &items[first_waiting..], &mut quads);
}

/// In tiles where that is worthwhile, and else with the rasteriser.
fn draw_in_order(
    context: &mut DrawContext,
    canvas: &mut Canvas,
    items: &[DrawItem],
    own_quads: &mut [Quad],
) {
    let mut first_waiting = 0;
    let mut run_start = 0;
    for run in items.chunk_by(|a, b| tiles::can_draw(a) == tiles::can_draw(b)) {
        let run_end = run_start + run.len();
        if tiles::are_worthwhile(run, run.len() == items.len(), canvas, context) {
            rasterise(context, canvas, &items[first_waiting..run_start], own_quads);
            for batch in batches(run, tiles::limits(context.options)) {
                canvas.settle(context.graph);
                let buffers = fill_buffers(context, &batch, own_quads);
                tiles::draw(context, canvas, &batch, buffers.quads);
            }
            first_waiting = run_end;
        }
        run_start = run_end;
    }
    rasterise(context, canvas, &items[first_waiting..], own_quads);
}

fn rasterise(
    context: &mut DrawContext,
    canvas: &mut Canvas,
    items: &[DrawItem],
    own_quads: &mut [Quad],
) {
    let target = if canvas.is_opaque {
        TargetKind::OpaqueCanvas
    } else {
        TargetKind::Canvas
    };
    for batch in batches(items, raster::LIMITS) {
        canvas.settle(context.graph);
        let buffers = fill_buffers(context, &batch, own_quads);
        let draws = raster::draw_calls(context, canvas.area, target, &batch, buffers);
        let pass = RenderPass {
            colors: vec![canvas.attach(context.graph)],
            draws,
            ..RenderPass::default()
        };
        context.graph.render("draw", pass);
    }
}

/// A render pass on new textures of its own.
pub struct SeparatePass {
    pub label: &'static str,
    pub area: Area,
    pub target: TargetKind,
    /// With no draws, and with attachments that are cleared.
    pub pass: RenderPass,
}

impl SeparatePass {
    /// Returns whether the list had anything to draw, without which the textures are not written.
    pub fn draw(mut self, context: &mut DrawContext, list: &DrawList) -> bool {
        let all = batches(&list.items, raster::LIMITS);
        for batch in &all {
            let buffers = fill_buffers(context, batch, &mut []);
            let pass = RenderPass {
                colors: self.pass.colors.clone(),
                draws: raster::draw_calls(context, self.area, self.target, batch, buffers),
                ..self.pass
            };
            context.graph.render(self.label, pass);
            // Later batches keep what the first drew.
            self.pass
                .colors
                .iter_mut()
                .for_each(|color| color.clear = None);
            self.pass
                .depth
                .iter_mut()
                .for_each(|depth| depth.clear = None);
        }
        !all.is_empty()
    }
}
