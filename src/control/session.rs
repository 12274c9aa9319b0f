//! A scene running against the wall clock, in a window or without one.

use std::time::Instant;

use anyhow::{Context, bail};
use serde_json::Value;

use super::{
    Command, IncomingCommand, choices::RenderChoices, connection::Connection, is_colored, report,
};
use crate::{Error, Gpu, Offscreen, Player, Pose, Watch, export, heap::Trimmer};

/// How far back a seek still finds spawns and triggers.
const HISTORY_SECONDS: f64 = 300.0;

pub struct Session {
    pub player: Player,
    pub is_paused: bool,
    pub is_over: bool,
    /// Why the file on disk does not load.
    pub problem: Option<crate::Diagnostics>,
    pub rendering: RenderChoices,
    /// For screenshots and counts: beside the window's renderer, or opened when first needed.
    pub offscreen: Option<Offscreen>,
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

    pub fn next_request(&self) -> Option<IncomingCommand> {
        self.connection.as_ref()?.next_request()
    }

    pub fn record_edits(&mut self) {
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
            Command::Pause {} => self.is_paused = true,
            Command::Seek { time } if !(0.0..=crate::limits::SECONDS).contains(time) => {
                bail!(
                    "a time must be from 0 to {} seconds",
                    crate::limits::SECONDS
                )
            }
            Command::Seek { time } => player.seek(*time),
            Command::Freeze {} => {
                result = player.freeze()?.into();
                self.problem = None;
                self.report_unplaced_edits();
            }
            Command::Revert { unplaced: true } => player.drop_unplaced_edits(),
            Command::Revert { unplaced: false } => player.revert()?,
            Command::Quit {} => self.is_over = true,
        }
        // Applied edits change only with the scene, and a script may send thousands of other
        // commands. The end of the run is the last chance to make up for a write that failed.
        let may_drop_unplaced = matches!(command, Command::Revert { .. });
        if self.player.scene.generation != generation || may_drop_unplaced || self.is_over {
            self.record_edits();
        }
        Ok(result)
    }

    /// Draws the frame apart from any window, through the scene's own camera.
    fn draw<T>(
        &mut self,
        size: Option<[u32; 2]>,
        draw: impl FnOnce(&mut Offscreen, &mut Player, [u32; 2]) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        let offscreen = match &mut self.offscreen {
            Some(offscreen) => offscreen,
            None => self.offscreen.insert(Offscreen::new(Gpu::headless()?)),
        };
        self.rendering.apply_to(&mut offscreen.renderer);
        let camera = self.player.events.camera.take();
        let size = size.unwrap_or(self.player.scene.size().round().as_uvec2().into());
        let drawn = draw(offscreen, &mut self.player, size);
        offscreen.rest();
        self.player.set_camera(camera);
        Ok(drawn?)
    }
}
