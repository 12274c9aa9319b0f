//! The row of buttons along the bottom: the clock, undo, export and freeze.

use egui::{Align, Button, Color32, DragValue, Layout, RichText, Ui, vec2};

use super::playback::Playback;
use crate::{
    authoring::numbers::rounded,
    control::{Command, Direction, Session},
    viewer::inspector::{
        common::ACCENT,
        context::{Action, EditContext},
    },
};

const HEIGHT: f32 = 24.0;

pub fn show(ui: &mut Ui, session: &Session, playback: &mut Playback, context: &mut EditContext) {
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.y = HEIGHT;
        ui.spacing_mut().button_padding.x = 8.0;
        clock(ui, session, playback, context);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            edits(ui, session, context)
        });
    });
}

fn clock(ui: &mut Ui, session: &Session, playback: &mut Playback, context: &mut EditContext) {
    let (label, command) = if session.is_paused {
        ("Play", Command::Play { path: None })
    } else {
        ("Pause", Command::Pause {})
    };
    let button = ui.add_sized([56.0, HEIGHT], Button::new(label));
    if button.on_hover_text("Space").clicked() {
        context.commands.push(command);
    }
    if ui.button("Restart").on_hover_text("R").clicked() {
        context.commands.push(Command::Restart {});
    }
    ui.toggle_value(&mut playback.loops, "Loop")
        .on_hover_text("L: go round between the two marks on the ruler");

    let mut time = context.player.time();
    if seconds(ui, "time", &mut time, 0.0) {
        context.pause_at(time);
    }
    ui.weak("of");
    let mut duration = context.player.duration();
    if seconds(ui, "duration", &mut duration, 0.01) {
        context.set("duration", duration);
    }
}

/// Returns whether the user has changed them.
fn seconds(ui: &mut Ui, name: &str, seconds: &mut f64, least: f64) -> bool {
    let field = DragValue::new(seconds)
        .speed(0.01)
        .range(least..=crate::limits::SECONDS)
        .clamp_existing_to_range(false)
        .fixed_decimals(2)
        .suffix(" s")
        .update_while_editing(false);
    let field = ui.add_sized([64.0, HEIGHT], field);
    *seconds = rounded(*seconds, 3);
    field.accessible_name(name).on_hover_text(name).changed()
}

/// From the right.
fn edits(ui: &mut Ui, session: &Session, context: &mut EditContext) {
    let edits = context.player.pending_edits();
    let freeze = match edits {
        0 => Button::new("Frozen"),
        _ => {
            let plural = if edits == 1 { "" } else { "s" };
            let label = RichText::new(format!("Freeze {edits} edit{plural}"));
            Button::new(label.color(Color32::BLACK)).fill(ACCENT)
        }
    };
    let freeze = ui.add_enabled(edits > 0, freeze.min_size(vec2(110.0, HEIGHT)));
    let freeze = freeze.accessible_name("Freeze");
    if freeze
        .on_hover_text("Ctrl+S: write the edits into the file")
        .clicked()
    {
        context.commands.push(Command::Freeze {});
    }
    if ui.button("Export…").on_hover_text("Ctrl+E").clicked() {
        context.actions.push(Action::OpenExport);
    }
    let can_go = |direction| session.history.can_go(direction);
    for (label, is_possible, command) in [
        ("Revert", edits > 0, Command::Revert { unplaced: false }),
        ("Redo", can_go(Direction::Redo), Command::Redo {}),
        ("Undo", can_go(Direction::Undo), Command::Undo {}),
    ] {
        if ui.add_enabled(is_possible, Button::new(label)).clicked() {
            context.commands.push(command);
        }
    }
}
