//! Draws a list on a canvas, each part in the quickest way that it qualifies for.

use super::{
    batch::batches,
    buffers::fill_buffers,
    canvas::Canvas,
    context::DrawContext,
    list::{DrawItem, DrawList},
    raster, splat,
    target::TargetKind,
    tile_choice, tiles,
};
use crate::{graph::RenderPass, value::Quad, world::Area};

pub fn draw_list(context: &mut DrawContext, canvas: &mut Canvas, list: DrawList) {
    let DrawList { items, mut quads } = list;
    if !context.options.optimizations.accelerators {
        return rasterise(context, canvas, &items, &mut quads);
    }
    // The items from here up to the run at hand have yet to be drawn.
    let mut first_waiting = 0;
    for (run, window) in splat::worthwhile_runs(&items, context.streams, canvas.area) {
        let before = &items[first_waiting..run.start];
        draw_in_order(context, canvas, before, &mut quads);
        first_waiting = run.end;
        splat::draw(context, canvas, &items[run], window);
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
    for run in tile_choice::worthwhile_runs(items, canvas, context) {
        rasterise(context, canvas, &items[first_waiting..run.start], own_quads);
        first_waiting = run.end;
        for batch in batches(&items[run], tiles::limits(context.options)) {
            canvas.settle(context.graph);
            let buffers = fill_buffers(context, &batch, own_quads);
            tiles::draw(context, canvas, &batch, buffers.quads);
        }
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
