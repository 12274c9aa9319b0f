//! The menu on a field's row: the forms that its value can take.

use egui::{Button, RichText, Ui};

use crate::{
    authoring::{
        field::Field,
        forms::{CONSTANT, Conversion, PARAMETER},
        keys::KeyList,
        numbers::{Layout, numbers_ron},
    },
    control::Command,
    scene::record::Type,
    viewer::inspector::context::{Action, EditContext},
};

pub struct FieldMenu<'a> {
    pub path: &'a str,
    /// `None` for a field that has no value.
    pub conversion: Option<Conversion<'a>>,
    pub is_written: bool,
}

fn meaning_of(form: &str) -> &'static str {
    match form {
        CONSTANT => "one value",
        "Keys" => "values at times",
        "Loop" => "keys that repeat",
        "Sine" => "a wave",
        "Noise" => "a wander",
        "Random" => "differs for each copy",
        "Life" => "over a particle's life",
        "Vary" => "differs for each particle",
        _ => "a new parameter",
    }
}

impl FieldMenu<'_> {
    pub fn show(&self, ui: &mut Ui, is_text: &mut bool, context: &mut EditContext) {
        if let Some(conversion) = &self.conversion {
            forms(ui, conversion, context);
            let field = Field::new(context.scene, self.path, conversion.value);
            if KeyList::read_timed(&field.value).is_some() && ui.button("Show its curve").clicked()
            {
                context.selection.track = Some(field.path.clone());
                context.actions.push(Action::ShowCurves);
            }
            more_numbers(ui, &field, &conversion.info.kind, context);
            ui.separator();
        }
        let switch = if *is_text {
            "Edit with controls"
        } else {
            "Edit as RON"
        };
        *is_text ^= ui.button(switch).clicked();
        let is_item = self
            .path
            .rsplit('.')
            .next()
            .is_some_and(|last| last.parse::<usize>().is_ok());
        let removal = if is_item {
            "Remove"
        } else {
            "Back to the default"
        };
        if self.is_written && ui.button(removal).clicked() {
            let path = self.path.into();
            context.commands.push(Command::Remove { path });
        }
    }
}

fn forms(ui: &mut Ui, conversion: &Conversion, context: &mut EditContext) {
    let forms = conversion.forms();
    for &form in &forms {
        let button = Button::new(form).right_text(RichText::new(meaning_of(form)).weak());
        if ui.add(button).accessible_name(form).clicked() {
            context.set_all(conversion.to(form));
        }
    }
    if !forms.contains(&PARAMETER) {
        return;
    }
    let layout = Layout::of(&conversion.info.kind, context.scene.is_linear());
    let count = layout.read(conversion.value).map(|numbers| numbers.len());
    let params = context.scene.settings.params.0.iter();
    let alike = params
        .filter(|param| count.is_some() && layout.read(&param.value).map(|own| own.len()) == count);
    let names: Vec<_> = alike.map(|param| &param.key).collect();
    if !names.is_empty() {
        ui.menu_button("Use a parameter", |ui| {
            for name in names {
                if ui.button(name).clicked() {
                    context.set(conversion.path, format!("Param({name:?})"));
                }
            }
        });
    }
}

/// Writes a short value out, so that its parts can be set apart.
fn more_numbers(ui: &mut Ui, field: &Field, kind: &Type, context: &mut EditContext) {
    let layout = Layout::of(kind, true);
    let Some(numbers) = layout.read(&field.value) else {
        return;
    };
    let (label, count) = match (kind, numbers.len()) {
        (Type::Range, 1) => ("From and to", 2),
        (Type::Size, 1) => ("Width and height", 2),
        (Type::Vector, 2) => ("With z", 3),
        (Type::Number, 1) if field.path.ends_with(".rotation") => ("About x, y and z", 3),
        _ => return,
    };
    if ui.button(label).clicked() {
        context.set(&field.path, numbers_ron(&layout.widened(numbers, count)));
    }
}
