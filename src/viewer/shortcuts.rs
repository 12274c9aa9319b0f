//! What each key does.

use winit::{
    event::KeyEvent,
    keyboard::{Key, ModifiersState, NamedKey},
};

use super::{
    inspector::{Action, Answer, Inspector, Tool},
    keys::shortcut_letter,
    navigation::Navigation,
};
use crate::control::{Command, Direction, Session};

const STEP: f64 = 1.0 / 60.0;

pub struct Shortcuts<'a> {
    pub session: &'a mut Session,
    pub inspector: &'a mut Inspector,
    pub navigation: &'a mut Navigation,
    pub modifiers: ModifiersState,
    /// The inspector's.
    pub context: &'a egui::Context,
}

impl Shortcuts<'_> {
    pub fn press(&mut self, event: &KeyEvent) {
        let letter = shortcut_letter(&event.logical_key, event.physical_key);
        let named = match event.logical_key {
            Key::Named(named) => Some(named),
            _ => None,
        };
        if self.inspector.notices.is_asking_to_close {
            self.answer(named, &letter);
        } else if self.modifiers.control_key() || self.modifiers.super_key() {
            self.with_control(&letter);
        } else {
            self.alone(named, &letter);
        }
    }

    fn answer(&mut self, named: Option<NamedKey>, letter: &str) {
        let answer = match (named, letter) {
            (_, "f") => Answer::FreezeAndClose,
            (_, "d") => Answer::DiscardAndClose,
            (Some(NamedKey::Escape), _) => Answer::KeepWorking,
            _ => return,
        };
        self.inspector.answer(self.session, answer);
    }

    fn with_control(&mut self, letter: &str) {
        match letter {
            "s" => _ = self.inspector.run(self.session, &Command::Freeze {}),
            "z" if !self.modifiers.shift_key() => self.go(Direction::Undo, Command::Undo {}),
            "z" | "y" => self.go(Direction::Redo, Command::Redo {}),
            "c" => self.act(Action::Copy),
            "x" => self.act(Action::Cut),
            "v" => self.act(Action::Paste),
            "d" => self.act(Action::Duplicate),
            "e" => self.open_and_act(Action::OpenExport),
            "q" => self.inspector.close(self.session),
            _ => {}
        }
    }

    fn alone(&mut self, named: Option<NamedKey>, letter: &str) {
        let inspector = &mut *self.inspector;
        match (named, letter) {
            (Some(NamedKey::Space), _) => self.session.is_paused ^= true,
            (Some(NamedKey::ArrowRight), _) | (_, ".") => self.step(1.0),
            (Some(NamedKey::ArrowLeft), _) | (_, ",") => self.step(-1.0),
            (Some(NamedKey::Home), _) | (_, "r") => self.session.player.restart(),
            (Some(NamedKey::Tab | NamedKey::F1), _) | (_, "i") => inspector.is_open ^= true,
            (_, "l") => inspector.timeline.playback.loops ^= true,
            (_, "0" | "f") => self.navigation.reset(),
            (_, "1") => inspector.viewport.tool = Tool::Move,
            (_, "2") => inspector.viewport.tool = Tool::Turn,
            (_, "3") => inspector.viewport.tool = Tool::Scale,
            (_, "a") => self.open_and_act(Action::OpenAddMenu),
            (_, "s") => self.act(Action::Solo),
            (Some(NamedKey::F2), _) => self.act(Action::Rename),
            (Some(NamedKey::Delete | NamedKey::Backspace), _) => self.act(Action::Delete),
            (Some(NamedKey::Escape), _)
                if inspector.is_open && egui::Popup::is_any_open(self.context) =>
            {
                egui::Popup::close_all(self.context)
            }
            (Some(NamedKey::Escape), _) if inspector.is_open && inspector.export.is_open => {
                inspector.export.is_open = false
            }
            (Some(NamedKey::Escape), _) | (_, "q") => inspector.close(self.session),
            _ => {}
        }
    }

    /// Nothing is done to a selection that cannot be seen.
    fn act(&mut self, action: Action) {
        if self.inspector.is_open {
            self.inspector.act(self.session, action);
        }
    }

    fn open_and_act(&mut self, action: Action) {
        self.inspector.is_open = true;
        self.act(action);
    }

    fn go(&mut self, direction: Direction, command: Command) {
        if self.session.history.can_go(direction) {
            self.inspector.run(self.session, &command);
        }
    }

    /// A frame, or with Shift a second.
    fn step(&mut self, sign: f64) {
        let stride = if self.modifiers.shift_key() {
            1.0
        } else {
            STEP
        };
        let player = &mut self.session.player;
        player.seek(((player.time() + sign * stride) / STEP).round() * STEP);
        self.session.is_paused = true;
    }
}
