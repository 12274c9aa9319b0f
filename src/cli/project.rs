//! Starting a scene from an example, listing what is built in, and checking a scene's parts alone.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde_json::json;

use super::print::say;
use crate::{
    AssetSource, Diagnostic, Diagnostics, Error, Examples, FileSystem, Player, assets::File,
    atomic::Pending, effect, reference, scene::check_part as check_file,
};

pub fn new(name: &Path, example: &str) -> anyhow::Result<()> {
    let example = example.trim_end_matches(".ron");
    let names = Examples::list();
    if !names.iter().any(|(name, _)| *name == example) {
        return Err(Error::from(
            Diagnostic::error(format!("no example is named `{example}`"))
                .suggest(example, names.iter().map(|(name, _)| name)),
        )
        .into());
    }
    let has_extension = name
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
    let scene = if has_extension {
        name.into()
    } else {
        name.with_added_extension("ron")
    };
    let top = PathBuf::from(format!("{example}.ron"));
    let player = Player::from_source(Examples, &top)?;
    let mut files = Vec::new();
    for (used, bytes) in player
        .document
        .loader
        .assets
        .paths()
        .filter_map(|path| Some((path, Examples.read(path).ok()?)))
    {
        let path = if used == top {
            scene.clone()
        } else {
            scene.with_file_name(used)
        };
        let is_shared = used != top
            && FileSystem
                .read(&path)
                .is_ok_and(|existing| existing == bytes);
        ensure!(
            is_shared || path.symlink_metadata().is_err(),
            "{} already exists, so nothing was written",
            path.display()
        );
        ensure!(
            used == top || path != scene,
            "the example has a part named {}; choose another name",
            used.display()
        );
        files.extend((!is_shared).then_some((path, bytes)));
    }
    let pending = files
        .iter()
        .map(|(path, bytes)| Pending::holding(path, bytes))
        .collect::<Result<Vec<_>, _>>()?;
    pending.into_iter().try_for_each(Pending::commit)?;
    say(scene.display());
    eprintln!(
        "run it with `fxrun {}`, and keep it open while you edit",
        scene.display()
    );
    Ok(())
}

pub fn list(json: bool) {
    let effects = effect::built_in_kinds()
        .filter_map(|kind| Some((kind, effect::built_in(kind)?.header.doc.as_str())))
        .collect();
    let lists: [(&str, Vec<(&str, &str)>); 2] =
        [("examples", Examples::list()), ("effects", effects)];
    if json {
        let examples: Vec<_> = lists[0]
            .1
            .iter()
            .map(|(name, doc)| json!({"name": name, "description": doc}))
            .collect();
        let effects: Vec<_> =
            lists[1].1.iter().map(|(name, doc)| json!({"name": name, "description": doc, "example": reference::example(name)})).collect();
        return say(format_args!(
            "{:#}",
            json!({"examples": examples, "effects": effects})
        ));
    }
    for (title, list) in lists {
        say(format_args!("{title}:"));
        list.iter()
            .for_each(|(name, doc)| say(format_args!("  {name:20} {doc}")));
    }
}

/// The reports on a shader, a colour table or a settings file; `None` for a scene.
pub fn check_part(path: &Path) -> Option<Diagnostics> {
    check_file(&File::new(path, FileSystem.read(path).ok()?))
}
