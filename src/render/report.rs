//! Reads an inspection's counts, exposure and pass times back, without waiting for them.

use std::{
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use crate::{
    frame::Inspection,
    gpu::{PassTimer, Resources},
    graph::Graph,
    recipe::Report,
};

/// The latest inspection that the GPU has finished.
#[derive(Clone, Default)]
pub struct Inbox(Arc<Mutex<Option<Inspection>>>);

impl Inbox {
    pub fn take(&self) -> Option<Inspection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn put(&self, inspection: Inspection) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(inspection);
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
        } = self.report;
        let ticks = self.timer.map(|timer| timer.resolve(device, encoder));
        let buffer_of = |id| self.resources.buffer(self.graph, id);
        let count_bytes = (inspection.emitters.len() * size_of::<u32>()) as u64;
        let parts = [
            exposure.map(|id| (buffer_of(id), EXPOSURE_BYTES)),
            ticks.as_ref().map(|ticks| (ticks, ticks.size())),
            Some((buffer_of(counters), count_bytes)),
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
        let [exposure, ticks, counts] = parts.map(|part| {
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
        let counts: Vec<u32> = bytemuck::pod_collect_to_vec(&bytes[self.counts]);
        for (emitter, alive) in inspection.emitters.iter_mut().zip(counts) {
            emitter.alive = alive.into();
            emitter.capacity = emitter.capacity.max(alive.into());
        }
    }
}
