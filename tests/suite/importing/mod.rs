//! `fxrun import`, on small effects of each format, against what those formats say of them.

mod files;
mod meanings;

use std::{fs, io::Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::GzEncoder};
use fxrun::{ParticleState, Player};

use crate::support::*;

const JET: &str = include_str!("inputs/jet.pex");
const WHIRL: &str = include_str!("inputs/whirl.plist");
const EMBERS: &str = include_str!("inputs/embers.p");
const FOUNTAIN: &str = include_str!("inputs/fountain.json");
const DROPS: &str = include_str!("inputs/drops.json");
const SPARKS: &str = include_str!("inputs/sparks.tscn");

/// Has all the inputs and their pictures in `in`. Each picture is 8 wide and 4 high.
fn inputs() -> Folder {
    let folder = Folder::with_scene("Scene()");
    for entry in fs::read_dir(repository("tests/suite/importing/inputs")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().display();
        folder.write(&format!("in/{name}"), fs::read(&path).unwrap());
    }
    folder.write("in/dot.png", png(8, 4, |_, _| [255; 4]));
    folder.write("in/project.godot", "");
    let shape = r#"<rect width="8" height="4" fill="white"/>"#;
    let svg =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4">{shape}</svg>"#);
    folder.write("in/dot.svg", svg);
    folder
}

/// The property list, holding these bytes as its picture.
fn whirl_holding(bytes: &[u8]) -> String {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    let data = BASE64_STANDARD.encode(packer.finish().unwrap());
    WHIRL.replace("<string></string>", &format!("<string>{data}</string>"))
}

fn opened(folder: &Folder, scene: &str, time: f64) -> Player {
    at(Player::open(folder.path(scene)).unwrap(), time)
}

/// By emitter, oldest first.
fn living(folder: &Folder, scene: &str, time: f64) -> Vec<Vec<ParticleState>> {
    let mut host = host();
    host.renderer.request_particles();
    let emitters = host.inspect(&mut opened(folder, scene, time)).emitters;
    let all = emitters.into_iter().map(|own| own.particles.unwrap());
    all.collect()
}
