//! Fills the buffer of quads for a batch: by upload, from particles, or from a sort.

use std::collections::BTreeMap;

use super::{
    batch::{Batch, BatchEntry},
    context::DrawContext,
    list::Geometry,
    sort,
};
use crate::{
    graph::BufferId,
    particles::{self, ParticleRange, QuadStyle},
    value::{Quad, SLOT_SHIFT},
};

const QUAD_BYTES: u64 = size_of::<Quad>() as u64;

/// `own_quads` are those of the batch's draw list.
pub fn write_quads(context: &mut DrawContext, batch: &Batch, own_quads: &mut [Quad]) -> BufferId {
    let buffer = context
        .graph
        .buffer("quads", u64::from(batch.quads) * QUAD_BYTES);
    let mut by_style = BTreeMap::<QuadStyle, Vec<ParticleRange>>::new();
    for entry in &batch.entries {
        let slot_bits = entry.picture_slot << SLOT_SHIFT;
        match &entry.item.geometry {
            Geometry::Quads(range) => {
                let taken = entry.quads.start as usize..entry.quads.end as usize;
                let quads = &mut own_quads[range.clone()][taken];
                for quad in quads.iter_mut() {
                    quad.bits |= slot_bits;
                }
                let offset = u64::from(entry.place) * QUAD_BYTES;
                context.graph.write_buffer(buffer, offset, quads);
            }
            Geometry::Particles(index) => {
                let stream = &context.streams[*index];
                context.tables.jobs[stream.job as usize].quad_bits |= slot_bits;
                let each = entry.item.quads_per_particle;
                let ranges = by_style.entry(entry.item.shading.quad_style());
                ranges.or_default().push(ParticleRange {
                    stream,
                    particles: entry.quads.start / each..entry.quads.end / each,
                    first_quad: entry.place,
                });
            }
            Geometry::SortedParticles(streams) => {
                let streams = &context.streams[streams.clone()];
                for stream in streams {
                    context.tables.jobs[stream.job as usize].quad_bits |= slot_bits;
                }
                write_sorted(context, entry, streams, buffer);
            }
        }
    }
    for (style, ranges) in by_style {
        particles::emit(context.graph, context.tables, &ranges, style, buffer);
    }
    buffer
}

/// Sorts all of an item's quads when it is asked for the first of them.
fn write_sorted(
    context: &mut DrawContext,
    entry: &BatchEntry,
    streams: &[particles::Stream],
    buffer: BufferId,
) {
    let count = entry.item.quads;
    let unsorted = context
        .graph
        .buffer("unsorted quads", u64::from(count) * QUAD_BYTES);
    if entry.quads.start == 0 {
        let mut ranges = Vec::new();
        let mut first_quad = 0;
        for stream in streams {
            ranges.push(ParticleRange {
                first_quad,
                ..ParticleRange::all_of(stream)
            });
            first_quad += stream.count * stream.quads_each();
        }
        let style = entry.item.shading.quad_style();
        particles::emit(context.graph, context.tables, &ranges, style, unsorted);
        sort::sort_far_to_near(context.graph, unsorted, count);
    }
    let ranks = entry.quads.clone();
    sort::copy_sorted(context.graph, unsorted, ranks, buffer, entry.place);
}
