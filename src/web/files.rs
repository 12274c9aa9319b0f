//! The files that JavaScript fetches for a scene.

use wasm_bindgen::prelude::*;

use crate::FetchedFiles;

#[wasm_bindgen(js_name = Files)]
#[derive(Default)]
pub struct WebFiles(pub(super) FetchedFiles);

#[wasm_bindgen(js_class = Files)]
impl WebFiles {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// With no bytes, there is no such file.
    pub fn put(&self, path: &str, bytes: Option<Vec<u8>>) {
        self.0.put(path, bytes);
    }

    /// The paths that loads have lacked since the last call.
    #[wasm_bindgen(js_name = takeWanted)]
    pub fn take_wanted(&self) -> Vec<String> {
        let paths = self.0.take_wanted().into_iter();
        paths.map(|path| path.to_string_lossy().into()).collect()
    }
}
