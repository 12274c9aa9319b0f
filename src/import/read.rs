//! Tells the formats apart by what a file holds, whatever it is called.

use anyhow::{bail, ensure};

use super::{designer, effect::Effect, gdx, godot, limits::MOST_BYTES, pictures::Pictures, pixi};
use crate::{Error, assets::File};

pub fn read_effect(file: &File, is_y_up: bool, pictures: &mut Pictures) -> anyhow::Result<Effect> {
    ensure!(
        file.bytes.len() <= MOST_BYTES,
        "it is over the limit of {} MiB",
        MOST_BYTES >> 20
    );
    let name = file.path.file_stem().unwrap_or_default().to_string_lossy();
    if file.bytes.starts_with(b"bplist") {
        return designer::from_plist(&name, &file.bytes, pictures);
    }
    ensure!(
        image::guess_format(&file.bytes).is_err(),
        "it is a picture; give that with --texture"
    );
    ensure!(
        !file.bytes.starts_with(b"RSRC") && !file.bytes.starts_with(b"RSCC"),
        "it is a binary Godot resource; save it as .tscn"
    );
    let text = file.utf8().map_err(Error::from)?;
    let start = text.trim_start();
    if start.starts_with('<') && text.contains("<plist") {
        designer::from_plist(&name, start.as_bytes(), pictures)
    } else if start.starts_with('<') {
        designer::from_pex(&name, text, is_y_up, pictures)
    } else if start.starts_with('{') {
        pixi::read(&name, text, pictures)
    } else if start.starts_with("[gd_") {
        godot::read(text, pictures)
    } else if gdx::is_effect(text) {
        gdx::read(text, pictures)
    } else if start.is_empty() {
        bail!("it is empty")
    } else {
        bail!(
            "it is not a Particle Designer .pex or .plist, a libGDX .p, a pixi .json or a Godot .tscn"
        )
    }
}
