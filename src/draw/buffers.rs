//! Fills a batch's buffers: by upload, from particles, or from a sort.

use std::collections::BTreeMap;

use glam::Vec4;

use super::{
    batch::{Batch, BatchEntry},
    batch_buffers::BatchBuffers,
    context::DrawContext,
    list::Geometry,
    sort::{self, Page, Sorted},
};
use crate::{
    graph::BufferId,
    particles::{self, EmitStyle, Emitted, ParticleRange, Stream},
    value::{Primitive, Quad, SLOT_SHIFT},
};

/// `own_quads` are those of the batch's draw list.
pub fn fill_buffers(
    context: &mut DrawContext,
    batch: &Batch,
    own_quads: &mut [Quad],
) -> BatchBuffers {
    let graph = &mut *context.graph;
    let has_customs = batch.entries.iter().any(|entry| entry.item.has_custom());
    let customs = if has_customs { batch.primitives } else { 0 };
    let buffers = BatchBuffers {
        customs: graph.buffer("customs", bytes_of::<Vec4>(customs)),
        quads: graph.buffer("quads", bytes_of::<Quad>(batch.quads)),
        primitives: graph.buffer("primitives", bytes_of::<Primitive>(batch.primitives)),
    };
    let mut emitting = BTreeMap::<(Emitted, bool), Vec<ParticleRange>>::new();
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
                let key = (emitted, entry.item.has_custom());
                emitting.entry(key).or_default().push(range);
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
    for ((emitted, has_custom), ranges) in emitting {
        for kind in kinds_written(emitted, has_custom) {
            emit(context, &ranges, emitted, kind, buffers.holding(kind));
        }
    }
    buffers
}

fn bytes_of<T>(count: u32) -> u64 {
    u64::from(count) * size_of::<T>() as u64
}

fn kinds_written(emitted: Emitted, has_custom: bool) -> impl Iterator<Item = Sorted> {
    let customs = has_custom.then_some(Sorted::Customs);
    [Sorted::of(emitted)].into_iter().chain(customs)
}

fn emit(
    context: &mut DrawContext,
    ranges: &[ParticleRange],
    emitted: Emitted,
    kind: Sorted,
    output: BufferId,
) {
    if kind == Sorted::Customs {
        return particles::emit_customs(context.graph, context.tables, ranges, emitted, output);
    }
    let style = EmitStyle {
        emitted,
        is_pixel_art: context.is_pixel_art(),
    };
    particles::emit(context.graph, context.tables, ranges, style, output);
}

/// Sorts all of an item's particles when it is asked for the first of their primitives.
fn write_sorted(
    context: &mut DrawContext,
    entry: &BatchEntry,
    streams: &[Stream],
    emitted: Emitted,
    buffers: BatchBuffers,
) {
    let item = entry.item;
    let own_kind = Sorted::of(emitted);
    let pages = Page::all(own_kind, item.count / item.per_particle, item.per_particle);
    let kinds = || kinds_written(emitted, item.has_custom());
    if entry.range.start == 0 {
        for page in &pages {
            let ranges = ranges_on(page, streams, emitted);
            for kind in kinds() {
                let unsorted = page.buffer(context.graph, kind);
                emit(context, &ranges, emitted, kind, unsorted);
            }
        }
        sort::sort_far_to_near(context.graph, own_kind, &pages);
    }
    for page in &pages {
        for kind in kinds() {
            let ranks = entry.range.clone();
            let sorted = buffers.holding(kind);
            sort::copy_sorted(context.graph, kind, page, ranks, sorted, entry.place);
        }
    }
}

/// The streams' particles are counted one stream after another, each in its order of drawing.
fn ranges_on<'a>(
    page: &Page,
    streams: &'a [Stream<'a>],
    emitted: Emitted,
) -> Vec<ParticleRange<'a>> {
    let mut ranges = Vec::new();
    let mut stream_start = 0;
    for stream in streams {
        let start = page.particles.start.max(stream_start);
        let end = page.particles.end.min(stream_start + stream.count);
        if start < end {
            let drawn = start - stream_start..end - stream_start;
            let first = (start - page.particles.start) * emitted.count(stream.emitter);
            ranges.push(ParticleRange::in_drawing_order(
                stream, emitted, drawn, first,
            ));
        }
        stream_start += stream.count;
    }
    ranges
}
