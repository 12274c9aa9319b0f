//! Turns a value from one form into another: a constant, keys, a wave or a parameter.

use super::{
    field::{Field, prefix_of},
    keys::KeyList,
    numbers::{Layout, allowed, numbers_ron, round_step, value_of},
    structure::free_name,
};
use crate::{
    scene::{
        Scene,
        record::{FieldInfo, Type},
    },
    syntax::Value,
};

/// A field, with all that decides which forms it can take.
pub struct Conversion<'a> {
    pub scene: &'a Scene,
    /// Of the field itself, even if its value is a parameter.
    pub path: &'a str,
    pub value: &'a Value,
    pub info: &'a FieldInfo,
    pub is_of_emitter: bool,
    /// On the field's own clock.
    pub time: f64,
}

pub const CONSTANT: &str = "Constant";
pub const PARAMETER: &str = "Param";

impl Conversion<'_> {
    /// Those that it can be turned into.
    pub fn forms(&self) -> Vec<&'static str> {
        let mut forms = vec![CONSTANT];
        if self.info.kind.is_animatable() {
            forms.extend(["Keys", "Loop", "Sine", "Noise", "Random"]);
            if self.is_of_emitter {
                forms.extend(self.info.rule.particle_forms());
            }
        }
        // An included file's parameters cannot be added to from outside.
        if prefix_of(self.path).is_empty() {
            forms.push(PARAMETER);
        }
        forms.retain(|form| *form != self.form());
        forms
    }

    pub fn form(&self) -> &str {
        match self.value.name() {
            Some(name) if name == PARAMETER || self.info.kind.is_animatable() => name,
            _ => CONSTANT,
        }
    }

    /// The assignments that give it a form.
    pub fn to(&self, form: &str) -> Vec<String> {
        let own = |ron: String| format!("{}={ron}", self.path);
        if form == PARAMETER {
            let name = free_name(self.scene, &self.parameter_name(), &[]);
            let definition = format!("params.{name}={}", self.value);
            return vec![definition, own(format!("Param({name:?})"))];
        }
        let behind = Field::new(self.scene, self.path, self.value).value;
        if form == CONSTANT && self.form() == PARAMETER {
            return vec![own(behind.to_string())];
        }
        if let ("Keys" | "Loop", Some(mut list)) = (form, KeyList::read_timed(&behind)) {
            list.form = Some(form.into());
            return vec![own(list.to_string())];
        }
        let constant = self.constant_of(&behind);
        vec![own(match form {
            "Keys" => format!("Keys([({}, {constant})])", self.time),
            "Loop" | "Life" => format!("{form}([(0, {constant}), (1, {constant})])"),
            "Sine" | "Noise" => {
                let amplitude = self.amplitude(&constant);
                format!("{form}(center: {constant}, amplitude: {amplitude})")
            }
            "Random" | "Vary" => format!("{form}({})", self.extremes(&constant)),
            _ => constant.to_string(),
        })]
    }

    /// With the node's name before it, where the field's own says little.
    fn parameter_name(&self) -> String {
        let mut parts = self.path.split('.');
        let head = parts.next().unwrap_or_default();
        let is_word = |part: &&str| part.parse::<usize>().is_err();
        match parts.rfind(is_word) {
            Some(field) if self.scene.by_path.contains_key(head) => format!("{head}_{field}"),
            Some(field) => field.into(),
            None => head.into(),
        }
    }

    fn layout(&self) -> Layout {
        Layout::of(&self.info.kind, self.scene.is_linear())
    }

    /// The plain value that stands best for an animation.
    fn constant_of(&self, value: &Value) -> Value {
        if let Some(list) = KeyList::read(value) {
            let time = if list.is_timed() { self.time } else { 0.0 };
            return list.value_at(list.time_within(time), self.layout());
        }
        let inner = match value.name() {
            Some("Sine" | "Noise") => value.get("center"),
            Some("Random" | "Vary") => value.items().first(),
            _ => return value.clone(),
        };
        match (inner, self.layout()) {
            (Some(inner), _) => self.constant_of(inner),
            (None, Layout::Vector) => value_of("(0, 0)"),
            (None, Layout::Color { .. }) => value_of("\"black\""),
            (None, _) => value_of("0"),
        }
    }

    /// Enough to be seen at once.
    fn amplitude(&self, center: &Value) -> f64 {
        const AROUND_ZERO: f64 = 20.0;
        let numbers = self.layout().read(center).unwrap_or_default();
        let largest = numbers.iter().fold(0.0, |all, own| own.abs().max(all));
        let range = f64::from(self.info.rule.max - self.info.rule.min);
        let wanted = if largest > 0.0 {
            largest / 5.0
        } else {
            AROUND_ZERO.min(range / 5.0)
        };
        round_step(wanted)
    }

    /// The two values of a `Random` or a `Vary`.
    fn extremes(&self, center: &Value) -> String {
        let numbers = self.layout().read(center);
        let Some(numbers) = numbers.filter(|_| !self.layout().is_color()) else {
            return format!("{center}, {center}");
        };
        if let (Type::Range, [least, most]) = (&self.info.kind, &numbers[..]) {
            return format!("{least}, {most}");
        }
        let shifted = |by: f64| {
            let shifted = numbers.iter().map(|own| allowed(own + by, self.info.rule));
            numbers_ron(&shifted.collect::<Vec<_>>())
        };
        let amplitude = self.amplitude(center);
        format!("{}, {}", shifted(-amplitude), shifted(amplitude))
    }
}
