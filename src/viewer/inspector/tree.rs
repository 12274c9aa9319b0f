//! The tree of nodes.

use egui::{
    Align2, Color32, FontId, Key, Rect, Response, ScrollArea, Sense, TextEdit, Ui, pos2, vec2,
};

use super::{
    add_menu::AddMenu,
    common::ACCENT,
    context::{Action, EditContext},
};
use crate::{
    authoring::structure::{Place, TOP},
    control::Command,
    scene::NodeId,
};

const ROW_HEIGHT: f32 = 20.0;
const INDENT: f32 = 12.0;
/// The width of each small control on a row.
const ICON: f32 = 16.0;

/// The address of the node that is being dragged.
struct DraggedNode(String);

#[derive(Default)]
pub struct Tree {
    pub add_menu: AddMenu,
    /// What has been typed as the selected node's name.
    pub new_name: Option<String>,
    /// The selection that was last scrolled to.
    revealed: String,
}

impl Tree {
    pub fn show(&mut self, ui: &mut Ui, context: &mut EditContext) {
        let selected = context.selected();
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let button = ui.button("+ Add").on_hover_text("A: add a node");
            self.add_menu.show(&button, context);
            let scene = ui.selectable_label(selected.is_none(), "Scene");
            let scene = scene.on_hover_text("Its size, background, camera and parameters");
            if scene.clicked() {
                context.selection.node.clear();
            }
        });
        ui.separator();
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows = context.unfolded_nodes();
        let list = ScrollArea::vertical().auto_shrink(false);
        list.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            if self.revealed != context.selection.node {
                self.revealed.clone_from(&context.selection.node);
                if let Some(index) = rows.iter().position(|&id| Some(id) == selected) {
                    reveal_row(ui, index as f32 - range.start as f32, ROW_HEIGHT);
                }
            }
            for &id in &rows[range] {
                self.row(ui, id, selected == Some(id), context);
            }
            space_below(ui, context);
        });
    }

    fn row(&mut self, ui: &mut Ui, id: NodeId, is_selected: bool, context: &mut EditContext) {
        let scene = context.scene;
        let node = &scene.nodes[id];
        let address = scene.address(id);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let row_id = ui.scope_id().with(("node", node.id));
        let row = ui.interact(rect, row_id, Sense::click_and_drag());
        let row = row.accessible_name(format!("node {address}"));
        if is_selected || row.hovered() {
            let fill = if is_selected {
                ui.visuals().selection.bg_fill
            } else {
                ui.visuals().widgets.inactive.bg_fill.gamma_multiply(0.5)
            };
            ui.painter().rect_filled(rect, 2.0, fill);
        }

        let left = rect.left() + INDENT * (scene.lineage(id).count() - 1) as f32;
        let icon = |x: f32, glyph: &str, color: Color32, verb: &str| {
            let area = Rect::from_x_y_ranges(x..=x + ICON, rect.y_range());
            let response = ui.interact(area, row_id.with(verb), Sense::click());
            let color = if response.hovered() {
                Color32::WHITE
            } else {
                color
            };
            let font = FontId::proportional(11.0);
            ui.painter()
                .text(area.center(), Align2::CENTER_CENTER, glyph, font, color);
            let response = response.accessible_name(format!("{verb} {address}"));
            response.on_hover_text(verb).clicked()
        };
        let is_folded = context.selection.folded.contains(&node.id);
        let arrow = if is_folded { "▸" } else { "▾" };
        if !node.children.is_empty()
            && icon(left, arrow, Color32::GRAY, "Fold")
            && !context.selection.folded.remove(&node.id)
        {
            context.selection.folded.insert(node.id);
        }
        let dot = if node.common.enabled { "●" } else { "○" };
        if icon(rect.right() - ICON, dot, Color32::GRAY, "Enable") {
            context.set(&format!("{address}.enabled"), !node.common.enabled);
        }
        let is_solo = context.selection.solo == Some(node.id);
        let color = if is_solo {
            ACCENT
        } else {
            Color32::from_white_alpha(70)
        };
        if icon(rect.right() - 2.0 * ICON, "S", color, "Solo") {
            context.selection.solo = (!is_solo).then_some(node.id);
            ui.ctx().request_repaint();
        }

        let label = Rect::from_x_y_ranges(left + ICON..=rect.right() - 2.0 * ICON, rect.y_range());
        if is_selected && self.new_name.is_some() {
            self.name_field(ui, label, &address, context);
        } else {
            paint_name(ui, label, id, context);
        }
        if row.clicked() || row.secondary_clicked() || row.drag_started() {
            context.select(id);
        }
        if row.double_clicked() {
            context.actions.push(Action::Rename);
        }
        row.context_menu(|ui| menu(ui, context));
        row.dnd_set_drag_payload(DraggedNode(address));
        take_drop(ui, &row, id, context);
    }

    fn name_field(&mut self, ui: &mut Ui, rect: Rect, address: &str, context: &mut EditContext) {
        let Some(name) = &mut self.new_name else {
            return;
        };
        let id = egui::Id::unique("new name");
        let field = ui.place(rect, TextEdit::singleline(name).id(id));
        if field.lost_focus() {
            let name = self.new_name.take().unwrap_or_default();
            let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
            if !is_cancelled && !name.trim().is_empty() {
                let (path, name) = (address.into(), name.trim().into());
                context.commands.push(Command::Rename { path, name });
            }
        } else if !field.has_focus() {
            field.request_focus();
            select_all(ui, id, name);
        }
    }
}

/// Scrolls a list to the row that is so many after the first which is laid out.
pub fn reveal_row(ui: &Ui, rows_down: f32, row_height: f32) {
    let top = ui.cursor().min + vec2(0.0, rows_down * row_height);
    ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, row_height)), None);
}

fn select_all(ui: &Ui, id: egui::Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(ui.ctx(), id);
}

fn paint_name(ui: &Ui, rect: Rect, id: NodeId, context: &EditContext) {
    let node = &context.scene.nodes[id];
    let painter = ui.painter_at(rect);
    let gray = if context.scene.is_enabled(id) {
        215
    } else {
        110
    };
    let name = node.common.name.as_deref().unwrap_or(node.kind_name);
    let text = |x: f32, text: &str, size: f32, gray: u8| {
        let (font, color) = (FontId::proportional(size), Color32::from_gray(gray));
        painter.text(
            pos2(x, rect.center().y),
            Align2::LEFT_CENTER,
            text,
            font,
            color,
        )
    };
    let written = text(rect.left(), name, 12.0, gray);
    if node.common.name.is_some() {
        text(written.right() + 6.0, node.kind_name, 9.0, 165);
    }
}

fn menu(ui: &mut Ui, context: &mut EditContext) {
    for (label, keys, action) in [
        ("Duplicate", "Ctrl+D", Action::Duplicate),
        ("Rename", "F2", Action::Rename),
        ("Cut", "Ctrl+X", Action::Cut),
        ("Copy", "Ctrl+C", Action::Copy),
        ("Paste", "Ctrl+V", Action::Paste),
        ("Solo", "S", Action::Solo),
        ("Delete", "Del", Action::Delete),
    ] {
        let button = ui.add(egui::Button::new(label).shortcut_text(keys));
        if button.accessible_name(label).clicked() {
            context.actions.push(action);
        }
    }
}

/// Near a row's top a node goes before it, near its bottom after it, and between those into it.
fn take_drop(ui: &Ui, row: &Response, id: NodeId, context: &mut EditContext) {
    let dragged = row.dnd_hover_payload::<DraggedNode>();
    let (Some(dragged), Some(pointer)) = (dragged, ui.ctx().pointer_interact_pos()) else {
        return;
    };
    let scene = context.scene;
    let address = scene.address(id);
    if dragged.0 == address {
        return;
    }
    let (rect, stroke) = (row.rect, (2.0, ACCENT));
    let place = match (pointer.y - rect.top()) / rect.height() {
        ..0.3 => {
            ui.painter().hline(rect.x_range(), rect.top(), stroke);
            Place::before(scene, id)
        }
        0.7.. => {
            ui.painter().hline(rect.x_range(), rect.bottom(), stroke);
            let is_open = !context.selection.folded.contains(&scene.nodes[id].id);
            match scene.nodes[id].children.first().filter(|_| is_open) {
                Some(&first) => Place::before(scene, first),
                None => Place::after(scene, id),
            }
        }
        _ => {
            ui.painter()
                .rect_stroke(rect, 2.0, stroke, egui::StrokeKind::Inside);
            Place::last_in(&address)
        }
    };
    move_if_released(row, place, context);
}

fn move_if_released(area: &Response, place: Place, context: &mut EditContext) {
    if let Some(dragged) = area.dnd_release_payload::<DraggedNode>() {
        context.commands.push(Command::Move {
            path: dragged.0.clone(),
            parent: place.parent,
            before: place.before,
        });
    }
}

/// Stands for the scene itself.
fn space_below(ui: &Ui, context: &mut EditContext) {
    let rect = ui.clip_rect().with_min_y(ui.cursor().top());
    if !rect.is_positive() {
        return;
    }
    let space = ui.interact(rect, ui.scope_id().with("below"), Sense::click());
    let space = space.accessible_name("below the nodes");
    if space.clicked() || space.secondary_clicked() {
        context.selection.node.clear();
    }
    space.context_menu(|ui| {
        if ui.button("Paste").clicked() {
            context.actions.push(Action::Paste);
        }
    });
    if space.dnd_hover_payload::<DraggedNode>().is_some() {
        ui.painter()
            .hline(rect.x_range(), rect.top(), (2.0, ACCENT));
    }
    move_if_released(&space, Place::last_in(TOP), context);
}
