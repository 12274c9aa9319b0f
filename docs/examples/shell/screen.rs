//! A device, with a window or a file to show frames in.

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use fxrun::wgpu::{self, TextureFormat, TextureUsages};
use winit::{dpi::LogicalSize, event_loop::ActiveEventLoop, window::Window};

const FIRST_SIZE: [u32; 2] = [1280, 720];

pub struct Screen {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// An sRGB one.
    pub format: TextureFormat,
    output: Output,
}

enum Output {
    Window {
        window: Arc<Window>,
        title: &'static str,
        surface: wgpu::Surface<'static>,
        config: wgpu::SurfaceConfiguration,
    },
    /// Only the last frame is drawn.
    File { path: PathBuf, frames_left: u32 },
}

impl Screen {
    pub fn window(events: &ActiveEventLoop, title: &'static str) -> Result<Self> {
        let [width, height] = FIRST_SIZE;
        let attributes =
            Window::default_attributes().with_inner_size(LogicalSize::new(width, height));
        let window = Arc::new(events.create_window(attributes.with_title(title))?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(window.clone())?;
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        }))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let config = surface.get_default_config(&adapter, width, height);
        let mut config = config.context("the adapter cannot draw to this window")?;
        let mut formats = surface.get_capabilities(&adapter).formats.into_iter();
        config.format = formats
            .find(TextureFormat::is_srgb)
            .context("the window has no sRGB format")?;
        surface.configure(&device, &config);
        window.request_redraw();
        Ok(Self {
            device,
            queue,
            format: config.format,
            output: Output::Window {
                window,
                title,
                surface,
                config,
            },
        })
    }

    pub fn file(path: &str, frames: u32) -> Result<Self> {
        let fxrun::Gpu { device, queue, .. } = fxrun::Gpu::headless()?;
        Ok(Self {
            device,
            queue,
            format: TextureFormat::Rgba8UnormSrgb,
            output: Output::File {
                path: path.into(),
                frames_left: frames,
            },
        })
    }

    /// Of the next frame, in pixels.
    pub fn size(&self) -> [u32; 2] {
        match &self.output {
            Output::Window { config, .. } => [config.width, config.height],
            Output::File { .. } => FIRST_SIZE,
        }
    }

    /// One that can be drawn on and read.
    pub fn texture(
        &self,
        [width, height]: [u32; 2],
        format: TextureFormat,
        samples: u32,
    ) -> wgpu::TextureView {
        let mut usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        if samples == 1 {
            usage |= TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        }
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Shows how far `step` has got, from 0 to 1, until it is done.
    pub fn load(&self, mut step: impl FnMut() -> Result<f32>) -> Result<()> {
        loop {
            let share = step()?;
            if let Output::Window { window, title, .. } = &self.output {
                let loading = format!("Loading: {:.0}%", 100.0 * share);
                window.set_title(if share < 1.0 { &loading } else { title });
            }
            if share >= 1.0 {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Has `draw` record a frame of [`Self::size`], and shows that.
    pub fn show(
        &mut self,
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::TextureView) -> Result<()>,
    ) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        match &mut self.output {
            Output::Window {
                window,
                surface,
                config,
                ..
            } => {
                window.request_redraw();
                let mut is_outdated = true;
                if let wgpu::CurrentSurfaceTexture::Success(frame) = surface.get_current_texture() {
                    draw(
                        &mut encoder,
                        &frame.texture.create_view(&Default::default()),
                    )?;
                    self.queue.submit([encoder.finish()]);
                    self.queue.present(frame);
                    is_outdated = false;
                }
                let size = <[u32; 2]>::from(window.inner_size()).map(|side| side.max(64));
                if is_outdated || size != [config.width, config.height] {
                    [config.width, config.height] = size;
                    surface.configure(&self.device, config);
                }
            }
            Output::File {
                frames_left: left @ 2..,
                ..
            } => *left -= 1,
            Output::File { path, .. } => {
                let path = path.clone();
                let view = self.texture(FIRST_SIZE, self.format, 1);
                draw(&mut encoder, &view)?;
                let [width, height] = FIRST_SIZE;
                let bytes = self.read(encoder, view.texture())?;
                image::save_buffer(path, &bytes, width, height, image::ColorType::Rgba8)?;
            }
        }
        Ok(())
    }

    fn read(&self, mut encoder: wgpu::CommandEncoder, texture: &wgpu::Texture) -> Result<Vec<u8>> {
        let row_bytes = 4 * texture.width();
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes * texture.height()),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(row_bytes),
            ..Default::default()
        };
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        // A failure shows when the buffer is read.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }
}
