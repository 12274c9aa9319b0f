//! The answers that lead to other places or change the text: definitions, renaming and formatting.

use lsp_types::{
    GotoDefinitionResponse, Location, Position, PrepareRenameResponse, RenameParams, TextEdit,
    WorkspaceEdit,
};

use super::uri;
use crate::{
    Diagnostic,
    language::{OpenFile, navigate},
    syntax,
};

pub fn definition(scene: &OpenFile, position: Position) -> Option<GotoDefinitionResponse> {
    let (path, range) = navigate::definition(scene, position)?;
    Some(Location::new(uri::from_path(&path)?, range).into())
}

pub fn prepare_rename(scene: &OpenFile, position: Position) -> Option<PrepareRenameResponse> {
    let (range, placeholder) = navigate::renamable(scene, position)?;
    Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder })
}

pub fn rename(scene: &OpenFile, params: RenameParams) -> Result<WorkspaceEdit, Diagnostic> {
    let asked = params.text_document_position;
    let changes = navigate::rename(scene, asked.position, &params.new_name)?;
    Ok(WorkspaceEdit::new(
        [(asked.text_document.uri, changes)].into(),
    ))
}

/// `None` for a text that does not parse, whose mistake is marked already.
pub fn format(scene: &OpenFile) -> Option<Vec<TextEdit>> {
    let source = &scene.text.source;
    let formatted = syntax::format(&syntax::parse(source).ok()?);
    if formatted == source.text {
        return Some(Vec::new());
    }
    let whole = scene.text.range(0..source.text.len());
    Some(vec![TextEdit::new(whole, formatted)])
}
