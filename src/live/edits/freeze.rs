//! Writes the live edits into the scene's file.

use std::fs;

use super::{document::Document, live_edit::LiveEdit, placement::Placer};
use crate::{
    Error,
    atomic::{Pending, cannot_write},
    diagnostic::{Diagnostic, Source},
    scene::{
        Reviser, Scene,
        path::{TreeEditor, is_within},
    },
    syntax,
};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The top file's text with every applied edit written into it.
pub fn frozen_text(document: &mut Document, running: &Scene) -> Result<String, Error> {
    let edits: Vec<_> = document.applied().cloned().collect();
    for live in &edits {
        refuse_if_included(live, running)?;
    }

    // The edits were made over the values from the command line, which stay out of the file.
    let written = document.loader.tree()?;
    let mut editor = TreeEditor::new(written.clone());
    let mut placer = Placer::new(&edits);
    placer.revise(None, &written, &mut editor);
    if let Some(unplaced) = placer.finish().iter().find(|live| !live.is_applied()) {
        let path = &unplaced.edit.path;
        return Err(Error::Invalid(format!(
            "`{path}` tunes what `--set` made and the file lacks, so it cannot be frozen"
        )));
    }

    let file = document.loader.file()?;
    let frozen = Source::new(&file.path, syntax::rewrite(&written, editor.tree()));
    if !syntax::parse(&frozen).is_ok_and(|reread| reread.same_as(editor.tree())) {
        return Err(Error::Invalid(
            "the edits cannot be written back without changing more than their values".into(),
        ));
    }
    let mark = if file.bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) {
        BYTE_ORDER_MARK
    } else {
        ""
    };
    Ok(format!("{mark}{}", frozen.text))
}

/// Writes the applied edits to disk, and drops them. The files must then be loaded again.
pub fn write(document: &mut Document, running: &Scene) -> Result<(), Error> {
    let text = frozen_text(document, running)?;
    let loaded = document.loader.file()?;
    // The shaders come first, so that the scene never names a file that is not there.
    let mut files = pending_shaders(document, &text)?;
    let scene = Pending::holding(&loaded.path, text.as_bytes())?;
    scene
        .file
        .as_file()
        .sync_all()
        .map_err(cannot_write(&loaded.path))?;
    files.push(scene);
    if fs::read(&loaded.path).ok().as_ref() != Some(&loaded.bytes) {
        let path = loaded.path.display();
        return Err(Error::Invalid(format!(
            "{path} on disk is not the file that is running, so nothing was written"
        )));
    }
    files.into_iter().try_for_each(Pending::commit)?;

    for frozen in document.edits.extract_if(.., |live| live.is_applied()) {
        // What is frozen outranks a value from the command line, be that a part of it or the
        // whole around it.
        document
            .overrides
            .retain(|given| !is_within(&given.path, &frozen.edit.path));
        if document
            .overrides
            .iter()
            .any(|given| is_within(&frozen.edit.path, &given.path))
        {
            document.overrides.push(frozen.edit);
        }
    }
    Ok(())
}

fn refuse_if_included(live: &LiveEdit, running: &Scene) -> Result<(), Diagnostic> {
    let prefix = live.edit.prefix();
    let Some(included) = running.trees.get(prefix).filter(|_| !prefix.is_empty()) else {
        return Ok(());
    };
    let file = included.span.source.path.display();
    Err(Diagnostic::error(format!(
        "`{}` belongs to the included file {file}, so it cannot be frozen",
        live.edit.path
    ))
    .hint("change it there, or give that file a parameter and set the `Include`'s `values`"))
}

/// Files for the shaders that were added as text and that `frozen_text` names.
fn pending_shaders(document: &Document, frozen_text: &str) -> Result<Vec<Pending>, Error> {
    let mut files = Vec::new();
    for shader in document
        .edits
        .iter()
        .filter_map(|live| live.shader.as_ref())
    {
        let name = shader
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        if !frozen_text.contains(&format!("{name:?}")) {
            continue;
        }
        if shader.path.exists() {
            return Err(Error::Invalid(format!(
                "{} has appeared on disk, and would be written over",
                shader.path.display()
            )));
        }
        files.push(Pending::holding(&shader.path, &shader.bytes)?);
    }
    Ok(files)
}
