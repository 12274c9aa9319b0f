//! A host program's side: its own device, with wgpu's default limits and no optional feature.

use std::{
    ops::{Deref, DerefMut},
    path::Path,
    sync::{LazyLock, Mutex},
};

use fxrun::{Alpha, Compile, Executor, Inspection, Player, Renderer, Target, wgpu};
use wgpu::{TextureFormat, TextureUsages};

pub const EXECUTORS: [Executor; 2] = [Executor::Raster, Executor::Compute];

/// Each test has a device to itself while it runs, and leaves its compiled pipelines for the next.
static IDLE: Mutex<Vec<Host>> = Mutex::new(Vec::new());
static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options))
        .expect("the tests need a graphics adapter; `tools/test` installs one")
});

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub renderer: Renderer,
}

pub struct Borrowed(Option<Host>);

pub fn host() -> Borrowed {
    let mut host = IDLE.lock().unwrap().pop().unwrap_or_else(Host::new);
    host.renderer.executor = Some(Executor::Raster);
    host.renderer.fuses = true;
    host.renderer.is_oracle = false;
    host.renderer.compile = Compile::OnDemand;
    Borrowed(Some(host))
}

pub fn host_on(executor: Executor) -> Borrowed {
    let mut host = host();
    host.renderer.executor = Some(executor);
    host
}

impl Deref for Borrowed {
    type Target = Host;

    fn deref(&self) -> &Host {
        self.0.as_ref().unwrap()
    }
}

impl DerefMut for Borrowed {
    fn deref_mut(&mut self) -> &mut Host {
        self.0.as_mut().unwrap()
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        IDLE.lock()
            .unwrap()
            .extend(self.0.take().filter(|_| !std::thread::panicking()));
    }
}

impl Host {
    pub fn new() -> Self {
        let (device, queue) =
            pollster::block_on(ADAPTER.request_device(&Default::default())).unwrap();
        Self {
            renderer: Renderer::new(&device, &queue),
            device,
            queue,
        }
    }

    pub fn texture(&self, [width, height]: [u32; 2], format: TextureFormat) -> wgpu::TextureView {
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC;
        let usage = usage
            | (format
                .guaranteed_format_features(wgpu::Features::empty())
                .allowed_usages
                & TextureUsages::STORAGE_BINDING);
        let size = wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        };
        let dimension = wgpu::TextureDimension::D2;
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension,
            format,
            usage,
            view_formats: &[],
        };
        self.device
            .create_texture(&descriptor)
            .create_view(&Default::default())
    }

    pub fn submit(&mut self, player: &mut Player, target: &Target) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        player
            .draw(&mut self.renderer, &mut encoder, target)
            .unwrap_or_else(|error| panic!("{error}"));
        self.queue.submit([encoder.finish()]);
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .unwrap();
    }

    pub fn read_buffer(
        &self,
        size: u64,
        fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<u8> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        fill(&mut encoder, &buffer);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.queue.submit([encoder.finish()]);
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .unwrap();
        buffer.get_mapped_range(..).unwrap().to_vec()
    }

    /// The stored values: floats as they are, bytes from 0 to 255.
    pub fn read(&self, view: &wgpu::TextureView) -> Picture {
        let texture = view.texture();
        let depth = view.texture().format().block_copy_size(None).unwrap();
        let row = texture.width() * depth;
        let stride = (texture.width() * depth).next_multiple_of(256);
        let bytes = self.read_buffer((stride * texture.height()).into(), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(stride),
                ..Default::default()
            };
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        });
        let texels = bytes
            .chunks(stride as usize)
            .flat_map(|padded| padded[..row as usize].chunks(depth as usize));
        let pixel = |texel: &[u8]| match depth {
            4 => [0, 1, 2, 3].map(|channel| f32::from(texel[channel])),
            8 => bytemuck::pod_read_unaligned::<[half::f16; 4]>(texel).map(f32::from),
            _ => bytemuck::pod_read_unaligned(texel),
        };
        Picture {
            width: texture.width(),
            height: texture.height(),
            pixels: texels.map(pixel).collect(),
        }
    }

    pub fn sized(&mut self, player: &mut Player, size: [u32; 2], format: TextureFormat) -> Picture {
        let view = self.texture(size, format);
        let alpha = if format == TextureFormat::Rgba32Float {
            Alpha::Premultiplied
        } else {
            Alpha::Straight
        };
        self.submit(player, &Target::new(&view).with_alpha(alpha));
        self.read(&view)
    }

    /// Codes from 0 to 255 with straight alpha, at the scene's size.
    pub fn codes(&mut self, player: &mut Player) -> Picture {
        self.sized(
            player,
            player.size().map(|side| side as u32),
            TextureFormat::Rgba8Unorm,
        )
    }

    /// Linear light after the display transform, premultiplied.
    pub fn light(&mut self, player: &mut Player) -> Picture {
        self.sized(
            player,
            player.size().map(|side| side as u32),
            TextureFormat::Rgba32Float,
        )
    }

    pub fn inspect(&mut self, player: &mut Player) -> Inspection {
        self.renderer.request_inspection();
        self.codes(player);
        self.renderer.take_inspection().unwrap()
    }

    pub fn alive(&mut self, player: &mut Player) -> Vec<u64> {
        self.inspect(player)
            .emitters
            .iter()
            .map(|emitter| emitter.alive)
            .collect()
    }

    /// Advances at a frame rate, drawing every frame.
    pub fn play(&mut self, player: &mut Player, fps: u32, seconds: f64) {
        let view = self.texture([8, 8], TextureFormat::Rgba8Unorm);
        for _ in 0..(seconds * f64::from(fps)).round() as u32 {
            player.advance(1.0 / f64::from(fps));
            self.submit(player, &Target::new(&view));
        }
    }
}

pub fn at(mut player: Player, time: f64) -> Player {
    player.seek(time);
    player
}

pub fn codes(ron: &str, time: f64) -> Picture {
    host().codes(&mut at(super::load(ron), time))
}

pub fn light(ron: &str, time: f64) -> Picture {
    host().light(&mut at(super::load(ron), time))
}

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[f32; 4]>,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{}×{} picture whose channels sum to {:?}",
            self.width,
            self.height,
            [0, 1, 2, 3].map(|channel| self.sum(channel))
        )
    }
}

impl Picture {
    pub fn open(path: impl AsRef<Path>) -> Self {
        let image = image::open(&path)
            .unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
            .into_rgba8();
        Self {
            width: image.width(),
            height: image.height(),
            pixels: image.pixels().map(|pixel| pixel.0.map(f32::from)).collect(),
        }
    }

    pub fn pixel(&self, x: u32, y: u32) -> [f32; 4] {
        self.pixels[(y * self.width + x) as usize]
    }

    /// The pixel that holds a point, counted from the middle with y up.
    pub fn at(&self, x: f32, y: f32) -> [f32; 4] {
        self.pixel(
            (self.width as f32 / 2.0 + x) as u32,
            (self.height as f32 / 2.0 - y) as u32,
        )
    }

    /// Each pixel with its centre, counted likewise.
    pub fn points(&self) -> impl Iterator<Item = ([f32; 2], [f32; 4])> {
        let centre = |index: u32| {
            [
                (index % self.width) as f32 + 0.5 - self.width as f32 / 2.0,
                self.height as f32 / 2.0 - (index / self.width) as f32 - 0.5,
            ]
        };
        (0..).map(centre).zip(self.pixels.iter().copied())
    }

    /// Fails with the first pixel that does not pass, and its point.
    #[track_caller]
    pub fn assert_every_pixel(&self, passes: impl Fn([f32; 2], [f32; 4]) -> bool) {
        assert!(!self.pixels.is_empty(), "the picture is empty");
        for (point, pixel) in self.points() {
            assert!(passes(point, pixel), "the pixel at {point:?} is {pixel:?}");
        }
    }

    pub fn sum(&self, channel: usize) -> f32 {
        self.pixels
            .iter()
            .map(|pixel| f64::from(pixel[channel]))
            .sum::<f64>() as f32
    }

    /// The mean of a function of position, weighted by a channel.
    pub fn mean_of(&self, channel: usize, of: impl Fn(f32, f32) -> f32) -> f32 {
        self.points()
            .map(|([x, y], pixel)| f64::from(of(x, y) * pixel[channel]))
            .sum::<f64>() as f32
            / self.sum(channel)
    }

    pub fn centroid(&self, channel: usize) -> [f32; 2] {
        [
            self.mean_of(channel, |x, _| x),
            self.mean_of(channel, |_, y| y),
        ]
    }

    /// A NaN is infinitely far from anything, so that no comparison can overlook it.
    fn gaps(&self, other: &Self) -> impl Iterator<Item = [f32; 4]> {
        assert_eq!(
            (self.width, self.height),
            (other.width, other.height),
            "the pictures' sizes"
        );
        assert!(!self.pixels.is_empty(), "the pictures are empty");
        let gap = |a: f32, b: f32| {
            if (a - b).is_nan() {
                f32::INFINITY
            } else {
                (a - b).abs()
            }
        };
        self.pixels
            .iter()
            .zip(&other.pixels)
            .map(move |(a, b)| [0, 1, 2, 3].map(|channel| gap(a[channel], b[channel])))
    }

    pub fn largest_gap(&self, other: &Self) -> f32 {
        self.gaps(other).flatten().fold(0.0, f32::max)
    }

    /// Of the colour or of the alpha, whichever is larger. One mean of all four would let an opaque
    /// alpha flatter the colour.
    pub fn mean_square_gap(&self, other: &Self) -> f64 {
        let mean_in = |channel: usize| {
            let squares = self.gaps(other).map(|gap| f64::from(gap[channel]).powi(2));
            squares.sum::<f64>() / self.pixels.len() as f64
        };
        let of_color = (mean_in(0) + mean_in(1) + mean_in(2)) / 3.0;
        of_color.max(mean_in(3))
    }

    /// For codes.
    pub fn psnr(&self, other: &Self) -> f64 {
        10.0 * (255.0 * 255.0 / self.mean_square_gap(other)).log10()
    }
}

#[test]
fn comparing_pictures_overlooks_neither_alpha_nor_nan() {
    let dot = |pixel: [f32; 4]| Picture {
        width: 1,
        height: 1,
        pixels: vec![pixel],
    };
    assert_eq!(
        dot([9.0, 9.0, 9.0, 255.0]).psnr(&dot([9.0, 9.0, 9.0, 0.0])),
        0.0
    );
    assert_eq!(
        dot([f32::NAN, 0.0, 0.0, 1.0]).largest_gap(&dot([0.0, 0.0, 0.0, 1.0])),
        f32::INFINITY
    );
}
