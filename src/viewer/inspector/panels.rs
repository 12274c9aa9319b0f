//! One frame of the inspector.

use egui::{Panel, Ui};

use super::{
    context::{Action, EditContext},
    gallery,
    notices::Answer,
    state::Inspector,
};
use crate::{
    Error, Renderer,
    authoring::examples,
    control::{Command, Session, describe},
    live::find_node,
};

impl Inspector {
    /// Takes in what has happened since the last frame.
    pub fn prepare(&mut self, session: &mut Session) {
        self.shows_gallery = self.shows_gallery && !session.player.document.loader.path.exists();
        if !self.shows_gallery {
            self.notices.update(session);
        }
        if !session.is_paused {
            self.timeline.playback.keep_in_loop(&mut session.player);
        }
    }

    /// Draws the scene by `draw`. Returns whether the outcome is news, which takes another frame to
    /// show.
    pub fn draw_scene(
        &mut self,
        session: &mut Session,
        renderer: &mut Renderer,
        draw: impl FnOnce(&mut Session, &mut Renderer) -> Result<(), Error>,
    ) -> bool {
        self.apply_solo(session);
        if self.is_open && self.shows_status {
            self.status.before_drawing(&session.player, renderer);
        }
        let outcome = draw(session, renderer);
        self.status.after_drawing(renderer);
        self.notices.note_drawn(outcome)
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, picture: egui::TextureId) {
        let is_pressed = |ui: &Ui| ui.input(|input| input.pointer.any_down());
        if is_pressed(ui) {
            session.begin_gesture();
        }
        let mut area = ui.ctx().content_rect();
        self.has_pointer = self.shows_gallery;
        if self.shows_gallery {
            self.gallery(ui, session);
        } else if self.is_open {
            let (commands, actions) = self.panels(ui, session, picture);
            if !commands.is_empty() || !actions.is_empty() {
                ui.ctx().request_repaint();
            }
            for command in commands {
                self.run(session, &command);
            }
            for action in actions {
                self.act(session, action);
            }
            self.export.show(ui, session);
            self.has_pointer = !self.viewport.is_hovered;
            area = self.viewport.picture.unwrap_or(area);
        }
        let shown = self.notices.show(ui, area, &session.player);
        self.has_pointer |= shown.has_pointer;
        if let Some(answer) = shown.answer {
            self.answer(session, answer);
            ui.ctx().request_repaint();
        }
        if !is_pressed(ui) {
            session.end_gesture();
        }
    }

    fn gallery(&mut self, ui: &mut Ui, session: &mut Session) {
        let path = session.player.document.loader.path.clone();
        let Some(example) = gallery::show(ui, &path, &self.thumbnails) else {
            return;
        };
        let created = examples::create(&path, example).and_then(|()| session.reload());
        self.notices.refusal = created.err().map(|error| describe(&error, false));
        session.player.restart();
        ui.ctx().request_repaint();
    }

    fn panels(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        picture: egui::TextureId,
    ) -> (Vec<Command>, Vec<Action>) {
        let player = &session.player;
        if !self.selection.node.is_empty()
            && find_node(&player.scene, &self.selection.node).is_err()
        {
            self.selection.node.clear();
        }
        let mut context = EditContext {
            player,
            scene: &player.scene,
            selection: &mut self.selection,
            thumbnails: &self.thumbnails,
            playhead: self.timeline.playhead(session),
            commands: Vec::new(),
            actions: Vec::new(),
            drop_target: None,
        };
        Panel::bottom("transport").show(ui, |ui| {
            self.timeline.show_transport(ui, session, &mut context)
        });
        Panel::right("fields").default_size(360.0).show(ui, |ui| {
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.shows_status, false, "Fields");
                ui.selectable_value(&mut self.shows_status, true, "Live")
                    .on_hover_text("The ledger, the stack, the particles and the timings");
            });
            ui.separator();
            if self.shows_status {
                self.status.show(ui, player);
            } else {
                self.fields.show(ui, &mut context);
            }
        });
        let timeline = Panel::bottom("timeline").resizable(true);
        let timeline = timeline.min_size(70.0).default_size(180.0);
        timeline.show(ui, |ui| self.timeline.show(ui, &mut context));
        let tree = Panel::left("nodes").default_size(190.0);
        tree.show(ui, |ui| self.tree.show(ui, &mut context));
        self.viewport
            .show(ui, picture, self.export.frame(player), &mut context);
        self.drop_target = context.drop_target;
        (context.commands, context.actions)
    }

    /// Ends the program, or asks first if that would lose edits.
    pub fn close(&mut self, session: &mut Session) {
        if session.player.pending_edits() > 0 {
            self.notices.is_asking_to_close = true;
        } else {
            self.run(session, &Command::Quit {});
        }
    }

    pub fn answer(&mut self, session: &mut Session, answer: Answer) {
        self.notices.is_asking_to_close = false;
        let closes = match answer {
            Answer::FreezeAndClose => self.run(session, &Command::Freeze {}).is_some(),
            Answer::DiscardAndClose => {
                self.run(session, &Command::Revert { unplaced: false });
                true
            }
            Answer::DropUnplaced => {
                self.run(session, &Command::Revert { unplaced: true });
                false
            }
            Answer::KeepWorking => false,
        };
        if closes {
            self.run(session, &Command::Quit {});
        }
    }
}
