//! Things that refract add up their shifts, and the canvas is then read again through those.

use glam::{Vec2, Vec4};

use super::{
    canvas::Canvas,
    context::DrawContext,
    solids::{area_of, surface_list},
    submit::SeparatePass,
    target::TargetKind,
};
use crate::{
    frame::Item,
    graph::{
        Bindings, COLOR_FORMAT, ColorAttachment, Pipeline, PipelineList, RenderPass, Scissor,
        ShaderFile,
    },
    post::fullscreen,
    scene::Executor,
    value::wgsl_struct,
};

const REFRACT: ShaderFile = ShaderFile::new("draw/refract").sharing(&[Refraction::LAYOUT]);
const PUT_BACK: ShaderFile = ShaderFile::new("draw/put_back");

wgsl_struct! {
    struct Refraction {
        /// Of the shifts, within the picture.
        corner: Vec2,
        picture_size: Vec2,
        is_nearest: u32,
        padding: u32,
    }
}

/// All that is behind the items must have been drawn.
pub fn refract(context: &mut DrawContext, canvas: &mut Canvas, items: &[Item]) {
    let Some(area) = area_of(context, items, canvas.area) else {
        return;
    };
    let list = surface_list(context, items, |blend| blend);
    let shifts = ColorAttachment {
        texture: context.graph.padded_texture(area.size, COLOR_FORMAT),
        clear: Some(Vec4::ZERO),
    };
    let pass = SeparatePass {
        label: "shifts",
        area,
        target: TargetKind::Canvas,
        pass: RenderPass {
            colors: vec![shifts],
            ..RenderPass::default()
        },
    };
    if !pass.draw(context, &list) {
        return;
    }

    let corner = (area.origin - canvas.area.origin).as_uvec2();
    let values = Refraction {
        corner: corner.as_vec2(),
        picture_size: canvas.size().as_vec2(),
        is_nearest: context.is_pixel_art().into(),
        padding: 0,
    };
    let graph = &mut *context.graph;
    let bindings = Bindings::new()
        .read("refraction", graph.uniform(&values))
        .read("behind", canvas.texture(graph))
        .read("shifts", shifts.texture);
    let refracted = fullscreen::filter(
        graph,
        context.options.executor,
        REFRACT,
        bindings,
        area.size,
    );

    // A pass cannot read what it writes, so that part is made apart and put back.
    let bindings = Bindings::new()
        .read("corner", graph.uniform(&values.corner))
        .read("part", refracted);
    let pass = RenderPass {
        colors: vec![canvas.attach(graph)],
        scissor: Some(Scissor {
            corner,
            size: area.size,
        }),
        draws: vec![fullscreen::draw_call(put_back_pipeline(), bindings)],
        ..RenderPass::default()
    };
    graph.render(PUT_BACK.stem(), pass);
}

fn put_back_pipeline() -> Pipeline {
    fullscreen::render_pipeline(PUT_BACK, COLOR_FORMAT.into())
}

pub fn list_pipelines(executor: Executor, list: &mut PipelineList) {
    list.insert(fullscreen::filter_pipeline(REFRACT, executor));
    list.insert(put_back_pipeline());
}
