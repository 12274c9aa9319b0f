//! Reads an inspection's counts, exposure and pass times back, without waiting for them.

use std::{ops::Range, sync::Arc};

use parking_lot::Mutex;

use crate::{
    frame::{Inspection, ParticleState},
    gpu::{PassTimer, Resources},
    graph::Graph,
    particles::ListedParticle,
    recipe::{ListedStream, Report},
    value::mean_scale,
};

/// The latest inspection that the GPU has finished.
#[derive(Clone, Default)]
pub struct Inbox(Arc<Mutex<Option<Inspection>>>);

impl Inbox {
    pub fn take(&self) -> Option<Inspection> {
        self.0.lock().take()
    }

    fn put(&self, inspection: Inspection) {
        *self.0.lock() = Some(inspection);
    }
}

/// The bytes of one half-float texel.
const EXPOSURE_BYTES: u64 = 8;
const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;

/// Where each part lies in the buffer that is read back. One that is absent is empty.
struct Sections {
    exposure: Range<usize>,
    ticks: Range<usize>,
    counts: Range<usize>,
    listed: Range<usize>,
    streams: Option<Vec<ListedStream>>,
}

/// A frame that has been recorded, and that an inspection was asked of.
pub struct Readout<'a> {
    pub report: Report,
    pub graph: &'a Graph,
    pub resources: &'a Resources,
    pub timer: Option<PassTimer>,
    pub nanoseconds_per_tick: f32,
}

impl Readout<'_> {
    /// The inspection reaches the inbox once the encoder has run and the device has been polled.
    pub fn send(self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, inbox: Inbox) {
        let Report {
            mut inspection,
            counters,
            exposure,
            listing,
        } = self.report;
        let ticks = self.timer.map(|timer| timer.resolve(device, encoder));
        let buffer_of = |id| self.resources.buffer(self.graph, id);
        let count_bytes = (inspection.emitters.len() * size_of::<[u32; 2]>()) as u64;
        let parts = [
            exposure.map(|id| (buffer_of(id), EXPOSURE_BYTES)),
            ticks.as_ref().map(|ticks| (ticks, ticks.size())),
            Some((buffer_of(counters), count_bytes)),
            listing
                .as_ref()
                .filter(|own| own.bytes > 0)
                .map(|own| (buffer_of(own.buffer), own.bytes)),
        ];
        let total: u64 = parts.iter().flatten().map(|(_, bytes)| bytes).sum();
        let readback = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("inspection"),
            // A buffer of no bytes cannot be mapped.
            size: (total + 1).next_multiple_of(wgpu::MAP_ALIGNMENT),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut end = 0;
        let [exposure, ticks, counts, listed] = parts.map(|part| {
            let start = end;
            if let Some((buffer, bytes)) = part {
                encoder.copy_buffer_to_buffer(buffer, 0, &readback, start, bytes);
                end += bytes;
            }
            start as usize..end as usize
        });
        let sections = Sections {
            exposure,
            ticks,
            counts,
            listed,
            streams: listing.map(|own| own.streams),
        };

        let mapped = readback.clone();
        let nanoseconds_per_tick = f64::from(self.nanoseconds_per_tick);
        encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., move |outcome| {
            if outcome.is_ok()
                && let Ok(bytes) = mapped.get_mapped_range(..)
            {
                sections.fill_in(&mut inspection, &bytes, nanoseconds_per_tick);
                inbox.put(inspection);
            }
        });
    }
}

impl Sections {
    fn fill_in(self, inspection: &mut Inspection, bytes: &[u8], nanoseconds_per_tick: f64) {
        if let [low, high, ..] = bytes[self.exposure] {
            inspection.display.exposure = half::f16::from_le_bytes([low, high]).into();
        }
        let ticks: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&bytes[self.ticks]);
        for (pass, [begin, end]) in inspection.passes.iter_mut().zip(ticks) {
            let nanoseconds = end.saturating_sub(begin) as f64 * nanoseconds_per_tick;
            pass.gpu_ms = Some(nanoseconds / NANOSECONDS_PER_MILLISECOND);
        }
        let counts: Vec<[u32; 2]> = bytemuck::pod_collect_to_vec(&bytes[self.counts]);
        for (emitter, [alive, replaced]) in inspection.emitters.iter_mut().zip(counts) {
            emitter.alive = alive.into();
            emitter.replaced += u64::from(replaced);
            emitter.capacity = emitter.capacity.max(alive.into());
            emitter.particles = self.streams.as_ref().map(|_| Vec::new());
        }
        let listed: Vec<ListedParticle> = bytemuck::pod_collect_to_vec(&bytes[self.listed]);
        for stream in self.streams.into_iter().flatten() {
            let emitter = inspection.emitters.get_mut(stream.emitter);
            if let Some(particles) = emitter.and_then(|own| own.particles.as_mut()) {
                particles.extend(living_in(&listed[stream.particles.clone()], &stream));
            }
        }
    }
}

fn living_in(all: &[ListedParticle], stream: &ListedStream) -> impl Iterator<Item = ParticleState> {
    all.iter()
        .filter(|own| own.alive > 0.0)
        .map(|own| ParticleState {
            position: stream.pose.transform_point3(own.position).into(),
            size: (own.size * mean_scale(&stream.pose)).into(),
            color: own.color.into(),
            age: own.age,
        })
}
