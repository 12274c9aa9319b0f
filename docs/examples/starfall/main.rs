//! A 2D shooter whose y runs down. `docs/games.md` is its guide.
//!
//! `cargo run --release --example starfall`

mod battle;
mod rocks;
#[path = "../shell/mod.rs"]
mod shell;

use anyhow::Result;
use fxrun::{Axes, Camera, HostTexture, Player, Renderer, Target, Watch, wgpu};
use glam::Vec2;

use battle::{ARENA, Battle};
use rocks::Rocks;
use shell::{Game, Keys, Screen};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples/starfall");
/// What the scene puts below this `order` is behind the game's rocks.
const ROCKS_ORDER: f32 = 0.0;
/// What it puts from here on shows only on the map.
const MAP_ORDER: f32 = 100.0;

struct Starfall {
    screen: Screen,
    player: Player,
    renderer: Renderer,
    battle: Battle,
    rocks: Rocks,
    /// The sky and the rocks, in a float format so that bright stars can bloom.
    behind: wgpu::TextureView,
}

/// The three parts of a frame that fxrun draws: the sky, all that is over the rocks, and the map.
fn parts<'a>(behind: &'a wgpu::TextureView, frame: &'a wgpu::TextureView) -> [Target<'a>; 3] {
    let width = frame.texture().width();
    let map_size = [
        width / 6,
        (width * 3 / 32).min(frame.texture().height() / 2),
    ];
    let margin = map_size[1] / 8;
    [
        Target::new(behind).orders(..ROCKS_ORDER).without_regions(),
        Target::new(frame)
            .over(behind)
            .orders(ROCKS_ORDER..MAP_ORDER),
        Target::new(frame)
            .viewport([width - map_size[0] - margin, margin], map_size)
            .orders(MAP_ORDER..)
            .without_regions(),
    ]
}

fn looking_at(middle: Vec2, zoom: f32) -> Option<Camera> {
    Some(Camera::Flat {
        position: middle.into(),
        zoom,
        rotation: 0.0,
    })
}

/// As a game loads its own art.
fn load_sprite(screen: &Screen, name: &str) -> Result<wgpu::Texture> {
    let picture = image::open(format!("{FOLDER}/{name}"))?.into_rgba8();
    let view = screen.texture(
        picture.dimensions().into(),
        wgpu::TextureFormat::Rgba8UnormSrgb,
        1,
    );
    let texture = view.texture();
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(4 * picture.width()),
        ..Default::default()
    };
    screen
        .queue
        .write_texture(texture.as_image_copy(), &picture, layout, texture.size());
    Ok(texture.clone())
}

impl Game for Starfall {
    const TITLE: &str = "Starfall: the arrows fly, Space fires, Shift slows the raiders";

    fn start(screen: Screen) -> Result<Self> {
        let mut player = Player::open(format!("{FOLDER}/starfall.ron"))?;
        player.watch(Watch::Events, || {})?;
        player.set_axes(Axes::YDown);
        for name in ["ship.png", "raider.png"] {
            player.bind_texture(name, HostTexture::new(&load_sprite(&screen, name)?).fixed())?;
        }
        let battle = Battle::new(&mut player)?;

        let mut renderer = Renderer::new(&screen.device, &screen.queue);
        let behind = screen.texture(screen.size(), rocks::FORMAT, 1);
        let like_a_frame = screen.texture(screen.size(), screen.format, 1);
        let targets = parts(&behind, &like_a_frame);
        screen.load(|| {
            let mut shares = 0.0;
            for target in &targets {
                shares += player.prepare(&mut renderer, target)?.share();
            }
            Ok(shares / targets.len() as f32)
        })?;
        renderer.compile = fxrun::Compile::InBackground;
        Ok(Self {
            rocks: Rocks::new(&screen.device),
            screen,
            player,
            renderer,
            battle,
            behind,
        })
    }

    fn frame(&mut self, keys: &Keys, seconds: f32) -> Result<()> {
        let Self {
            screen,
            player,
            renderer,
            ..
        } = self;
        if let Some(Err(error)) = player.poll() {
            eprintln!("{error}");
        }
        player.advance(seconds.into());
        self.battle.step(player, keys, seconds)?;

        let size = screen.size();
        if [
            self.behind.texture().width(),
            self.behind.texture().height(),
        ] != size
        {
            self.behind = screen.texture(size, rocks::FORMAT, 1);
        }
        // fxrun fits the scene's `size` into a target, and the game's own drawing must agree.
        let scene_size = Vec2::from(player.size());
        let pixels = glam::UVec2::from(size).as_vec2();
        let view_size = pixels / (pixels / scene_size).min_element();
        let middle = self.battle.camera;
        let device = screen.device.clone();
        screen.show(|encoder, frame| {
            let [sky, foreground, map] = parts(&self.behind, frame);
            player.set_camera(looking_at(middle, 1.0));
            player.draw(renderer, encoder, &sky)?;
            self.rocks.draw(
                &device,
                encoder,
                &self.behind,
                [middle, view_size],
                player.time(),
            );
            player.draw(renderer, encoder, &foreground)?;
            player.set_camera(looking_at(ARENA / 2.0, scene_size.x / ARENA.x));
            Ok(player.draw(renderer, encoder, &map)?)
        })
    }
}

fn main() -> Result<()> {
    shell::run::<Starfall>()
}
