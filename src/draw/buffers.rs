//! Fills a batch's buffers: by upload, from particles, or from a sort.

use std::collections::BTreeMap;

use super::{
    batch::{Batch, BatchEntry},
    context::DrawContext,
    list::Geometry,
    sort::{self, Sorted},
};
use crate::{
    graph::BufferId,
    particles::{self, EmitStyle, Emitted, ParticleRange, Stream},
    value::{Primitive, Quad, SLOT_SHIFT},
};

#[derive(Clone, Copy)]
pub struct BatchBuffers {
    pub quads: BufferId,
    pub primitives: BufferId,
}

impl BatchBuffers {
    fn holding(self, kind: Sorted) -> BufferId {
        match kind {
            Sorted::Quads => self.quads,
            Sorted::Primitives => self.primitives,
        }
    }
}

/// `own_quads` are those of the batch's draw list.
pub fn fill_buffers(
    context: &mut DrawContext,
    batch: &Batch,
    own_quads: &mut [Quad],
) -> BatchBuffers {
    let graph = &mut *context.graph;
    let buffers = BatchBuffers {
        quads: graph.buffer("quads", bytes_of::<Quad>(batch.quads)),
        primitives: graph.buffer("primitives", bytes_of::<Primitive>(batch.primitives)),
    };
    let mut emitting = BTreeMap::<Emitted, Vec<ParticleRange>>::new();
    for entry in &batch.entries {
        let slot_bits = entry.picture_slot << SLOT_SHIFT;
        let taken = entry.range.start as usize..entry.range.end as usize;
        match &entry.item.geometry {
            Geometry::Quads(range) => {
                let quads = &mut own_quads[range.clone()][taken];
                for quad in quads.iter_mut() {
                    quad.bits |= slot_bits;
                }
                let offset = bytes_of::<Quad>(entry.place);
                context.graph.write_buffer(buffers.quads, offset, quads);
            }
            Geometry::Primitives(all) => {
                let offset = bytes_of::<Primitive>(entry.place);
                context
                    .graph
                    .write_buffer(buffers.primitives, offset, &all[taken]);
            }
            &Geometry::Particles(index, emitted) => {
                let stream = &context.streams[index];
                context.tables.jobs[stream.job as usize].drawing.quad_bits |= slot_bits;
                let each = entry.item.per_particle;
                let drawn = entry.range.start / each..entry.range.end / each;
                let range = ParticleRange::in_drawing_order(stream, emitted, drawn, entry.place);
                emitting.entry(emitted).or_default().push(range);
            }
            Geometry::SortedParticles(streams, emitted) => {
                let streams = &context.streams[streams.clone()];
                for stream in streams {
                    context.tables.jobs[stream.job as usize].drawing.quad_bits |= slot_bits;
                }
                write_sorted(context, entry, streams, *emitted, buffers);
            }
        }
    }
    for (emitted, ranges) in emitting {
        emit(
            context,
            &ranges,
            emitted,
            buffers.holding(Sorted::of(emitted)),
        );
    }
    buffers
}

fn bytes_of<T>(count: u32) -> u64 {
    u64::from(count) * size_of::<T>() as u64
}

fn emit(context: &mut DrawContext, ranges: &[ParticleRange], emitted: Emitted, output: BufferId) {
    let style = EmitStyle {
        emitted,
        is_pixel_art: context.is_pixel_art(),
    };
    particles::emit(context.graph, context.tables, ranges, style, output);
}

/// Sorts all of an item's primitives when it is asked for the first of them.
fn write_sorted(
    context: &mut DrawContext,
    entry: &BatchEntry,
    streams: &[Stream],
    emitted: Emitted,
    buffers: BatchBuffers,
) {
    let count = entry.item.count;
    let kind = Sorted::of(emitted);
    let unsorted = context
        .graph
        .buffer("unsorted", u64::from(count) * kind.bytes());
    if entry.range.start == 0 {
        let mut ranges = Vec::new();
        let mut first_primitive = 0;
        for stream in streams {
            ranges.push(ParticleRange::in_drawing_order(
                stream,
                emitted,
                0..stream.count,
                first_primitive,
            ));
            first_primitive += stream.count * emitted.count(stream.emitter);
        }
        emit(context, &ranges, emitted, unsorted);
        sort::sort_far_to_near(context.graph, kind, unsorted, count);
    }
    let ranks = entry.range.clone();
    sort::copy_sorted(
        context.graph,
        kind,
        unsorted,
        ranks,
        buffers.holding(kind),
        entry.place,
    );
}
