//! Draws the small pictures that auto-exposure meters.

use super::{builder::FrameBuilder, request::Resolution};
use crate::{
    diagnostic::Diagnostic,
    draw::{draw_items, draw_read_nodes},
    effect::Output,
    graph::TextureId,
    particles::Timeline,
    post::{Destination, exposure},
    scene::Layer,
    value::{Time, hash},
};

/// The pixels along a metered picture's longer side.
const METER_SIDE: f32 = 64.0;

/// One texel that holds the exposure, if the scene has `auto_exposure`.
pub fn metered_exposure(
    builder: &mut FrameBuilder,
    view: Resolution,
) -> Result<Option<TextureId>, Diagnostic> {
    let snapshot = builder.snapshot;
    let auto = snapshot.scene.settings.auto_exposure.as_ref();
    let Some(auto) = auto.filter(|_| builder.request.part.has_regions) else {
        return Ok(None);
    };
    let executor = builder.request.options.executor;
    // A file has no past to look at, and another file may come at the same instant.
    let is_file = builder.request.file().is_some();
    let mut sum = None;
    for tick in exposure::ticks(auto, snapshot.time, snapshot.scene.loop_seconds()) {
        let time = if is_file { snapshot.time } else { tick.time };
        let key = hash::key((
            snapshot.scene.generation,
            snapshot.events.revision,
            time.seconds().to_bits(),
            view.size,
        ));
        let metering = match builder.textures.find(&mut builder.graph, key) {
            Some(known) => known,
            None => {
                let metering = meter(builder, time, view)?;
                if is_file {
                    builder.textures.share(&mut builder.graph, key, metering);
                } else {
                    builder.textures.keep(&mut builder.graph, key, metering);
                }
                metering
            }
        };
        let graph = &mut builder.graph;
        sum = Some(exposure::adapt(
            graph, executor, auto, metering, tick.share, sum,
        ));
    }
    Ok(sum)
}

/// The mean luminance of the world at `time`, after the `Scene` stack.
fn meter(
    builder: &mut FrameBuilder,
    time: Time,
    view: Resolution,
) -> Result<TextureId, Diagnostic> {
    builder.has_metered = true;
    let shrink = (METER_SIDE / view.size.max_element() as f32).min(1.0);
    let small = Resolution {
        size: (view.size.as_vec2() * shrink).ceil().as_uvec2(),
        density: view.density * shrink,
    };
    let then = builder.evaluate(time, small, Timeline::ExposureMeter)?;
    let effects = then.region_effects(None);
    let mut canvas = builder.background(&then);
    let context = &mut builder.context(&then);
    context.is_metered = true;

    draw_items(context, &mut canvas, &then.frame.world);
    let operations: Vec<_> = effects.of_layer(Layer::Scene).collect();
    let as_light = Destination {
        texture: None,
        output: Output::Light,
    };
    draw_read_nodes(context, &mut canvas, &operations);
    canvas.apply(context.graph, &context.post, &operations, as_light);
    let light = canvas.texture(context.graph);
    let metering = exposure::meter(context.graph, context.options.executor, light);
    builder.check_memory(&then)?;
    Ok(metering)
}
