//! Starting a scene from an example, listing what is built in, and checking a scene's parts alone.

use std::path::Path;

use serde_json::json;

use super::print::say;
use crate::{
    AssetSource, Diagnostics, Examples, FileSystem, assets::File, authoring::examples, effect,
    reference, scene::check_part as check_file,
};

pub fn has_scene_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("ron")
}

pub fn new(name: &Path, example: &str) -> anyhow::Result<()> {
    let example = example.trim_end_matches(".ron");
    let scene = if has_scene_extension(name) {
        name.into()
    } else {
        name.with_added_extension("ron")
    };
    examples::create(&scene, Some(example))?;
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
