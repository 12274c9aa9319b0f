//! A widget for each kind of plain value. Each returns the new value as RON when it changes.

use egui::{DragValue, Slider, SliderClamping, TextEdit, Ui};
use glam::Vec4;

use crate::{
    scene::{color_of, record::Rule},
    syntax::{Kind, Value},
    value::color,
};

pub fn number_of(value: &Value) -> Option<f64> {
    if let Kind::Number(number) = value.kind {
        Some(number)
    } else {
        None
    }
}

/// Four digits are all that a hand can mean.
pub fn tidy(number: f64) -> f64 {
    let scale = 10f64.powi((3 - number.abs().max(1e-9).log10().floor() as i32).clamp(0, 5));
    (number * scale).round() / scale + 0.0
}

fn allowed(number: f64, rule: Rule) -> f64 {
    tidy(number).clamp(
        f64::from(rule.min) + if rule.above { 1e-4 } else { 0.0 },
        rule.max.into(),
    )
}

/// A slider over the field's range, or where that is open, over a few times its value.
pub fn slider(ui: &mut Ui, mut number: f64, rule: Rule, is_whole: bool) -> Option<String> {
    let id = ui.scope_id().with("range");
    let is_narrow = rule.max - rule.min <= 360.0;
    let wanted = [1.0, 2.0, 5.0, 10.0]
        .map(|step| step * 10f64.powf((2.0 * number.abs()).max(1.0).log10().floor()))
        .into_iter()
        .find(|&top| top >= 2.0 * number.abs());
    // The range stands still while it is dragged.
    let kept = ui
        .data(|data| data.get_temp::<(f64, f64)>(id))
        .filter(|_| ui.input(|input| input.pointer.any_down() || input.pointer.any_released()));
    let top = if number == 0.0 && rule.min < 0.0 {
        100.0
    } else {
        wanted.unwrap_or(1.0)
    };
    let open = (
        if number > 0.0 && rule.min < 0.0 {
            0.0
        } else {
            (-top).max(rule.min.into())
        },
        top.min(rule.max.into()),
    );
    let (low, high) = kept.unwrap_or(if is_narrow {
        (rule.min.into(), rule.max.into())
    } else {
        open
    });
    ui.data_mut(|data| data.insert_temp(id, (low, high)));
    let slider = Slider::new(&mut number, low..=high)
        .clamping(SliderClamping::Never)
        .update_while_editing(false)
        .custom_formatter(|number, _| tidy(number).to_string());
    ui.add(slider)
        .changed()
        .then(|| allowed(if is_whole { number.round() } else { number }, rule).to_string())
}

pub fn drag(ui: &mut Ui, mut number: f64, rule: Rule) -> Option<f64> {
    let speed = (number.abs() * 0.01).max(if number.fract() == 0.0 && number.abs() > 4.0 {
        0.5
    } else {
        0.02
    });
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

/// Any value, typed as RON. It applies on Enter, or when the focus leaves.
pub fn ron(ui: &mut Ui, current: &str) -> Option<String> {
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

/// Linear light as RON: a CSS string where 8 bits can hold it and one was written, else a tuple in
/// the blending space.
pub fn color_ron(light: Vec4, written: &Value, linear: bool) -> String {
    let encoded = color::encode(light.truncate()).extend(light.w);
    if light.max_element() <= 1.0 && !matches!(written.kind, Kind::Tuple(..)) {
        return color::css(encoded);
    }
    let components = if linear { light } else { encoded }
        .to_array()
        .map(|component| tidy(component.into()).to_string());
    format!(
        "({})",
        components[..3 + usize::from(light.w < 1.0)].join(", ")
    )
}

/// A picker, and a factor for light beyond white. `None` if the value is not a plain colour.
pub fn color(ui: &mut Ui, value: &Value, linear: bool) -> Option<Option<String>> {
    let light = color_of(value, linear)?;
    let brightness = light.truncate().max_element().max(1.0);
    let mut picked = (light.truncate() / brightness).extend(light.w).to_array();
    let is_picked = ui
        .color_edit_button_rgba_unmultiplied(&mut picked)
        .changed();
    ui.weak("×");
    let factor = drag(ui, brightness.into(), Rule::between(1.0, 65504.0));
    let light = (Vec4::from(picked).truncate() * factor.map_or(brightness, |factor| factor as f32))
        .extend(picked[3]);
    Some((is_picked || factor.is_some()).then(|| color_ron(light, value, linear)))
}
