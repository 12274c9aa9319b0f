//! Checks a file that a scene may use, without a scene.

use crate::{
    assets::{File, read_lut},
    diagnostic::{Diagnostic, Diagnostics},
    effect::{Role, Shader},
    scene::config::Config,
};

/// The reports on a shader, a colour table or a settings file; `None` for any other file.
pub fn check_part(file: &File) -> Option<Diagnostics> {
    let extension = file.path.extension()?.to_ascii_lowercase();
    let checked = match extension.to_str()? {
        "cube" => read_lut(file).map(drop),
        "toml" => check_settings(file),
        "wgsl" => check_shader(file),
        _ => return None,
    };
    Some(checked.err().map(Diagnostics::from).unwrap_or_default())
}

fn check_settings(file: &File) -> Result<(), Diagnostic> {
    Config::parse(&file.text()?).map(drop)
}

fn check_shader(file: &File) -> Result<(), Diagnostic> {
    let source = file.text()?;
    let role = Role::of_file(&source.text).unwrap_or(Role::Effect);
    Shader::new(source, role).map(drop)
}
