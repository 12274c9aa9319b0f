//! [`Player`], with JavaScript's values.

use wasm_bindgen::prelude::*;

use super::files::WebFiles;
use crate::{
    Color, Error, InstanceHandle, ParamHandle, ParamValue, Player, assets::tells_of_missing_feature,
};

/// A browser does not say how much memory is free, and a phone's tab has about this much.
pub const MEMORY_BUDGET: u64 = 1 << 30;

#[wasm_bindgen(js_name = Player)]
pub struct WebPlayer(pub(super) Player);

/// An instance is a number, so that JavaScript has nothing to free.
#[wasm_bindgen(js_class = Player)]
impl WebPlayer {
    /// It shows nothing until `reload` succeeds.
    #[wasm_bindgen(constructor)]
    pub fn new(files: &WebFiles, path: &str) -> Self {
        let mut player = Player::unloaded(files.0.clone(), path);
        player.set_memory_budget(Some(MEMORY_BUDGET));
        Self(player)
    }

    /// Returns the errors as a terminal shows them, if there are any. The scene then stays as it was.
    pub fn reload(&mut self) -> Option<String> {
        self.0.reload().err().map(|error| error.to_string())
    }

    /// Whether the last `reload` failed for want of a decoder or of fonts.
    #[wasm_bindgen(getter, js_name = lacksFeature)]
    pub fn lacks_feature(&self) -> bool {
        let error = self.0.error();
        error.is_some_and(|found| tells_of_missing_feature(&found.to_string()))
    }

    #[wasm_bindgen(getter)]
    pub fn warnings(&self) -> String {
        self.0.warnings().to_string()
    }

    #[wasm_bindgen(getter)]
    pub fn width(&self) -> f32 {
        self.0.size()[0]
    }

    #[wasm_bindgen(getter)]
    pub fn height(&self) -> f32 {
        self.0.size()[1]
    }

    #[wasm_bindgen(getter)]
    pub fn duration(&self) -> f64 {
        self.0.duration()
    }

    #[wasm_bindgen(getter)]
    pub fn time(&self) -> f64 {
        self.0.time()
    }

    pub fn advance(&mut self, seconds: f64) {
        self.0.advance(seconds);
    }

    pub fn seek(&mut self, seconds: f64) {
        self.0.seek(seconds);
    }

    pub fn restart(&mut self) {
        self.0.restart();
    }

    pub fn set(&mut self, path: &str, ron: &str) -> Result<(), JsError> {
        Ok(self.0.set(path, ron)?)
    }

    pub fn drive(&mut self, name: &str, value: &JsValue) -> Result<(), JsError> {
        let (param, value) = self.driven(name, value)?;
        Ok(self.0.drive(param, value)?)
    }

    pub fn trigger(&mut self, path: &str, at: Option<Vec<f32>>) -> Result<(), JsError> {
        let at = at.as_deref().map(point).transpose()?;
        Ok(self.0.trigger(path, at)?)
    }

    /// Each of `names` is a parameter, with its value at the same place in `values`.
    pub fn spawn(
        &mut self,
        node: &str,
        at: &[f32],
        names: Vec<String>,
        values: Vec<JsValue>,
    ) -> Result<f64, JsError> {
        let mut all = Vec::new();
        for (name, value) in names.iter().zip(&values) {
            all.push(self.driven(name, value)?);
        }
        let InstanceHandle(serial) = self.0.spawn_values(node, point(at)?, &all)?;
        Ok(serial as f64)
    }

    #[wasm_bindgen(js_name = isAlive)]
    pub fn is_alive(&self, instance: f64) -> bool {
        self.0.is_alive(handle(instance))
    }

    #[wasm_bindgen(js_name = moveInstance)]
    pub fn move_instance(&mut self, instance: f64, to: &[f32]) -> Result<(), JsError> {
        Ok(self.0.move_instance(handle(instance), point(to)?)?)
    }

    #[wasm_bindgen(js_name = driveInstance)]
    pub fn drive_instance(
        &mut self,
        instance: f64,
        name: &str,
        value: &JsValue,
    ) -> Result<(), JsError> {
        let (param, value) = self.driven(name, value)?;
        Ok(self.0.drive_instance(handle(instance), param, value)?)
    }

    #[wasm_bindgen(js_name = stopInstance)]
    pub fn stop_instance(&mut self, instance: f64) -> Result<(), JsError> {
        Ok(self.0.stop_instance(handle(instance))?)
    }
}

impl WebPlayer {
    fn driven(&mut self, name: &str, value: &JsValue) -> Result<(ParamHandle, ParamValue), Error> {
        let Some(value) = param_value(value) else {
            return Err(Error::Invalid(format!(
                "a value for `{name}` is a number, a boolean, a CSS colour or an array of 2 to 4 numbers"
            )));
        };
        Ok((self.0.param(name)?, value))
    }
}

fn handle(instance: f64) -> InstanceHandle {
    InstanceHandle(instance as u64)
}

fn point(numbers: &[f32]) -> Result<[f32; 3], Error> {
    match *numbers {
        [x, y] => Ok([x, y, 0.0]),
        [x, y, z] => Ok([x, y, z]),
        _ => Err(Error::Invalid("a point is [x, y] or [x, y, z]".into())),
    }
}

fn param_value(value: &JsValue) -> Option<ParamValue> {
    let number = |value: JsValue| value.as_f64().map(|number| number as f32);
    if let Some(is_on) = value.as_bool() {
        return Some(is_on.into());
    }
    if let Some(css) = value.as_string() {
        return Color::css(&css).map(ParamValue::from);
    }
    if let Some(array) = value.dyn_ref::<js_sys::Array>() {
        let numbers: Option<Vec<_>> = array.iter().map(number).collect();
        return ParamValue::of_numbers(&numbers?);
    }
    number(value.clone()).map(ParamValue::from)
}
