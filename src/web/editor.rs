//! The language server's answers, for an editor in a page. Each is JSON, in that protocol's shapes.

use std::{path::Path, sync::Arc};

use lsp_types::Position;
use serde_json::to_string;
use wasm_bindgen::prelude::*;

use super::{files::WebFiles, parameters::parameters, player::WebPlayer};
use crate::language::{OpenFile, colors, complete, hover, reports::report_in};

#[wasm_bindgen(js_name = Language)]
pub struct WebLanguage(OpenFile);

#[wasm_bindgen(js_class = Language)]
impl WebLanguage {
    #[wasm_bindgen(constructor)]
    pub fn new(files: &WebFiles, path: &str) -> Self {
        Self(OpenFile::new(
            Path::new(path),
            "",
            Arc::new(files.0.clone()),
        ))
    }

    #[wasm_bindgen(js_name = setText)]
    pub fn set_text(&mut self, text: &str) {
        if self.0.text.source.text != text {
            self.0.change(None, text);
        }
    }

    /// What the player's last `reload` found, which must have been of this text.
    pub fn diagnostics(&self, player: &WebPlayer) -> Result<String, JsError> {
        let found = player.0.error().unwrap_or(player.0.warnings());
        let reports: Vec<_> = found.iter().map(|one| report_in(&self.0, one)).collect();
        Ok(to_string(&reports)?)
    }

    pub fn completions(&self, line: u32, character: u32) -> Result<String, JsError> {
        let items = complete::complete(&self.0, Position::new(line, character));
        Ok(to_string(&items.unwrap_or_default())?)
    }

    pub fn hover(&self, line: u32, character: u32) -> Result<String, JsError> {
        let found = hover::hover(&self.0, Position::new(line, character));
        Ok(to_string(&found)?)
    }

    pub fn colors(&self) -> Result<String, JsError> {
        Ok(to_string(&colors::swatches(&self.0))?)
    }

    /// The range of the scene's last node, after which another can be written.
    #[wasm_bindgen(js_name = lastNode)]
    pub fn last_node(&self) -> Result<String, JsError> {
        let nodes = self.0.tree().get("nodes");
        let last = nodes.and_then(|nodes| nodes.items().last());
        let range = last.map(|node| self.0.text.range(node.span.range.clone()));
        Ok(to_string(&range)?)
    }

    /// This one is fxrun's own: see [`parameters`].
    pub fn parameters(&self) -> Result<String, JsError> {
        Ok(to_string(&parameters(&self.0))?)
    }
}
