//! Adds the passes that an inspection needs, after those of the picture.

use std::ops::Range;

use glam::{Affine3A, Vec2};

use super::{evaluation::Evaluation, request::Detail};
use crate::{
    diagnostic::Diagnostic,
    draw::DrawContext,
    frame::{Inspection, PassState},
    graph::{BufferId, TextureId},
    limits,
    particles::{self, ListedParticle, ParticleRange},
    world::Bounds,
};

/// Every particle of every stream, living or not.
pub struct Listing {
    /// Of [`ListedParticle`].
    pub buffer: BufferId,
    pub bytes: u64,
    pub streams: Vec<ListedStream>,
}

pub struct ListedStream {
    /// Its place among the inspection's.
    pub emitter: usize,
    pub particles: Range<usize>,
    /// From its particles' space to the world.
    pub pose: Affine3A,
}

/// An inspection, and where the GPU leaves what is still missing from it.
pub struct Report {
    pub inspection: Inspection,
    /// Two `u32`s for each of its emitters: the living particles, and the replaced.
    pub counters: BufferId,
    /// It begins with the metered exposure, as a half float.
    pub exposure: Option<BufferId>,
    pub listing: Option<Listing>,
}

pub fn report(
    context: &mut DrawContext,
    now: &Evaluation,
    exposure: Option<TextureId>,
    detail: Detail,
) -> Result<Report, Diagnostic> {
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
    let place_of = |stream: &particles::Stream| {
        let path = &*now.world.instances[stream.instance].node.path;
        places.get(path).copied().unwrap_or(unlisted)
    };
    let stream_places: Vec<_> = now.streams.iter().map(place_of).collect();
    for (stream, &place) in now.streams.iter().zip(&stream_places) {
        context.tables.jobs[stream.job as usize].counter = place;
        if let Some(emitter) = inspection.emitters.get_mut(place as usize) {
            emitter.replaced += stream.replaced;
            let mut bounds = stream.bounds.scaled(stream.emitter.pixel_size() as f32);
            if let Some([left, top, right, bottom]) = emitter.bounds {
                bounds = bounds.union(Bounds {
                    min: Vec2::new(left, top),
                    max: Vec2::new(right, bottom),
                });
            }
            emitter.bounds = Some([bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y]);
        }
    }
    let bytes = u64::from(unlisted + 1) * size_of::<[u32; 2]>() as u64;
    let counters = graph.buffer("counters", bytes);
    graph.clear_buffer(counters, bytes);
    particles::count_living(graph, context.tables, &now.streams, counters);

    let exposure = exposure.map(|texel| graph.copy_to_buffer(texel, "exposure"));
    let listing = (detail == Detail::Particles).then(|| list(context, now, &stream_places));
    Ok(Report {
        inspection,
        counters,
        exposure,
        listing: listing.transpose()?,
    })
}

/// `places` has that of each stream's emitter.
fn list(
    context: &mut DrawContext,
    now: &Evaluation,
    places: &[u32],
) -> Result<Listing, Diagnostic> {
    let total: u64 = now
        .streams
        .iter()
        .map(|stream| u64::from(stream.count))
        .sum();
    let limit = limits::LISTED_PARTICLES;
    if total > limit {
        let message = format!("{total} particles are over the limit of {limit} that can be listed");
        return Err(Diagnostic::error(message));
    }
    let mut ranges = Vec::new();
    let mut streams = Vec::new();
    let mut first = 0;
    for (stream, &place) in now.streams.iter().zip(places) {
        ranges.push(ParticleRange {
            first_primitive: first,
            ..ParticleRange::all_of(stream)
        });
        let pose = if stream.is_local {
            now.world.instances[stream.instance].pose
        } else {
            Affine3A::IDENTITY
        };
        let particles = first as usize..(first + stream.count) as usize;
        streams.push(ListedStream {
            emitter: place as usize,
            particles,
            pose,
        });
        first += stream.count;
    }
    let bytes = total * size_of::<ListedParticle>() as u64;
    let buffer = context.graph.buffer("listed particles", bytes);
    particles::list_living(context.graph, context.tables, &ranges, buffer);
    Ok(Listing {
        buffer,
        bytes,
        streams,
    })
}
