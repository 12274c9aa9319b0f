//! A whole frame, from top to bottom.
//!
//! How much of it runs depends on the output:
//!
//! | `Output`  | `Scene` stack | Display transform | UI and `All` stack |
//! |-----------|---------------|-------------------|--------------------|
//! | `Light`   | yes           |                   |                    |
//! | `Hdr`     | yes           |                   | yes                |
//! | `Encoded` | yes           | yes               | yes                |

use glam::IVec2;

use super::{
    builder::FrameBuilder,
    evaluation::Evaluation,
    host_target::{HOST_PICTURE, place},
    metering::metered_exposure,
    report::{Report, report},
    request::{Backdrop, TARGET},
};
use crate::{
    diagnostic::Diagnostic,
    draw::{draw_items, draw_read_nodes},
    effect::Output,
    graph::TextureId,
    particles::Timeline,
    post::{Destination, Operation, resample},
    scene::Layer,
};

pub fn add_frame(builder: &mut FrameBuilder) -> Result<Option<Report>, Diagnostic> {
    let request = builder.request;
    let scene = builder.snapshot.scene;
    let resolution = request.resolution(scene);

    // Auto-exposure looks at small pictures of earlier instants.
    let exposure = metered_exposure(builder, resolution)?;

    // What exists now. This also adds the passes that step its particles up to this instant.
    let now = builder.evaluate(builder.snapshot.time, resolution, Timeline::Frame)?;
    match request
        .backdrop
        .filter(|_| request.can_copy_backdrop() && now.is_empty())
    {
        Some(backdrop) => keep_backdrop(builder, backdrop),
        None => add_picture(builder, &now, exposure),
    }
    builder
        .host_pictures
        .add_to(&mut builder.graph, request.options.executor);

    let report = request
        .inspects
        .map(|detail| report(&mut builder.context(&now), &now, exposure, detail))
        .transpose()?;
    builder.check_memory(&now)?;
    Ok(report)
}

/// A host's own light stays bit for bit.
fn keep_backdrop(builder: &mut FrameBuilder, backdrop: Backdrop) {
    if backdrop.is_the_target {
        return;
    }
    let placing = builder.request.placing_or_whole();
    let covers_target = backdrop.desc.size == placing.whole.size;
    let corner = if covers_target {
        placing.viewport.origin
    } else {
        IVec2::ZERO
    };
    let input = builder.host_input(&HOST_PICTURE, backdrop.desc);
    place(&mut builder.graph, input, corner, placing);
}

fn add_picture(builder: &mut FrameBuilder, now: &Evaluation, exposure: Option<TextureId>) {
    let request = builder.request;
    let scene = builder.snapshot.scene;
    // `fxrun apply` gives a file, whose rectangle the effects work on in place of the view.
    let effects = now.region_effects(request.file());
    let mut canvas = builder.background(now);
    let context = &mut builder.context(now);

    // All but the UI, as light. This adds the passes of layers, of `emit` and of drawing.
    draw_items(context, &mut canvas, &now.frame.world);

    // Operations wait in this list for as long as they can, so that they share passes.
    let mut waiting: Vec<Operation> = effects.of_layer(Layer::Scene).collect();
    if request.has_display_transform() {
        waiting.push(Operation::Display(now.display_transform(exposure)));
    }
    if request.has_overlay() && !now.frame.overlay.is_empty() {
        // It is drawn on their result, so the waiting operations must run now.
        draw_read_nodes(context, &mut canvas, &waiting);
        canvas.apply(context.graph, &context.post, &waiting, Destination::WORKING);
        waiting.clear();
        draw_items(context, &mut canvas, &now.frame.overlay);
    }
    if request.output != Output::Light {
        waiting.extend(effects.of_layer(Layer::All));
    }

    // A `Mask` reads the picture of another node.
    draw_read_nodes(context, &mut canvas, &waiting);

    // The last pass also encodes for the target, unless the picture must first be resized.
    let graph = &mut *context.graph;
    let target = match request.placing {
        Some(_) => graph.texture(request.target),
        None => graph.external_texture(TARGET, request.target),
    };
    if let Some(filter) = request.resampling(scene) {
        canvas.apply(graph, &context.post, &waiting, Destination::WORKING);
        let finished = canvas.texture(graph);
        resample(
            graph,
            &context.post,
            finished,
            filter,
            target,
            request.output,
        );
    } else {
        let destination = Destination {
            texture: Some(target),
            output: request.output,
        };
        canvas.apply(graph, &context.post, &waiting, destination);
    }
    if let Some(placing) = request.placing {
        place(graph, target, IVec2::ZERO, placing);
    }
}
