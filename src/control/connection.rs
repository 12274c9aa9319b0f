//! What ties a run to its scene's file on this machine: the socket and the journal.

use std::path::{Path, PathBuf};

use super::{
    IncomingCommand, address::scene_key, describe, is_colored, journal::Journal, socket::Server,
};
use crate::Player;

pub struct Connection {
    /// As the user gave it.
    scene: PathBuf,
    /// The file that this path led to when it was last looked at.
    scene_key: String,
    server: Server,
    journal: Journal,
    /// Whether the last attempt to write the journal failed, which is said once.
    is_journal_failing: bool,
}

fn warn(error: anyhow::Error) {
    eprintln!("{}", describe(&error, is_colored()));
}

fn counted(edits: usize) -> String {
    if edits == 1 {
        "1 unfrozen edit".into()
    } else {
        format!("{edits} unfrozen edits")
    }
}

impl Connection {
    pub fn open(scene: &Path, wake: impl Fn() + Send + Sync + 'static) -> anyhow::Result<Self> {
        let scene_key = scene_key(scene)?;
        let journal = Journal::new(scene_key.clone());
        let server = Server::new(wake);
        let mut connection = Self {
            scene: scene.into(),
            scene_key,
            server,
            journal,
            is_journal_failing: false,
        };
        connection.listen()?;
        Ok(connection)
    }

    /// False if another instance was running the scene first.
    pub fn has_socket(&self) -> bool {
        self.server.is_listening()
    }

    pub fn next_request(&self) -> Option<IncomingCommand> {
        self.server.requests.try_recv().ok()
    }

    fn listen(&mut self) -> anyhow::Result<()> {
        let socket = self.server.listen(&self.scene_key)?;
        if let Some(socket) = socket {
            eprintln!(
                "running {}; its control socket is {}",
                self.scene.display(),
                socket.display()
            );
        }
        Ok(())
    }

    /// When the scene's path has come to lead to another file, `ctl` and `--restore` look under
    /// that one.
    pub fn follow_links(&mut self) {
        let Ok(key) = scene_key(&self.scene) else {
            return;
        };
        if key == self.scene_key || !self.scene.exists() {
            return;
        }
        self.scene_key = key.clone();
        self.journal.move_to(key).unwrap_or_else(warn);
        self.listen().unwrap_or_else(warn);
        if !self.has_socket() {
            eprintln!(
                "warning: another fxrun is already running {}, so `fxrun ctl` reaches that one, not this",
                self.scene.display()
            );
        }
    }

    pub fn record_edits(&mut self, player: &Player) {
        let recorded = player
            .document
            .save_edits()
            .map_err(Into::into)
            .and_then(|edits| self.journal.record(edits));
        let was_failing = std::mem::replace(&mut self.is_journal_failing, recorded.is_err());
        if let Err(error) = recorded
            && !was_failing
        {
            warn(error.context("edits are not being kept for `--restore`"));
        }
    }

    /// Carries on the edits of all runs that have ended. Their journals go only once this run's
    /// holds them.
    pub fn restore_edits(&mut self, player: &mut Player) {
        let mut taken_up = Vec::new();
        for left in self.journal.left_over() {
            match &left.edits {
                Ok(edits) => match player.document.resume_edits(edits) {
                    Ok(()) => {
                        // A failure is kept as the player's `error`, and the edits wait.
                        let _ = player.reload();
                        taken_up.push(left);
                    }
                    Err(error) => warn(error.into()),
                },
                Err(error) => eprintln!("{}", describe(error, is_colored())),
            }
        }
        self.record_edits(player);
        if !self.is_journal_failing {
            taken_up.into_iter().for_each(|left| left.delete());
        }
    }

    pub fn mention_left_edits(&self) {
        let edits: usize = self
            .journal
            .left_over()
            .iter()
            .filter_map(|left| left.edits.as_ref().ok())
            .map(|edits| edits.len())
            .sum();
        if edits > 0 {
            eprintln!(
                "note: earlier runs left {}; {}, to freeze or revert",
                counted(edits),
                self.how_to_restore()
            );
        }
    }

    pub fn mention_own_edits(&self) {
        let edits = self.journal.edit_count();
        if edits > 0 {
            eprintln!(
                "note: this run leaves {}; {}",
                counted(edits),
                self.how_to_restore()
            );
        }
    }

    fn how_to_restore(&self) -> String {
        format!(
            "`fxrun {} --restore` brings edits back",
            self.scene.display()
        )
    }
}
