//! The timeline as the curves of one of the selected node's keyed fields.

use egui::{Align2, Color32, FontId, Rect, ScrollArea, Ui};

use crate::{
    authoring::{
        bars::Bar,
        field::{Track, tracks_of},
    },
    scene::{
        Settings,
        record::{Record, Type},
    },
    viewer::inspector::{axis::Axis, context::EditContext, curves::CurveEditor, gradient},
};

const COLOR_STRIP_HEIGHT: f32 = 14.0;

/// Those of the selected node and its effects, or of the scene. Each comes with the time at which
/// its clock begins.
pub fn selected_tracks(context: &EditContext) -> Vec<(Track, f64)> {
    let scene = context.scene;
    let Some(id) = context.selected() else {
        let tracks = tracks_of(scene, "", &Type::Record(Settings::info()));
        return tracks.into_iter().map(|track| (track, 0.0)).collect();
    };
    let own = Bar::of_node(scene, id);
    let mut tracks: Vec<_> = own
        .tracks
        .into_iter()
        .map(|track| (track, own.start))
        .collect();
    for (index, effect) in scene.nodes[id].effects().iter().enumerate() {
        let bar = Bar::of_effect(scene, id, index);
        for mut track in bar.tracks {
            track.label = format!("{}.{}", effect.name, track.label);
            tracks.push((track, bar.start));
        }
    }
    tracks
}

pub fn show(ui: &mut Ui, mut plot: Rect, axis: Axis, context: &mut EditContext) {
    let tracks = selected_tracks(context);
    let is_wanted =
        |(track, _): &&(Track, f64)| context.selection.track.as_ref() == Some(&track.field.path);
    let shown = tracks.iter().find(is_wanted).or(tracks.first());
    let names = ScrollArea::vertical().auto_shrink(false);
    names
        .max_width(plot.left() - ui.cursor().left() - 4.0)
        .show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            for (track, _) in &tracks {
                let path = &track.field.path;
                let is_shown = shown.is_some_and(|(shown, _)| shown.field.path == *path);
                let name = ui.selectable_label(is_shown, &track.label);
                if name.accessible_name(format!("track {path}")).clicked() {
                    context.selection.track = Some(path.clone());
                }
            }
        });

    let Some((track, clock_start)) = shown else {
        let message = "Nothing here has keys yet. Press ◇ beside a field.";
        let font = FontId::proportional(12.0);
        ui.painter().text(
            plot.center(),
            Align2::CENTER_CENTER,
            message,
            font,
            Color32::GRAY,
        );
        return;
    };
    let axis = axis.since(*clock_start);
    if let Some(numbers) = track
        .list
        .numbers(track.layout)
        .filter(|_| track.layout.is_color())
    {
        let strip = Rect::from_x_y_ranges(axis.x, plot.top()..=plot.top() + COLOR_STRIP_HEIGHT);
        gradient::paint(ui, strip, axis, &track.list, &numbers);
        plot.min.y = strip.bottom();
    }
    let editor = CurveEditor {
        name: &track.field.path,
        list: &track.list,
        layout: track.layout,
        rule: track.rule,
        axis,
        magnets: &[context.playhead - clock_start],
    };
    if let Some(ron) = editor.show(ui, plot) {
        context.set(&track.field.path, ron);
    }
}
