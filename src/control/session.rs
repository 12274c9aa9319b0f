//! A scene running against the wall clock, in a window or without one.

use std::time::Instant;

use anyhow::{Context, bail};
use serde_json::Value;

use super::{
    Command, IncomingCommand,
    choices::RenderChoices,
    connection::Connection,
    history::{Direction, History},
    is_colored, report,
};
use crate::{
    Error, Gpu, Offscreen, Player, Pose, Watch,
    authoring::structure::{self, Place},
    export,
    heap::Trimmer,
};

/// How far back a seek still finds spawns and triggers.
const HISTORY_SECONDS: f64 = 300.0;

/// All the edits of one drag are one step of undo, and reach the journal when it ends.
#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    None,
    Begun,
    HasEdited,
}

pub struct Session {
    pub player: Player,
    pub is_paused: bool,
    pub is_over: bool,
    /// Why the file on disk does not load.
    pub problem: Option<crate::Diagnostics>,
    pub rendering: RenderChoices,
    /// For screenshots and counts: beside the window's renderer, or opened when first needed.
    pub offscreen: Option<Offscreen>,
    pub history: History,
    gesture: Gesture,
    trimmer: Trimmer,
    connection: Option<Connection>,
    ticked: Instant,
}

impl Session {
    pub fn new(mut player: Player, rendering: RenderChoices) -> Self {
        player.keep_history(HISTORY_SECONDS);
        let problem = player.error().cloned();
        Self {
            player,
            is_paused: false,
            is_over: false,
            problem,
            rendering,
            offscreen: None,
            history: History::default(),
            gesture: Gesture::None,
            trimmer: Trimmer::new(),
            connection: None,
            ticked: Instant::now(),
        }
    }

    /// Watches the scene's files, opens its socket and begins its journal. Returns false if another
    /// instance has the socket.
    pub fn connect(
        &mut self,
        polls: bool,
        wake: impl Fn() + Clone + Send + Sync + 'static,
    ) -> anyhow::Result<bool> {
        let how = if polls || self.player.config().window.poll {
            Watch::Polling
        } else {
            Watch::Events
        };
        self.player.watch(how, wake.clone())?;
        let connection = self
            .connection
            .insert(Connection::open(&self.player.document.loader.path, wake)?);
        Ok(connection.has_socket())
    }

    /// Brings back the edits that earlier runs left unfrozen, or else says that there are some.
    pub fn take_up_left_edits(&mut self, restores: bool) {
        let Some(connection) = &mut self.connection else {
            return;
        };
        if restores {
            connection.restore_edits(&mut self.player);
            self.report_unplaced_edits();
        } else {
            connection.mention_left_edits();
        }
    }

    /// Brings the clock up to the wall's, and reloads what was saved. Returns whether a save was
    /// seen.
    pub fn tick(&mut self) -> bool {
        self.trimmer.trim_if_due();
        let elapsed = std::mem::replace(&mut self.ticked, Instant::now()).elapsed();
        self.player.advance(if self.is_paused {
            0.0
        } else {
            elapsed.as_secs_f64()
        });
        if let Some(connection) = self
            .connection
            .as_mut()
            .filter(|_| self.player.has_news_from_disk())
        {
            connection.follow_links();
        }
        let Some(outcome) = self.player.poll() else {
            return false;
        };
        if outcome.is_ok() {
            eprintln!("reloaded {}", self.player.document.loader.path.display());
            self.report_unplaced_edits();
        }
        report(&self.player, outcome);
        self.problem = self.player.error().cloned();
        self.record_edits();
        true
    }

    /// For a file that this program has just written.
    pub fn reload(&mut self) -> anyhow::Result<()> {
        let outcome = self.player.reload();
        self.problem = self.player.error().cloned();
        Ok(outcome?)
    }

    pub fn next_request(&self) -> Option<IncomingCommand> {
        self.connection.as_ref()?.next_request()
    }

    pub fn begin_gesture(&mut self) {
        if self.gesture == Gesture::None {
            self.gesture = Gesture::Begun;
        }
    }

    pub fn end_gesture(&mut self) {
        if std::mem::replace(&mut self.gesture, Gesture::None) == Gesture::HasEdited {
            self.record_edits();
        }
    }

    fn record_edits(&mut self) {
        if let Some(connection) = &mut self.connection {
            connection.record_edits(&self.player);
        }
    }

    /// For the end of the run.
    pub fn mention_unfrozen_edits(&self) {
        self.connection
            .iter()
            .for_each(Connection::mention_own_edits);
    }

    fn report_unplaced_edits(&self) {
        for warning in self.player.unplaced_edits() {
            eprintln!("{}", warning.render(is_colored()));
        }
    }

    pub fn run(&mut self, command: &Command) -> anyhow::Result<Value> {
        let generation = self.player.scene.generation;
        let is_new_step = command.is_edit() && self.gesture != Gesture::HasEdited;
        let before = is_new_step.then(|| self.player.edit_history());
        let result = self.carry_out(command)?;
        let has_changed = self.player.scene.generation != generation;
        if let Some(before) = before.filter(|_| has_changed) {
            self.history.push(before);
            if self.gesture == Gesture::Begun {
                self.gesture = Gesture::HasEdited;
            }
        }
        // Applied edits change only with the scene, and a script may send thousands of other
        // commands. The end of the run is the last chance to make up for a write that failed.
        let may_drop_unplaced = matches!(command, Command::Revert { .. });
        let is_dragging = self.gesture == Gesture::HasEdited;
        if (has_changed && !is_dragging) || may_drop_unplaced || self.is_over {
            self.record_edits();
        }
        Ok(result)
    }

    fn carry_out(&mut self, command: &Command) -> anyhow::Result<Value> {
        let place = |parent: &str, before: &Option<String>| Place {
            parent: parent.into(),
            before: before.clone(),
        };
        let player = &mut self.player;
        let mut result = Value::Null;
        match command {
            Command::Inspect { .. } => {
                result = self
                    .draw(None, |offscreen, player, size| {
                        offscreen.inspect(player, size)
                    })?
                    .to_json()?;
                result["paused"] = self.is_paused.into();
                result["edits"] = self.player.pending_edits().into();
                result["unplaced_edits"] = self
                    .player
                    .unplaced_edits()
                    .into_iter()
                    .map(|warning| warning.message)
                    .collect();
                result["error"] = self.player.error().map(ToString::to_string).into();
            }
            Command::Screenshot { path, size } => export::screenshot(
                self.draw(*size, |offscreen, player, size| {
                    offscreen.render(player, size)
                })?,
                path,
                &self.player,
            )?,
            Command::Get { path } => result = player.get(path)?.into(),
            Command::Set { values } => player.set_all(values)?,
            Command::Drive { values } => player.drive_all(values)?,
            Command::Add { target, ron } => player.add(target, ron)?,
            Command::Remove { path } => player.remove(path)?,
            Command::Duplicate { path } => result = structure::duplicate(player, path)?.into(),
            Command::Rename { path, name } => structure::rename(player, path, name)?,
            Command::Move {
                path,
                parent,
                before,
            } => result = structure::move_node(player, path, &place(parent, before))?.into(),
            Command::Copy { path } => result = structure::copy(&player.scene, path)?.into(),
            Command::Paste {
                parent,
                ron,
                before,
            } => result = structure::paste(player, ron, &place(parent, before))?.into(),
            Command::Undo {} => self.go_through_history(Direction::Undo)?,
            Command::Redo {} => self.go_through_history(Direction::Redo)?,
            Command::Controls {} => bail!("there is no window, and so there are no controls"),
            Command::Enable { path } => player.set_enabled(path, true)?,
            Command::Disable { path } => player.set_enabled(path, false)?,
            Command::Fade { path, to, seconds } => player.fade(path, *to, *seconds)?,
            Command::Trigger { path, at } => player.trigger(path, at.map(Into::into))?,
            Command::Spawn {
                node,
                at,
                rotation,
                values,
            } => {
                let values: Option<Vec<_>> =
                    values.iter().map(|text| text.split_once('=')).collect();
                player.spawn_with(
                    node,
                    Pose {
                        position: (*at).into(),
                        rotation: *rotation,
                    },
                    &values.context("expected NAME=VALUE")?,
                )?;
            }
            Command::Play { path: Some(path) } => player.play(path)?,
            Command::Play { path: None } => self.is_paused = false,
            Command::Stop { path } => player.stop(path)?,
            Command::Reset { path } => player.reset(path)?,
            Command::Restart {} => player.restart(),
            Command::Pause {} => self.is_paused = true,
            Command::Seek { time } if !(0.0..=crate::limits::SECONDS).contains(time) => {
                bail!(
                    "a time must be from 0 to {} seconds",
                    crate::limits::SECONDS
                )
            }
            Command::Seek { time } => player.seek(*time),
            Command::Freeze {} => {
                result = self.history.freeze(player)?.into();
                self.problem = None;
                self.report_unplaced_edits();
            }
            Command::Revert { unplaced: true } => player.drop_unplaced_edits(),
            Command::Revert { unplaced: false } => player.revert()?,
            Command::Quit {} => self.is_over = true,
        }
        Ok(result)
    }

    fn go_through_history(&mut self, direction: Direction) -> anyhow::Result<()> {
        self.history.go(direction, &mut self.player)?;
        self.problem = self.player.error().cloned();
        Ok(())
    }

    /// Lends the renderer that is not the window's.
    pub fn with_offscreen<T>(
        &mut self,
        draw: impl FnOnce(&mut Offscreen, &mut Player) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        let offscreen = match &mut self.offscreen {
            Some(offscreen) => offscreen,
            None => self.offscreen.insert(Offscreen::new(Gpu::headless()?)),
        };
        self.rendering.apply_to(&mut offscreen.renderer);
        let only_drawn = self.player.events.only_drawn.take();
        let drawn = draw(offscreen, &mut self.player);
        offscreen.rest();
        self.player.events.only_drawn = only_drawn;
        Ok(drawn?)
    }

    /// Draws the frame apart from any window, through the scene's own camera.
    fn draw<T>(
        &mut self,
        size: Option<[u32; 2]>,
        draw: impl FnOnce(&mut Offscreen, &mut Player, [u32; 2]) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        let camera = self.player.events.camera.take();
        let size = size.unwrap_or(self.player.scene.size().round().as_uvec2().into());
        let drawn = self.with_offscreen(|offscreen, player| draw(offscreen, player, size));
        self.player.set_camera(camera);
        drawn
    }
}
