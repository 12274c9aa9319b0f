//! A 3D game in metres, with its own HDR, MSAA and tone mapping, and a render thread. `docs/games.md` is its guide.
//!
//! `cargo run --release --example courtyard`

mod drawing;
mod duel;
#[path = "../shell/mod.rs"]
mod shell;
mod stones;

use std::{
    sync::mpsc::{SyncSender, sync_channel},
    thread::JoinHandle,
};

use anyhow::{Result, anyhow, bail};
use fxrun::{Player, Watch};
use glam::Vec3;
use winit::keyboard::KeyCode;

use drawing::{Drawing, Eye, Frame};
use duel::Duel;
use shell::{Game, Keys, Screen};

const SCENE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/docs/examples/courtyard/courtyard.ron"
);

struct Courtyard {
    player: Player,
    duel: Duel,
    /// Radians about the middle of the yard.
    camera_angle: f32,
    frames: SyncSender<Frame>,
    render_thread: JoinHandle<Result<()>>,
}

fn eye_at(angle: f32, distance: f32, height: f32) -> Eye {
    Eye {
        position: Vec3::new(angle.sin() * distance, height, angle.cos() * distance),
        target: Vec3::Y * 1.5,
    }
}

impl Game for Courtyard {
    const TITLE: &str = "Courtyard: the arrows walk around, Space casts, S splits the screen";

    fn start(screen: Screen) -> Result<Self> {
        let mut player = Player::open(SCENE)?;
        player.watch(Watch::Events, || {})?;
        let duel = Duel::new(&mut player)?;
        let mut drawing = Drawing::new(screen, &mut player, eye_at(0.0, 9.0, 3.0))?;

        // With no room in the channel, the game is never more than one frame ahead.
        let (frames, waiting) = sync_channel::<Frame>(0);
        let render = move || {
            waiting
                .into_iter()
                .try_for_each(|frame| drawing.show(frame))
        };
        Ok(Self {
            player,
            duel,
            camera_angle: 0.0,
            frames,
            render_thread: std::thread::spawn(render),
        })
    }

    fn frame(&mut self, keys: &Keys, seconds: f32) -> Result<()> {
        if let Some(Err(error)) = self.player.poll() {
            eprintln!("{error}");
        }
        self.player.advance(seconds.into());
        let casts = keys.holds(KeyCode::Space) || !keys.has_been_used;
        self.duel.step(&mut self.player, casts, seconds)?;

        let walking = keys.between(KeyCode::ArrowLeft, KeyCode::ArrowRight);
        self.camera_angle += seconds * if keys.has_been_used { walking } else { 0.08 };
        let mut eyes = vec![eye_at(self.camera_angle, 9.0, 3.1)];
        if keys.holds(KeyCode::KeyS) {
            eyes.push(eye_at(self.camera_angle + 2.0, 8.0, 12.0));
        }
        let frame = Frame {
            effects: self.player.take_snapshot(),
            lamps: self.duel.lamps(),
            eyes,
        };
        if self.frames.send(frame).is_err() {
            bail!("the render thread has stopped");
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        drop(self.frames);
        self.render_thread
            .join()
            .map_err(|_| anyhow!("the render thread has panicked"))?
    }
}

fn main() -> Result<()> {
    shell::run::<Courtyard>()
}
