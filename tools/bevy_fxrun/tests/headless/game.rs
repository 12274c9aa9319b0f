//! A Bevy app with no window, whose clock and picture a test can hold.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use bevy::{
    app::PluginsState,
    camera::RenderTarget,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_asset::RenderAssets,
        render_resource::{TextureFormat, TextureUsages},
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
        view::{DebandDither, Tonemapping},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_fxrun::{Effect, EffectScene, FxrunPlugin, fxrun::wgpu};
use image::{Rgba, RgbaImage};

/// A row is a whole number of the 256 bytes that a copy needs.
pub const SIDE: u32 = 128;
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Game {
    pub app: App,
    image: Handle<Image>,
    folder: tempfile::TempDir,
}

impl Game {
    pub fn new(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::Builder::new()
            .prefix("bevy fxrun ")
            .tempdir()
            .unwrap();
        for (name, bytes) in files {
            write(&folder.path().join(name), bytes);
        }
        let plugins = DefaultPlugins
            .set(AssetPlugin {
                file_path: folder.path().to_str().unwrap().into(),
                watch_for_changes_override: Some(true),
                ..default()
            })
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin {
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        // A process has one logger.
        static LOGGER: std::sync::Once = std::sync::Once::new();
        LOGGER.call_once(|| _ = App::new().add_plugins(LogPlugin::default()));
        let mut app = App::new();
        app.add_plugins((plugins.disable::<LogPlugin>(), FxrunPlugin))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        let mut image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let image = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        Self { app, image, folder }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn change(&mut self, entity: Entity, change: impl FnOnce(&mut Effect)) {
        change(&mut self.app.world_mut().get_mut::<Effect>(entity).unwrap());
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.app.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    pub fn camera(&mut self, bundle: impl Bundle) -> Entity {
        let target = RenderTarget::from(self.image.clone());
        let camera = self.spawn((target, Tonemapping::None, DebandDither::Disabled, bundle));
        // Bevy draws nothing until its own shaders have loaded.
        for _ in 0..4 {
            self.app.update();
        }
        camera
    }

    pub fn server(&self) -> AssetServer {
        self.app.world().resource::<AssetServer>().clone()
    }

    pub fn load(&mut self, path: &'static str) -> Handle<EffectScene> {
        let scene = self.server().load(path);
        self.until(|game| {
            let state = game.server().load_state(&scene);
            assert!(!state.is_failed(), "{state:?}");
            state.is_loaded()
        });
        scene
    }

    pub fn save(&self, name: &str, bytes: impl AsRef<[u8]>) {
        write(&self.folder.path().join(name), bytes.as_ref());
    }

    /// Draws frames with the clock stopped.
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let begun = Instant::now();
        loop {
            self.app.update();
            if is_done(self) {
                return;
            }
            assert!(begun.elapsed() < PATIENCE, "it never happened");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Draws this instant, and then a frame for each twentieth of a second.
    pub fn run(&mut self, seconds: f64) {
        self.app.update();
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                50,
            )));
        for _ in 0..(seconds * 20.0).round() as u32 {
            self.app.update();
        }
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }

    /// Draws this instant, and reads it.
    pub fn picture(&mut self) -> RgbaImage {
        self.app.update();
        let world = self.app.sub_app(RenderApp).world();
        let device = world.resource::<RenderDevice>().wgpu_device();
        let texture = &world
            .resource::<RenderAssets<GpuImage>>()
            .get(&self.image)
            .unwrap()
            .texture;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (4 * SIDE * SIDE).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * SIDE),
            ..default()
        };
        let mut encoder = device.create_command_encoder(&default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            texture.size(),
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        world.resource::<RenderQueue>().submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        RgbaImage::from_raw(SIDE, SIDE, buffer.get_mapped_range(..).unwrap().to_vec()).unwrap()
    }

    /// At a point that counts from the middle, with y up.
    pub fn at(&mut self, x: i32, y: i32) -> [u8; 3] {
        let middle = SIDE as i32 / 2;
        let Rgba([red, green, blue, _]) =
            self.picture()[((middle + x) as u32, (middle - y) as u32)];
        [red, green, blue]
    }

    /// What `fxrun render` makes of one of the game's files.
    pub fn rendered(&self, name: &str, words: &[&str]) -> RgbaImage {
        let built = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/debug/fxrun");
        let program = std::env::var_os("FXRUN").map_or(built, PathBuf::from);
        let output = tempfile::tempdir().unwrap();
        let picture = output.path().join("native.png");
        let mut render = Command::new(program);
        render
            .current_dir(self.folder.path())
            .args(["render", name])
            .args(words)
            .arg("-o")
            .arg(&picture);
        let done = render.output().unwrap();
        assert!(done.status.success(), "{done:?}");
        image::open(picture).unwrap().into_rgba8()
    }
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub fn plain_png([red, green, blue]: [u8; 3]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let picture = RgbaImage::from_pixel(16, 16, Rgba([red, green, blue, 255]));
    picture
        .write_to(&mut file, image::ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

#[track_caller]
pub fn assert_alike(found: &RgbaImage, wanted: &RgbaImage) {
    let decibels = |other: &RgbaImage| {
        let pairs = other.pixels().zip(wanted.pixels());
        let errors = pairs.flat_map(|(a, b)| {
            [0, 1, 2].map(|channel| f64::from(a[channel].abs_diff(b[channel])).powi(2))
        });
        10.0 * (255.0_f64.powi(2) * f64::from(3 * SIDE * SIDE) / errors.sum::<f64>()).log10()
    };
    assert!(
        decibels(&RgbaImage::new(SIDE, SIDE)) < 25.0,
        "a black picture would nearly pass"
    );
    assert!(decibels(found) >= 40.0, "{} dB", decibels(found));
}
