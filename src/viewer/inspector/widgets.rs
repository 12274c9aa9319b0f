//! A widget for each kind of plain value. Each returns the new value as RON when it changes.

use egui::{DragValue, Slider, SliderClamping, TextEdit, Ui};
use glam::Vec3;

use super::common::held_during_drag;
use crate::{
    authoring::numbers::{allowed, color_ron, round_step, tidy},
    scene::{color_of, record::Rule},
    syntax::Value,
};

/// A field's range, or where that is open, a few times its value.
fn slider_range(number: f64, rule: Rule) -> (f64, f64) {
    const NARROW: f32 = 360.0;
    const AROUND_ZERO: f64 = 100.0;
    let (least, most) = (f64::from(rule.min), f64::from(rule.max));
    if rule.max - rule.min <= NARROW {
        return (least, most);
    }
    let top = match number {
        0.0 if least < 0.0 => AROUND_ZERO,
        0.0 => 1.0,
        _ => round_step(2.5 * number.abs()),
    };
    let bottom = if number > 0.0 { 0.0 } else { -top };
    (bottom.max(least), top.min(most))
}

pub fn slider(ui: &mut Ui, mut number: f64, rule: Rule, is_whole: bool) -> Option<String> {
    let (low, high) = held_during_drag(ui, ui.scope_id().with("range"), slider_range(number, rule));
    let slider = Slider::new(&mut number, low..=high)
        .clamping(SliderClamping::Never)
        .update_while_editing(false)
        .custom_formatter(|number, _| tidy(number).to_string());
    let is_changed = ui.add(slider).changed();
    let number = if is_whole { number.round() } else { number };
    is_changed.then(|| allowed(number, rule).to_string())
}

pub fn drag(ui: &mut Ui, mut number: f64, rule: Rule) -> Option<f64> {
    let is_large_and_whole = number.fract() == 0.0 && number.abs() > 4.0;
    let speed = if is_large_and_whole { 1.0 } else { 0.02 };
    let widget = DragValue::new(&mut number)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(|number, _| tidy(number).to_string());
    ui.add(widget).changed().then(|| allowed(number, rule))
}

pub fn choice(ui: &mut Ui, current: &str, choices: &[impl AsRef<str>]) -> Option<String> {
    let mut chosen = None;
    egui::ComboBox::from_id_salt("choice")
        .selected_text(current)
        .height(400.0)
        .show_ui(ui, |ui| {
            choices
                .iter()
                .map(AsRef::as_ref)
                .filter(|choice| ui.selectable_label(*choice == current, *choice).clicked())
                .for_each(|choice| chosen = Some(choice.to_owned()));
        });
    chosen.filter(|chosen| chosen != current)
}

/// It applies on Enter, or when the focus leaves.
pub fn text(ui: &mut Ui, current: &str) -> Option<String> {
    let id = ui.scope_id().with("ron");
    let mut text = ui
        .data(|data| data.get_temp(id))
        .unwrap_or_else(|| current.to_owned());
    let response = ui.add(
        TextEdit::singleline(&mut text)
            .font(egui::TextStyle::Monospace)
            .desired_width(ui.available_width()),
    );
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    (response.lost_focus() && text != current && !text.trim().is_empty()).then_some(text)
}

/// A picker, a factor for light beyond white, and alpha. `None` if the value is not a plain colour.
pub fn color(ui: &mut Ui, value: &Value, is_linear: bool) -> Option<Option<String>> {
    let light = color_of(value, is_linear)?;
    let brightness = light.truncate().max_element().max(1.0);
    // Alpha stands apart, since a picker that has it loses the hue of what is clear.
    let mut picked = (light.truncate() / brightness).to_array();
    let is_picked = ui.color_edit_button_rgb(&mut picked).changed();
    ui.weak("×").on_hover_text("Light beyond white");
    let factor = drag(ui, brightness.into(), Rule::between(1.0, 65504.0));
    ui.weak("α").on_hover_text("Alpha");
    let alpha = drag(ui, light.w.into(), Rule::SHARE);

    let rgb = Vec3::from(picked) * factor.map_or(brightness, |factor| factor as f32);
    let light = rgb.extend(alpha.map_or(light.w, |alpha| alpha as f32));
    let is_changed = is_picked || factor.is_some() || alpha.is_some();
    Some(is_changed.then(|| color_ron(light, value, is_linear)))
}
