//! A frame on its way from the GPU to memory.

use std::{borrow::Cow, sync::Arc, time::Duration};

use glam::UVec2;
use parking_lot::Mutex;

use crate::Error;

/// Pixels that were read back, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Red, green, blue and alpha of each pixel.
    pub bytes: Vec<u8>,
}

/// Buffers that have been read and can take another frame.
pub type Spare = Arc<Mutex<Vec<wgpu::Buffer>>>;

/// A finished frame, still in the buffer that the GPU wrote, so that whichever thread uses it does
/// the reading.
pub struct Readback {
    pub size: UVec2,
    /// The bytes in a row, without its padding.
    row: usize,
    /// Taken on drop, since it must go before its buffer is unmapped.
    mapped: Option<wgpu::BufferView>,
    buffer: wgpu::Buffer,
    spare: Spare,
}

impl Readback {
    pub fn new(buffer: wgpu::Buffer, size: UVec2, row: usize, spare: Spare) -> Result<Self, Error> {
        // On a shared device another thread may be the one that finishes the mapping.
        let tries = std::iter::repeat_with(|| {
            buffer
                .get_mapped_range(..)
                .inspect_err(|_| std::thread::sleep(Duration::from_millis(1)))
        });
        let mapped = tries
            .take(5000)
            .find_map(Result::ok)
            .ok_or_else(|| Error::Gpu("a frame could not be read back".into()))?;
        Ok(Self {
            size,
            row,
            mapped: Some(mapped),
            buffer,
            spare,
        })
    }

    /// Copied only if the rows are padded.
    pub fn pixels(&self) -> Cow<'_, [u8]> {
        let bytes = self.mapped.as_deref().unwrap_or_default();
        match bytes.len() / self.size.y as usize {
            stride if stride == self.row => bytes.into(),
            stride => bytes
                .chunks(stride)
                .map(|padded| &padded[..self.row])
                .collect::<Vec<_>>()
                .concat()
                .into(),
        }
    }

    pub fn image(&self) -> Image {
        Image {
            width: self.size.x,
            height: self.size.y,
            bytes: self.pixels().into_owned(),
        }
    }
}

impl Drop for Readback {
    fn drop(&mut self) {
        self.mapped = None;
        self.buffer.unmap();
        self.spare.lock().push(self.buffer.clone());
    }
}
