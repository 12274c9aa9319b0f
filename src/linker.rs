//! Joins WGSL modules into one shader.
//!
//! A file under `shaders/` names what it uses in lines such as `#import draw/quad`. An import is
//! another file, or a module that Rust provides: `shared/…` for the structs and constants that are
//! the same in every pipeline, and `pipeline/…` for what one pipeline is specialised with.

use std::collections::HashSet;

use include_dir::{Dir, include_dir};

use crate::value::StructLayout;

const IMPORT: &str = "#import ";

pub static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// The embedded file at `name` under `shaders/`.
pub fn shader_file(name: &str) -> &'static str {
    let file = SHADERS.get_file(format!("{name}.wgsl"));
    let text = file.and_then(|file| file.contents_utf8());
    text.unwrap_or_else(|| {
        panic!("`{name}` is neither a shader file nor a module that was provided")
    })
}

/// The same name, for as long as the program runs.
pub fn shader_name(name: &str) -> &'static str {
    let file = SHADERS.get_file(format!("{name}.wgsl"));
    let found = file.and_then(|file| file.path().to_str()?.strip_suffix(".wgsl"));
    found.unwrap_or_else(|| panic!("there is no shader file `{name}`"))
}

#[derive(Clone)]
struct Generated {
    name: &'static str,
    wgsl: String,
    imports: Vec<&'static str>,
}

#[derive(Default)]
pub struct Linker {
    provided: Vec<Generated>,
    roots: Vec<&'static str>,
}

impl Linker {
    /// Offers a generated module to the files that import it. It may hold a user's code, so it is
    /// not searched for imports.
    pub fn provide(&mut self, name: &'static str, wgsl: String) {
        self.provide_importing(name, wgsl, Vec::new());
    }

    /// The same, for one that uses other modules.
    pub fn provide_importing(
        &mut self,
        name: &'static str,
        wgsl: String,
        imports: Vec<&'static str>,
    ) {
        self.provided.push(Generated {
            name,
            wgsl,
            imports,
        });
    }

    /// Offers a struct as the module `shared/` and its name.
    pub fn provide_struct(&mut self, layout: &StructLayout) {
        self.provide(layout.module, layout.wgsl());
    }

    /// The same modules on offer, with nothing imported.
    #[cfg(test)]
    pub fn without_imports(&self) -> Self {
        Self {
            provided: self.provided.clone(),
            roots: Vec::new(),
        }
    }

    /// Makes a module part of the shader, with all that it imports.
    pub fn import(&mut self, name: &'static str) {
        self.roots.push(name);
    }

    /// Each module comes once. WGSL's declarations may come in any order, so nothing else matters.
    pub fn link(&self) -> String {
        let mut text = String::new();
        let mut linked = HashSet::new();
        let mut waiting = self.roots.clone();
        while let Some(name) = waiting.pop() {
            if !linked.insert(name) {
                continue;
            }
            if let Some(generated) = self.provided.iter().find(|own| own.name == name) {
                waiting.extend(&generated.imports);
                text += &generated.wgsl;
                text += "\n";
                continue;
            }
            for line in shader_file(name).lines() {
                match line.strip_prefix(IMPORT) {
                    Some(imported) => waiting.push(imported.trim()),
                    None => text.extend([line, "\n"]),
                }
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_comes_once_and_only_if_it_is_imported() {
        let mut linker = Linker::default();
        linker.provide("shared/library", "const NOISE_PERIOD = 1.0;".into());
        linker.provide("pipeline/unused", "const UNUSED = 1;".into());
        linker.import("lib/noise");
        linker.import("lib/hash");
        let text = linker.link();
        assert_eq!(text.matches("fn hash(").count(), 1);
        assert_eq!(text.matches("const NOISE_PERIOD").count(), 1);
        assert!(!text.contains("UNUSED"));
    }

    #[test]
    fn what_looks_like_an_import_in_a_users_code_stays_text() {
        let code = "/*\n#import nothing/here\n*/";
        let mut linker = Linker::default();
        linker.provide("pipeline/user", code.into());
        linker.import("pipeline/user");
        assert_eq!(linker.link().trim_end(), code);
    }
}
