//! Starting a scene from an example, listing what is built in, and checking a scene's parts alone.

use std::path::Path;

use serde_json::json;

use super::print::say;
use crate::{
    AssetSource, Diagnostics, Examples, FileSystem,
    assets::File,
    authoring::{examples, naming::has_scene_extension},
    effect, reference,
    scene::check_part as check_file,
};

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
    let examples = Examples::by_kind();
    let effects: Vec<_> = effect::built_in_kinds()
        .filter_map(|kind| Some((kind, effect::built_in(kind)?.header.doc.as_str())))
        .collect();
    if json {
        let mut listed = Vec::new();
        for (kind, group) in &examples {
            let entry = |(name, doc): &(&str, &str)| json!({"name": name, "kind": kind, "description": doc});
            listed.extend(group.iter().map(entry));
        }
        let entry = |(name, doc): &(&str, &str)| json!({"name": name, "description": doc, "example": reference::example(name)});
        let effects: Vec<_> = effects.iter().map(entry).collect();
        return say(format_args!(
            "{:#}",
            json!({"examples": listed, "effects": effects})
        ));
    }
    say("examples:");
    for (kind, group) in examples {
        say(format_args!("  {kind}"));
        for (name, doc) in group {
            say(format_args!("    {name:18} {doc}"));
        }
    }
    say("effects:");
    for (name, doc) in effects {
        say(format_args!("  {name:20} {doc}"));
    }
}

/// The reports on a shader, a colour table or a settings file; `None` for a scene.
pub fn check_part(path: &Path) -> Option<Diagnostics> {
    check_file(&File::new(path, FileSystem.read(path).ok()?))
}
