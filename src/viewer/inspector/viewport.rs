//! The picture, with what lies behind it and over it.

use egui::{Align2, Color32, FontId, Panel, Rect, Sense, StrokeKind, Ui};
use glam::Vec2;

use super::{
    common::{WHOLE_TEXTURE, paint_checkerboard},
    context::{Action, EditContext},
    export::BakeFrame,
    gizmos::{self, Tool},
};
use crate::{Camera, world::View};

const FRAME_COLOR: Color32 = Color32::from_rgb(110, 170, 235);

pub struct Viewport {
    pub tool: Tool,
    /// Where the picture was last shown.
    pub picture: Option<Rect>,
    /// Whether the pointer is on the picture, and on no handle.
    pub is_hovered: bool,
    shows_gizmos: bool,
    shows_grid: bool,
    shows_bake_frame: bool,
    shows_checkerboard: bool,
    backdrop: [u8; 3],
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            picture: None,
            is_hovered: false,
            shows_gizmos: true,
            shows_grid: false,
            shows_bake_frame: false,
            shows_checkerboard: true,
            backdrop: [0; 3],
        }
    }
}

impl Viewport {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        texture: egui::TextureId,
        bake: BakeFrame,
        context: &mut EditContext,
    ) {
        Panel::top("tools").show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui, context)));
        let rect = ui.available_rect_before_wrap();
        self.picture = Some(rect);
        let [r, g, b] = self.backdrop;
        ui.painter()
            .rect_filled(rect, 0.0, Color32::from_rgb(r, g, b));
        if self.shows_checkerboard && !context.scene.is_opaque() {
            paint_checkerboard(ui, rect);
        }
        ui.painter()
            .image(texture, rect, WHOLE_TEXTURE, Color32::WHITE);
        let bare = ui.interact(rect, ui.scope_id().with("picture"), Sense::click_and_drag());
        let bare = bare.accessible_name("picture");
        self.is_hovered = bare.hovered();
        if let Some(pointer) = bare.interact_pointer_pos().filter(|_| bare.clicked()) {
            context.actions.push(Action::Pick(pointer));
        }
        if context.scene.nodes.is_empty() {
            let hint = "Press A, or + Add, to put something here.";
            let font = FontId::proportional(15.0);
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                hint,
                font,
                Color32::GRAY,
            );
        }

        let size = Vec2::new(rect.width(), rect.height()).max(Vec2::ONE);
        let density = (size / context.scene.size()).min_element();
        let world = context.player.world(size / density);
        let view = View::new(&world, size.as_uvec2(), density);
        if self.shows_grid {
            gizmos::grid(ui, rect, &view.world);
        }
        if self.shows_bake_frame {
            paint_bake_frame(ui, rect, &view, bake, context);
        }
        if self.shows_gizmos {
            gizmos::show(ui, rect, &world, &view, self.tool, context);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, context: &mut EditContext) {
        for (tool, label, key) in [
            (Tool::Move, "Move", "1"),
            (Tool::Turn, "Turn", "2"),
            (Tool::Scale, "Scale", "3"),
        ] {
            ui.selectable_value(&mut self.tool, tool, label)
                .on_hover_text(key);
        }
        ui.separator();
        ui.toggle_value(&mut self.shows_gizmos, "Gizmos");
        ui.toggle_value(&mut self.shows_grid, "Grid");
        ui.toggle_value(&mut self.shows_bake_frame, "Frame")
            .on_hover_text("What an export will show");
        ui.separator();
        let mut is_transparent = !context.scene.is_opaque();
        let switch = ui.toggle_value(&mut is_transparent, "Transparent");
        if switch
            .on_hover_text("Sets the scene's background")
            .changed()
        {
            let background = if is_transparent {
                "transparent"
            } else {
                "black"
            };
            context.set("background", format!("{background:?}"));
        }
        if !context.scene.is_opaque() {
            ui.toggle_value(&mut self.shows_checkerboard, "Checks");
            let color = ui
                .color_edit_button_srgb(&mut self.backdrop)
                .accessible_name("backdrop");
            if color
                .on_hover_text("A colour to try it on. It is not saved")
                .clicked()
            {
                self.shows_checkerboard = false;
            }
        }
    }
}

fn paint_bake_frame(ui: &Ui, picture: Rect, view: &View, bake: BakeFrame, context: &EditContext) {
    let origin = view.world.project(glam::Vec3::ZERO);
    let (corner, size) = match (bake.fitted, origin) {
        (Some(fitted), Some(origin)) => {
            let size = bake.cell / fitted.pixels_per_unit * view.world.focus_scale;
            (origin.pixel - fitted.pivot * size, size)
        }
        _ => {
            let (pan, zoom) = match context.player.events.camera {
                Some(Camera::Adjusted { pan, zoom, .. }) => (Vec2::from(pan), zoom),
                _ => (Vec2::ZERO, 1.0),
            };
            let pixels_per_unit = (bake.cell / context.scene.size()).min_element();
            let size = bake.cell / pixels_per_unit * view.density * zoom;
            let middle = view.size.as_vec2() / 2.0 + pan * Vec2::new(1.0, -1.0) * view.density;
            (middle - size / 2.0, size)
        }
    };
    let frame = Rect::from_min_size(
        picture.min + egui::vec2(corner.x, corner.y),
        egui::vec2(size.x, size.y),
    );
    let painter = ui.painter_at(picture);
    let shade = (picture.size().max_elem(), Color32::from_black_alpha(110));
    painter.rect_stroke(frame.intersect(picture), 0.0, shade, StrokeKind::Outside);
    painter.rect_stroke(frame, 0.0, (1.0, FRAME_COLOR), StrokeKind::Inside);
    let caption = format!("{}×{}", bake.cell.x, bake.cell.y);
    let place = frame.intersect(picture).min + egui::vec2(4.0, 3.0);
    painter.text(
        place,
        Align2::LEFT_TOP,
        caption,
        FontId::proportional(10.0),
        FRAME_COLOR,
    );
}
