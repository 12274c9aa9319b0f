//! Times passes on the GPU, where the device has timestamp queries.

/// A timestamp before each pass, and one after it.
const STAMPS_PER_PASS: u32 = 2;

pub struct PassTimer {
    queries: wgpu::QuerySet,
    passes: u32,
}

impl PassTimer {
    /// Times a graph's first passes, not counting transfers.
    pub fn new(device: &wgpu::Device, passes: usize) -> Option<Self> {
        if !device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }
        let passes = (passes as u32).min(wgpu::QUERY_SET_MAX_QUERIES / STAMPS_PER_PASS);
        let queries = device.create_query_set(&wgpu::QuerySetDescriptor {
            label: Some("fxrun"),
            ty: wgpu::QueryType::Timestamp,
            count: STAMPS_PER_PASS * passes,
        });
        Some(Self { queries, passes })
    }

    pub(super) fn compute_writes(&self, pass: u32) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let first = STAMPS_PER_PASS * pass;
        (pass < self.passes).then_some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    pub(super) fn render_writes(&self, pass: u32) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let writes = self.compute_writes(pass)?;
        Some(wgpu::RenderPassTimestampWrites {
            query_set: writes.query_set,
            beginning_of_pass_write_index: writes.beginning_of_pass_write_index,
            end_of_pass_write_index: writes.end_of_pass_write_index,
        })
    }

    /// A buffer that will hold each pass's first and last tick, as two `u64`s.
    pub fn resolve(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
    ) -> wgpu::Buffer {
        let stamps = STAMPS_PER_PASS * self.passes;
        let ticks = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("timestamps"),
            size: u64::from(stamps * wgpu::QUERY_SIZE),
            usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        encoder.resolve_query_set(&self.queries, 0..stamps, &ticks, 0);
        ticks
    }
}
