//! The window: the live scene, its keys, and the inspector over it.

mod controls;
mod drag_timing;
mod inspector;
mod keys;
mod navigation;
mod options;
mod painter;
mod screen;
mod shortcuts;
mod swapchain;

use std::time::{Duration, Instant};

use anyhow::Context;
pub use drag_timing::{DragTimes, time_drag};
use glam::Vec2;
use inspector::Inspector;
use navigation::Navigation;
pub use options::Options;
use screen::Screen;
use shortcuts::Shortcuts;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    keyboard::ModifiersState,
    window::WindowId,
};

use crate::{
    control::{Command, IncomingCommand, Session},
    export,
};

/// How often a paused window looks whether its shaders are ready.
const COMPILE_POLL: Duration = Duration::from_millis(15);
/// A window that is asked for a frame and not given one for this long is hidden.
const HIDDEN_AFTER: Duration = Duration::from_millis(250);

/// The event loop, and a way to wake it from any thread.
pub fn event_loop() -> anyhow::Result<(EventLoop<()>, impl Fn() + Clone + Send + Sync + 'static)> {
    let advice = "cannot open a window: there is no display. `fxrun render SCENE -o out.png` and `fxrun SCENE --headless` need none";
    let events = EventLoop::new().ok().context(advice)?;
    let proxy = events.create_proxy();
    Ok((events, move || _ = proxy.send_event(())))
}

pub struct Viewer {
    session: Session,
    options: Options,
    screen: Option<Screen>,
    inspector: Inspector,
    navigation: Navigation,
    modifiers: ModifiersState,
    /// Commands that are answered once the picture shows them.
    waiting: Vec<(IncomingCommand, serde_json::Value)>,
    /// When the next frame is due, if one is.
    next_frame: Option<Instant>,
    last_frame: Instant,
    /// When the system was first asked for the frame that is still to come.
    redraw_requested: Option<Instant>,
    failure: Option<anyhow::Error>,
}

impl Viewer {
    pub fn new(session: Session, options: Options) -> Self {
        let inspector = Inspector::new(options.shows_inspector, options.loops, options.is_new);
        let now = Instant::now();
        let navigation = Navigation::default();
        let modifiers = ModifiersState::empty();
        Self {
            session,
            options,
            screen: None,
            inspector,
            navigation,
            modifiers,
            waiting: Vec::new(),
            next_frame: Some(now),
            last_frame: now,
            redraw_requested: None,
            failure: None,
        }
    }

    pub fn run(mut self, events: EventLoop<()>) -> anyhow::Result<()> {
        events.run_app(&mut self)?;
        self.session.end_gesture();
        self.session.mention_unfrozen_edits();
        self.failure.map_or(Ok(()), Err)
    }

    fn want_frame(&mut self, after: Duration) {
        let earliest = self.last_frame
            + self
                .screen
                .as_ref()
                .map_or(Duration::ZERO, |screen| screen.frame_interval);
        let due = (Instant::now() + after).max(earliest);
        self.next_frame = Some(self.next_frame.map_or(due, |other| other.min(due)));
    }

    fn frame(&mut self) -> anyhow::Result<()> {
        let Some(screen) = &mut self.screen else {
            return Ok(());
        };
        self.next_frame = None;
        self.last_frame = Instant::now();
        self.redraw_requested = None;
        self.session.tick();
        self.session.player.set_camera(self.navigation.camera());
        let again = screen.draw(&mut self.session, &mut self.inspector)?;
        let is_compiling = screen.renderer.is_compiling();
        if !is_compiling && !self.waiting.is_empty() {
            screen.gpu.wait(None)?;
            self.answer_waiting();
        }
        let wishes = [
            again,
            is_compiling.then_some(COMPILE_POLL),
            (!self.session.is_paused).then_some(Duration::ZERO),
        ];
        wishes
            .into_iter()
            .flatten()
            .for_each(|after| self.want_frame(after));
        Ok(())
    }

    fn answer_waiting(&mut self) {
        for (request, mut result) in self.waiting.drain(..) {
            if let (Command::Controls {}, Some(screen)) = (&request.command, &self.screen) {
                result = screen.controls.clone();
            }
            request.reply(Ok(result));
        }
    }

    /// Asks for the frame if it is due, and returns when to look again.
    ///
    /// Frames are drawn only when the system says so. Wayland does not say so while the window is
    /// hidden, and presenting then would block until it shows. So commands that wait for a hidden
    /// window's frame are answered without it.
    fn schedule_frame(&mut self) -> Option<Instant> {
        let now = Instant::now();
        let due = self.next_frame?;
        if due > now {
            return Some(due);
        }
        self.screen.as_ref()?.window.request_redraw();
        let hidden_from = *self.redraw_requested.get_or_insert(now) + HIDDEN_AFTER;
        if hidden_from <= now {
            self.answer_waiting();
        }
        (!self.waiting.is_empty()).then_some(hidden_from)
    }
}

impl ApplicationHandler for Viewer {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            match Screen::open(events, &mut self.session, &self.options) {
                Ok(screen) => self.screen = Some(screen),
                Err(error) => self.failure = Some(error),
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else {
            return;
        };
        let (is_taken, wants_repaint) = screen.offer_to_inspector(&event, &self.inspector);
        let picture = screen.picture(&self.inspector);
        let scene = &self.session.player.scene;
        let density = (picture.size() / scene.size()).min_element();
        let mut changes = wants_repaint;
        match event {
            WindowEvent::RedrawRequested => {
                self.failure = self.frame().err();
                return;
            }
            WindowEvent::CloseRequested => self.inspector.close(&mut self.session),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } if event.state.is_pressed() && !is_taken => {
                self.session.tick();
                let was_open = self.inspector.is_open;
                let mut shortcuts = Shortcuts {
                    session: &mut self.session,
                    inspector: &mut self.inspector,
                    navigation: &mut self.navigation,
                    modifiers: self.modifiers,
                    context: screen.context(),
                };
                shortcuts.press(&event);
                if self.inspector.is_open && !was_open {
                    screen.make_room_for_panels();
                }
            }
            WindowEvent::DroppedFile(path) if self.inspector.is_open => {
                self.inspector.drop_picture(&mut self.session, &path)
            }
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = (Vec2::new(position.x as f32, position.y as f32) - picture.center())
                    * Vec2::new(1.0, -1.0)
                    / density;
                changes |= self
                    .navigation
                    .pointer_moved(pointer, scene.settings.camera.is_perspective());
                if !changes {
                    return;
                }
            }
            WindowEvent::MouseInput { state, button, .. } => self
                .navigation
                .button(button, state.is_pressed() && !is_taken),
            WindowEvent::MouseWheel { delta, .. } if !is_taken => self.navigation.wheel(delta),
            WindowEvent::Resized(_)
            | WindowEvent::ScaleFactorChanged { .. }
            | WindowEvent::Occluded(false) => {}
            _ if changes => {}
            _ => return,
        }
        self.want_frame(Duration::ZERO);
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let mut changes = self.session.tick();
        while let Some(request) = self.session.next_request() {
            let only_reads = matches!(
                request.command,
                Command::Inspect { .. }
                    | Command::Get { .. }
                    | Command::Copy { .. }
                    | Command::Screenshot { .. }
                    | Command::Quit {}
            );
            let outcome = match (&request.command, &self.screen) {
                (Command::Controls {}, Some(screen)) => {
                    screen.context().enable_accesskit();
                    Ok(serde_json::Value::Null)
                }
                (command, _) => self.session.run(command),
            };
            match outcome {
                Ok(result) if !only_reads => {
                    self.waiting.push((request, result));
                    changes = true;
                }
                result => request.reply(result),
            }
        }
        if changes {
            self.want_frame(Duration::ZERO);
        }
        if self.session.is_over || self.failure.is_some() || export::is_interrupted() {
            return events.exit();
        }
        let later = self.schedule_frame();
        events.set_control_flow(later.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}
