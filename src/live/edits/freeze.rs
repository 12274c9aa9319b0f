//! Writes the live edits into the scene's file.

use std::{fs, path::Path, sync::Arc};

use super::{
    document::{Document, EditHistory},
    live_edit::LiveEdit,
    placement::Placer,
};
use crate::{
    Error,
    assets::{Assets, File},
    atomic::{Pending, cannot_write},
    diagnostic::Diagnostic,
    scene::{
        Loader, Reviser, Scene,
        path::{Change, Edit, Hop, TreeEditor, follow},
    },
    syntax::{self, Value},
};

/// The top file's text with every applied edit written into it.
pub fn frozen_text(document: &mut Document, running: &Scene) -> Result<String, Error> {
    let applied = document.applied().cloned();
    let (edits, included): (Vec<_>, Vec<_>) =
        applied.partition(|live| live.edit.prefix().is_empty());
    let assets = &document.loader.assets;
    let as_values = included
        .iter()
        .map(|live| as_value_of_include(&live.edit, running, assets));
    let as_values: Vec<_> = as_values.collect::<Result<_, _>>()?;
    text_with(document, &edits, &as_values)
}

/// What a freeze would have written when the edits were these. `None` if that depended on more
/// than the top file.
pub fn earlier_text(document: &mut Document, history: &EditHistory) -> Option<String> {
    let applied = history.0.iter().filter(|live| live.is_applied());
    let edits: Vec<_> = applied.cloned().collect();
    let stands_alone = |live: &LiveEdit| live.edit.prefix().is_empty() && live.shader.is_none();
    if !edits.iter().all(stands_alone) {
        return None;
    }
    text_with(document, &edits, &[]).ok()
}

fn text_with(
    document: &mut Document,
    edits: &[LiveEdit],
    as_values: &[Edit],
) -> Result<String, Error> {
    // The edits were made over the values from the command line, which stay out of the file.
    let written = document.loader.tree()?;
    let mut editor = TreeEditor::clone(&written);
    let mut placer = Placer::new(edits);
    placer.revise(None, &written, &mut editor);
    if let Some(unplaced) = placer.finish().iter().find(|live| !live.is_applied()) {
        let path = &unplaced.edit.path;
        return Err(Error::Invalid(format!(
            "`{path}` tunes what `--set` made and the file lacks, so it cannot be frozen"
        )));
    }
    as_values.iter().try_for_each(|edit| editor.apply(edit))?;

    let file = document.loader.file()?;
    let frozen = syntax::rewrite(written.tree(), editor.tree());
    if !syntax::reads_as(&frozen, editor.tree()) {
        return Err(Error::Invalid(
            "the edits cannot be written back without changing more than their values".into(),
        ));
    }
    Ok(format!("{}{frozen}", file.byte_order_mark()))
}

/// The files as a freeze would leave them, without writing any.
pub fn frozen_document(document: &mut Document, running: &Scene) -> Result<Document, Error> {
    if document.applied().any(|live| live.shader.is_some()) {
        let message = "a shader that was sent as text has no file yet; freeze the edits first";
        return Err(Error::Invalid(message.into()));
    }
    let text = frozen_text(document, running)?;
    let Loader { path, assets, .. } = &document.loader;
    let mut frozen = Document::new(Loader::new(assets.source().clone(), path));
    let file = Arc::new(File::new(path, text.into_bytes()));
    frozen.loader.assets.lent.insert(path.clone(), file);
    frozen.loader.variant = document.loader.variant.clone();
    frozen.overrides = document.overrides_after_freeze();
    Ok(frozen)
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

    document.overrides = document.overrides_after_freeze();
    document.edits.retain(|live| !live.is_applied());
    Ok(())
}

/// An edit of an included file's parameter, as one of the top file: of that `Include`'s `values`.
/// Any other edit of an included file is refused.
fn as_value_of_include(edit: &Edit, running: &Scene, assets: &Assets) -> Result<Edit, Diagnostic> {
    let prefix = edit.prefix();
    let file = &running.trees[prefix].span.source.path;
    let refusal = || {
        let message = format!(
            "`{}` belongs to the included file {}, so it cannot be frozen",
            edit.path,
            file.display()
        );
        let hint =
            "change it there, or give that file a parameter and set the `Include`'s `values`";
        Diagnostic::error(message).hint(hint)
    };
    let path = edit.local_path();
    let name = path
        .trim_start_matches("params.")
        .split('.')
        .next()
        .unwrap_or(path);
    let parameter = [Hop::field("params"), Hop::field(name)];
    let include = prefix.trim_end_matches('/');
    let is_in_reach =
        follow(&running.trees[prefix], &parameter).is_some() && !include.contains('/');
    let value = follow(running.edited_trees[prefix].tree(), &parameter);
    let value = value.filter(|_| is_in_reach).ok_or_else(refusal)?;

    let folder = file
        .parent()
        .filter(|&own| Some(own) != running.trees[""].span.source.path.parent());
    if means_another_thing_outside(value, folder, assets) {
        return Err(refusal());
    }
    let address = running.address(running.by_path[include]);
    Ok(Edit {
        path: format!("{address}.values.{name}"),
        change: Change::Set(value.clone()),
        span: edit.span.clone(),
    })
}

/// Whether it names a parameter of an included file, or a file in that one's `folder`.
fn means_another_thing_outside(value: &Value, folder: Option<&Path>, assets: &Assets) -> bool {
    let path = folder
        .zip(value.text())
        .map(|(folder, name)| folder.join(name));
    value.name() == Some("Param")
        || path.is_some_and(|path| assets.has_read(&path))
        || value
            .parts()
            .any(|part| means_another_thing_outside(part, folder, assets))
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
