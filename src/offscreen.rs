//! Frames without a window: a device of fxrun's own, and reading pictures back.

use std::{collections::VecDeque, sync::Arc};

use glam::UVec2;
use parking_lot::Mutex;
use wgpu::{TextureFormat, TextureUsages};

use crate::{
    Alpha, Compile, Error, Image, Inspection, Player, Renderer, Target, budget,
    gpu::allocating,
    graph::TextureDesc,
    readback::{Readback, Spare},
};

/// A device that reports its failures instead of panicking.
#[derive(Clone)]
pub struct Gpu {
    /// The device, with the adapter's own limits on textures, buffers and a shader's inputs.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    failure: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// Opens the fastest adapter, or the one that `WGPU_ADAPTER_NAME` and `WGPU_BACKEND` choose.
    pub fn headless() -> Result<Self, Error> {
        Ok(Self::open(
            &wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()),
            None,
        )?
        .0)
    }

    pub(crate) fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<(Self, wgpu::Adapter), Error> {
        let advice = "install your GPU's Vulkan driver, or Mesa's software one (Debian: `sudo apt install mesa-vulkan-drivers`)";
        let adapter = match std::env::var("WGPU_ADAPTER_NAME") {
            Ok(name) => (pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()))
                .into_iter())
            .find(|adapter| {
                adapter
                    .get_info()
                    .name
                    .to_lowercase()
                    .contains(&name.to_lowercase())
            })
            .ok_or_else(|| {
                Error::Gpu(format!(
                    "no adapter's name holds `{name}`, which WGPU_ADAPTER_NAME asks for"
                ))
            })?,
            Err(_) => {
                let power_preference = wgpu::PowerPreference::from_env()
                    .unwrap_or(wgpu::PowerPreference::HighPerformance);
                let options = wgpu::RequestAdapterOptions {
                    power_preference,
                    compatible_surface: surface,
                    ..Default::default()
                };
                pollster::block_on(instance.request_adapter(&options))
                    .map_err(|_| Error::Gpu(format!("found no graphics adapter; {advice}")))?
            }
        };
        Ok((pollster::block_on(Self::on(&adapter))?, adapter))
    }

    pub(crate) async fn on(adapter: &wgpu::Adapter) -> Result<Self, Error> {
        let offered = adapter.limits();
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("fxrun"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: wgpu::Limits {
                max_buffer_size: offered.max_buffer_size,
                max_inter_stage_shader_variables: offered.max_inter_stage_shader_variables,
                max_storage_textures_per_shader_stage: offered
                    .max_storage_textures_per_shader_stage,
                ..wgpu::Limits::default().using_resolution(offered)
            },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| {
            Error::Gpu(format!("cannot use {}: {error}", adapter.get_info().name))
        })?;
        let failure = Arc::new(Mutex::new(None));
        let note = |failure: Arc<Mutex<Option<String>>>| {
            move |message: String| _ = failure.lock().get_or_insert(message)
        };
        let on_error = note(failure.clone());
        let on_loss = note(failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error(format!("the GPU reported an error: {error}"))
        }));
        device.set_device_lost_callback(move |_, message| {
            on_loss(format!("the GPU was lost: {message}"))
        });
        Ok(Self {
            device,
            queue,
            failure,
        })
    }

    /// Fails once the device has been lost or has reported an error.
    pub fn check(&self) -> Result<(), Error> {
        self.failure
            .lock()
            .clone()
            .map_or(Ok(()), |message| Err(Error::Gpu(message)))
    }

    /// Waits for a submission, or for all of them.
    pub(crate) fn wait(
        &self,
        submission_index: Option<wgpu::SubmissionIndex>,
    ) -> Result<(), Error> {
        let waited = self.device.poll(wgpu::PollType::Wait {
            submission_index,
            timeout: None,
        });
        self.check().and(
            waited
                .map(drop)
                .map_err(|error| Error::Gpu(error.to_string())),
        )
    }

    /// A texture to draw into, or a refusal that names the limit.
    pub(crate) fn target(
        &self,
        size: UVec2,
        format: TextureFormat,
    ) -> Result<wgpu::TextureView, Error> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(Error::Invalid(format!(
                "the picture would be {}×{} pixels; this adapter's limit is 1 to {limit} a side",
                size.x, size.y
            )));
        }
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::STORAGE_BINDING
            | TextureUsages::COPY_SRC;
        let desc = TextureDesc {
            size: size.extend(1),
            format,
            usage,
            samples: 1,
        };
        let make = || {
            self.device
                .create_texture(&desc.to_wgpu())
                .create_view(&Default::default())
        };
        let view = allocating(&self.device, make).ok_or_else(|| no_room(size))?;
        self.check().map(|()| view)
    }
}

fn no_room(size: UVec2) -> Error {
    Error::Invalid(format!(
        "the GPU lacks the memory for a picture of {}×{} pixels; draw it at a smaller size",
        size.x, size.y
    ))
}

/// Draws frames into memory.
///
/// ```
/// let mut player = fxrun::Player::from_text(r#"Scene(background: "tomato")"#)?;
/// let image = fxrun::Offscreen::new(fxrun::Gpu::headless()?).render(&mut player, [4, 4])?;
/// assert_eq!(image.bytes[..4], [255, 99, 71, 255]);
/// # Ok::<(), fxrun::Error>(())
/// ```
pub struct Offscreen {
    /// Its device.
    pub gpu: Gpu,
    /// Its renderer, which compiles on demand.
    pub renderer: Renderer,
    target: Option<wgpu::TextureView>,
    spare: Spare,
    /// Whether another renderer holds the same scene's pictures and particles.
    is_second: bool,
    in_flight: VecDeque<(wgpu::Buffer, wgpu::SubmissionIndex, UVec2, u32)>,
}

impl Offscreen {
    /// Draws on this device.
    pub fn new(gpu: Gpu) -> Self {
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
        renderer.may_submit = true;
        renderer.compile = Compile::OnDemand;
        Self {
            gpu,
            renderer,
            target: None,
            spare: Spare::default(),
            is_second: false,
            in_flight: VecDeque::new(),
        }
    }

    /// For stills of a player that another renderer of this device also draws.
    pub(crate) fn second(gpu: Gpu) -> Self {
        let mut offscreen = Self::new(gpu);
        offscreen.is_second = true;
        offscreen
    }

    /// Frees what is not worth holding while no frame is wanted.
    pub(crate) fn rest(&mut self) {
        /// The layers of a frame up to this size are worth keeping for the sake of the particles
        /// beside them.
        const MODEST_PIXELS: u32 = 1920 * 1080;
        let pixels = self
            .target
            .take()
            .map_or(0, |view| view.texture().width() * view.texture().height());
        if self.is_second || pixels > MODEST_PIXELS {
            self.renderer.release();
        }
        self.spare = Spare::default();
        // The device frees what was dropped when it is next polled. A failure shows in the next
        // frame.
        let _ = self.gpu.device.poll(wgpu::PollType::Poll);
    }

    /// The frame at the player's time, as `fxrun render` writes it: 8-bit sRGB with straight alpha.
    /// Waits for the GPU.
    pub fn render(&mut self, player: &mut Player, size: [u32; 2]) -> Result<Image, Error> {
        self.submit(
            player,
            size.into(),
            TextureFormat::Rgba8Unorm,
            None,
            |target| target.with_alpha(Alpha::Straight),
        )?;
        Ok(self.receive()?.image())
    }

    /// Draws that frame and reports on it, with alive counts and passes. Waits for the GPU.
    pub fn inspect(&mut self, player: &mut Player, size: [u32; 2]) -> Result<Inspection, Error> {
        self.renderer.request_inspection();
        self.render(player, size)?;
        self.renderer
            .take_inspection()
            .ok_or_else(|| Error::Gpu("the GPU's counts could not be read".into()))
    }

    /// The same, and each emitter also lists its living particles.
    pub fn inspect_particles(
        &mut self,
        player: &mut Player,
        size: [u32; 2],
    ) -> Result<Inspection, Error> {
        self.renderer.request_particles();
        self.inspect(player, size)
    }

    /// Starts a frame and its readback.
    pub(crate) fn submit(
        &mut self,
        player: &mut Player,
        size: UVec2,
        format: TextureFormat,
        backdrop: Option<&wgpu::TextureView>,
        adjust: impl for<'t> FnOnce(Target<'t>) -> Target<'t>,
    ) -> Result<(), Error> {
        self.gpu.check()?;
        let fits = |view: &wgpu::TextureView| {
            (
                view.texture().width(),
                view.texture().height(),
                view.texture().format(),
            ) == (size.x, size.y, format)
        };
        let old_target = self.target.take().filter(fits);
        let is_new_target = old_target.is_none();
        if is_new_target {
            // A frame of a new size may take much, and the last one may have been long ago.
            budget::measure_machine();
        }
        let view = old_target.map_or_else(|| self.gpu.target(size, format), Ok)?;
        let row = size.x * format.block_copy_size(None).unwrap_or(4);
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(stride) * u64::from(size.y);
        let limit = self.gpu.device.limits().max_buffer_size;
        if bytes > limit {
            return Err(Error::Invalid(format!(
                "a picture of {}×{} is over this adapter's limit of {} MiB a buffer",
                size.x,
                size.y,
                limit >> 20
            )));
        }
        let spare = self
            .spare
            .lock()
            .pop()
            .filter(|buffer| buffer.size() == bytes);
        // A new target, a new buffer, and the copy of the pixels that whoever reads them makes.
        let readback_bytes = bytes * (u64::from(is_new_target) + u64::from(spare.is_none()) + 1);
        // A system gives an object its memory only when that is first written, which a refused
        // frame never does.
        let buffer = spare
            .or_else(|| self.readback_buffer(bytes))
            .ok_or_else(|| no_room(size))?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        player.draw(
            &mut self.renderer,
            &mut encoder,
            &adjust(Target {
                backdrop,
                readback_bytes,
                ..Target::new(&view)
            }),
        )?;
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride),
            ..Default::default()
        };
        encoder.copy_texture_to_buffer(
            view.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            view.texture().size(),
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.in_flight
            .push_back((buffer, self.gpu.queue.submit([encoder.finish()]), size, row));
        self.target = Some(view);
        self.gpu.check()
    }

    fn readback_buffer(&self, size: u64) -> Option<wgpu::Buffer> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor {
            label: Some("readback"),
            size,
            usage,
            mapped_at_creation: false,
        };
        allocating(&self.gpu.device, || {
            self.gpu.device.create_buffer(&descriptor)
        })
    }

    /// Waits for the oldest frame in flight.
    pub(crate) fn receive(&mut self) -> Result<Readback, Error> {
        let (buffer, submission, size, row) = self
            .in_flight
            .pop_front()
            .ok_or_else(|| Error::Invalid("no frame is in flight".into()))?;
        self.gpu.wait(Some(submission))?;
        Readback::new(buffer, size, row as usize, self.spare.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_renderer_compiles_nothing_and_holds_nothing_at_rest() {
        let mut player =
            Player::from_text("Scene(size: (8, 8), nodes: [Rect(effects: [Blur()])])").unwrap();
        let mut first = Offscreen::new(Gpu::headless().unwrap());
        let picture = first.render(&mut player, [8, 8]).unwrap();
        let compiled = first.renderer.usage().compiled;

        let mut second = Offscreen::second(first.gpu.clone());
        assert_eq!(second.render(&mut player, [8, 8]).unwrap(), picture);
        second.rest();
        let usage = second.renderer.usage();
        assert_eq!((usage.compiled, usage.objects as u64), (0, compiled));
    }
}
