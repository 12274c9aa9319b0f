//! What the two example games share, none of which is about fxrun: a window, its keys, a way to run a shader, and dice.
//!
//! With `--screenshot FILE SECONDS` a game plays by itself for that long, with no window.

pub mod painter;
mod screen;

use std::{collections::HashSet, time::Instant};

use anyhow::{Context, Result};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::WindowId,
};

pub use screen::Screen;

const FRAME_SECONDS: f32 = 1.0 / 60.0;
/// After a stall, a game skips no further than this.
const LONGEST_FRAME_SECONDS: f32 = 0.1;

pub trait Game: Sized {
    const TITLE: &str;

    fn start(screen: Screen) -> Result<Self>;

    fn frame(&mut self, keys: &Keys, seconds: f32) -> Result<()>;

    /// Waits for whatever is still being drawn.
    fn finish(self) -> Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct Keys {
    held: HashSet<KeyCode>,
    /// Until then a game plays by itself.
    pub has_been_used: bool,
}

impl Keys {
    pub fn holds(&self, key: KeyCode) -> bool {
        self.held.contains(&key)
    }

    /// From −1 to 1.
    pub fn between(&self, less: KeyCode, more: KeyCode) -> f32 {
        f32::from(self.holds(more)) - f32::from(self.holds(less))
    }
}

/// The same throws in every run.
#[derive(Default)]
pub struct Dice(u64);

impl Dice {
    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        // Knuth's linear congruential generator, whose high bits are the good ones.
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        least + (most - least) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }
}

struct App<G> {
    game: Option<G>,
    keys: Keys,
    last_frame: Instant,
    outcome: Result<()>,
}

impl<G: Game> App<G> {
    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match (event, &mut self.game) {
            (WindowEvent::CloseRequested, _) => events.exit(),
            (WindowEvent::Focused(false), _) => self.keys.held.clear(),
            (WindowEvent::RedrawRequested, Some(game)) => {
                let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
                game.frame(&self.keys, seconds.as_secs_f32().min(LONGEST_FRAME_SECONDS))?;
            }
            (WindowEvent::KeyboardInput { event, .. }, _) => {
                let PhysicalKey::Code(key) = event.physical_key else {
                    return Ok(());
                };
                if key == KeyCode::Escape {
                    events.exit();
                } else if event.state.is_pressed() {
                    self.keys.held.insert(key);
                    self.keys.has_been_used = true;
                } else {
                    self.keys.held.remove(&key);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl<G: Game> ApplicationHandler for App<G> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let started = Screen::window(events, G::TITLE).and_then(G::start);
        let outcome = started.map(|game| self.game = Some(game));
        self.stop_on_error(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.handle(events, event);
        self.stop_on_error(events, outcome);
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        let outcome = self.game.take().map_or(Ok(()), G::finish);
        self.stop_on_error(events, outcome);
    }
}

pub fn run<G: Game>() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [] => play_in_window::<G>(),
        [option, file, seconds] if option == "--screenshot" => {
            play_to_file::<G>(file, seconds.parse().context("SECONDS must be a number")?)
        }
        _ => anyhow::bail!("the only option is `--screenshot FILE SECONDS`"),
    }
}

fn play_in_window<G: Game>() -> Result<()> {
    let mut app = App::<G> {
        game: None,
        keys: Keys::default(),
        last_frame: Instant::now(),
        outcome: Ok(()),
    };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

fn play_to_file<G: Game>(file: &str, seconds: f32) -> Result<()> {
    let frames = ((seconds / FRAME_SECONDS) as u32).max(1);
    let mut game = G::start(Screen::file(file, frames)?)?;
    for _ in 0..frames {
        game.frame(&Keys::default(), FRAME_SECONDS)?;
    }
    game.finish()
}
