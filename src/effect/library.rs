//! The built-in effects: whatever is in `shaders/effects/`.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, OnceLock},
};

use include_dir::File;

use super::{Role, Shader, names::camel_case};
use crate::{diagnostic::Source, linker::SHADERS};

type BuiltInEffect = (&'static File<'static>, OnceLock<Arc<Shader>>);

/// By the name that scenes use. Each is parsed when a scene first asks for it.
static EFFECTS: LazyLock<BTreeMap<String, BuiltInEffect>> = LazyLock::new(|| {
    let files = SHADERS
        .get_dir("effects")
        .into_iter()
        .flat_map(|folder| folder.files());
    files
        .filter_map(|file| {
            Some((
                camel_case(file.path().file_stem()?.to_str()?),
                (file, OnceLock::new()),
            ))
        })
        .collect()
});

pub fn built_in_kinds() -> impl Iterator<Item = &'static str> {
    EFFECTS.keys().map(String::as_str)
}

pub fn built_in(kind: &str) -> Option<&'static Arc<Shader>> {
    let (file, parsed) = EFFECTS.get(kind)?;
    Some(parsed.get_or_init(|| {
        let source = Source::new(file.path(), file.contents_utf8().unwrap_or_default());
        let shader = Shader::new(source, Role::Effect)
            .unwrap_or_else(|error| panic!("{}", error.render(false)));
        Arc::new(Shader {
            is_built_in: true,
            ..shader
        })
    }))
}
