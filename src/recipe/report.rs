//! Adds the passes that an inspection needs, after those of the picture.

use super::evaluation::Evaluation;
use crate::{
    draw::DrawContext,
    frame::{Inspection, PassState},
    graph::{BufferId, TextureId},
    particles,
};

/// An inspection, and where the GPU leaves what is still missing from it.
pub struct Report {
    pub inspection: Inspection,
    /// A `u32` for each of its emitters: the living particles.
    pub counters: BufferId,
    /// It begins with the metered exposure, as a half float.
    pub exposure: Option<BufferId>,
}

pub fn report(context: &mut DrawContext, now: &Evaluation, exposure: Option<TextureId>) -> Report {
    let graph = &mut *context.graph;
    let mut inspection = Inspection::new(&now.world, &now.stacks);
    let passes = graph.passes.iter().filter(|pass| !pass.work.is_transfer());
    inspection.passes = passes
        .map(|pass| PassState {
            label: pass.label.to_string(),
            size: graph.pass_size(pass).into(),
            gpu_ms: None,
        })
        .collect();

    // One more counter takes the streams of any emitter that the inspection does not list.
    let places = inspection.emitter_places();
    let unlisted = places.len() as u32;
    for stream in &now.streams {
        let path = &*now.world.instances[stream.instance].node.path;
        let counter = places.get(path).copied().unwrap_or(unlisted);
        context.tables.jobs[stream.job as usize].counter = counter;
    }
    let bytes = u64::from(unlisted + 1) * size_of::<u32>() as u64;
    let counters = graph.buffer("counters", bytes);
    graph.clear_buffer(counters, bytes);
    particles::count_living(graph, context.tables, &now.streams, counters);

    Report {
        inspection,
        counters,
        exposure: exposure.map(|texel| graph.copy_to_buffer(texel, "exposure")),
    }
}
