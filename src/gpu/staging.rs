//! The buffers that uploads pass through.
//!
//! A [`StagingBelt`] makes a buffer for each upload that fits none of its own, and never frees one,
//! so uploads that grow from frame to frame would pile up. Here all of a belt's buffers have one
//! size, and the belt is replaced when that no longer suits.

use std::num::NonZeroU64;

use wgpu::util::StagingBelt;

const SMALLEST_CHUNK: u64 = 1 << 18;
/// The largest table fits.
const LARGEST_CHUNK: u64 = crate::limits::BINDING_BYTES;
/// Frames for which buffers that are far too large are kept.
const MOST_SLACK_FRAMES: u32 = 120;

/// Enough for a copy to a texture on any device.
const ALIGNMENT: NonZeroU64 = NonZeroU64::new(512).unwrap();

/// Where a copy can take some bytes from.
pub struct Staged {
    pub buffer: wgpu::Buffer,
    pub offset: u64,
}

pub struct Staging {
    device: wgpu::Device,
    belt: StagingBelt,
    /// The bytes a frame that the belt was made for.
    capacity: u64,
    slack_frames: u32,
}

impl Staging {
    pub fn new(device: &wgpu::Device) -> Self {
        Self::with_capacity(device, SMALLEST_CHUNK)
    }

    fn with_capacity(device: &wgpu::Device, capacity: u64) -> Self {
        let belt = StagingBelt::new(device.clone(), capacity.min(LARGEST_CHUNK));
        Self {
            device: device.clone(),
            belt,
            capacity,
            slack_frames: 0,
        }
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    /// Gets ready for a frame that uploads this many bytes.
    pub fn begin_frame(&mut self, bytes: u64) {
        let suitable = (bytes + bytes / 4)
            .next_multiple_of(SMALLEST_CHUNK)
            .max(SMALLEST_CHUNK);
        let is_slack = self.capacity > 4 * suitable;
        self.slack_frames = if is_slack { self.slack_frames + 1 } else { 0 };
        if bytes > self.capacity || self.slack_frames > MOST_SLACK_FRAMES {
            *self = Self::with_capacity(&self.device, suitable);
        }
    }

    /// `None` if there are no bytes, or the device is lost.
    pub fn stage(&mut self, bytes: &[u8]) -> Option<Staged> {
        let length = NonZeroU64::new(bytes.len() as u64)?;
        let slice = self.belt.allocate(length, ALIGNMENT);
        slice.get_mapped_range_mut().ok()?.copy_from_slice(bytes);
        Some(Staged {
            buffer: slice.buffer().clone(),
            offset: slice.offset(),
        })
    }

    /// Takes the frame's buffers back once the encoder has been submitted and has run.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.belt.finish_and_recall_on_submit(encoder);
    }
}
