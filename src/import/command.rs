//! The files that `fxrun import` reads and writes.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};

use super::{effect::Effect, framing, pictures::Pictures, read::read_effect};
use crate::{
    AssetSource, Error, FileSystem, Gpu, Offscreen, Player,
    assets::File,
    atomic::Pending,
    authoring::naming::{has_scene_extension, numbered_names},
    control::{describe, is_colored},
};

#[derive(clap::Args)]
pub struct Import {
    /// Particle Designer .pex or .plist, libGDX .p, pixi .json or Godot 4 .tscn
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The scene to write, or a folder for several. Pictures go beside it
    #[arg(short, long, value_name = "OUT.ron|FOLDER")]
    output: PathBuf,
    /// A picture that the effect does not name or that is elsewhere, or a pixi sprite sheet's JSON
    #[arg(long = "texture", value_name = "PICTURE")]
    textures: Vec<PathBuf>,
    /// Read a .pex with y up, as some engines do
    #[arg(long)]
    y_up: bool,
    /// Replace a scene that is there
    #[arg(long)]
    overwrite: bool,
}

/// Goes on past a file that fails. Returns whether none did.
pub fn import(options: &Import, on_written: impl Fn(&Path)) -> anyhow::Result<bool> {
    let names_scene = has_scene_extension(&options.output);
    ensure!(
        !names_scene || options.files.len() == 1,
        "several effects need a folder as -o, and not one scene"
    );
    for texture in &options.textures {
        ensure!(texture.is_file(), "cannot find {}", texture.display());
    }
    let mut offscreen = None;
    let mut written = Vec::new();
    for input in &options.files {
        let scene = if names_scene {
            options.output.clone()
        } else {
            scene_for(input, &options.output, &written)
        };
        let outcome = import_one(input, &scene, options, &mut offscreen);
        match outcome.with_context(|| format!("cannot import {}", input.display())) {
            Ok(()) => {
                on_written(&scene);
                written.push(scene);
            }
            Err(error) => report(&error),
        }
    }
    Ok(written.len() == options.files.len())
}

fn report(error: &anyhow::Error) {
    // A scene's own errors are described without what led to them.
    if let Some(Error::Scene(_)) = error.downcast_ref() {
        let causes = error.chain().take_while(|cause| !cause.is::<Error>());
        let causes: Vec<_> = causes.map(ToString::to_string).collect();
        eprintln!("error: {}", causes.join(": "));
    }
    eprintln!("{}", describe(error, is_colored()));
}

/// Inputs of one name get numbers.
fn scene_for(input: &Path, folder: &Path, taken: &[PathBuf]) -> PathBuf {
    let stem = input.file_stem().unwrap_or_default().to_string_lossy();
    let mut paths = numbered_names(&stem).map(|name| folder.join(format!("{name}.ron")));
    paths.find(|path| !taken.contains(path)).unwrap_or_default()
}

fn import_one(
    input: &Path,
    scene: &Path,
    options: &Import,
    offscreen: &mut Option<Offscreen>,
) -> anyhow::Result<()> {
    ensure!(
        options.overwrite || scene.symlink_metadata().is_err(),
        "{} already exists; --overwrite replaces it",
        scene.display()
    );
    let folder_of = |path: &Path| path.parent().unwrap_or(Path::new("")).to_owned();
    let (input_folder, folder) = (folder_of(input), folder_of(scene));
    let file = File::new(input, FileSystem.read(input)?);
    let mut pictures = Pictures::new(&input_folder, &options.textures, &folder);
    let effect = read_effect(&file, options.y_up, &mut pictures)?;
    let origin = input.file_name().unwrap_or_default().to_string_lossy();

    let mut player = load(&effect, scene, &pictures)?;
    let offscreen = match offscreen {
        Some(offscreen) => offscreen,
        None => offscreen.insert(Offscreen::new(Gpu::headless()?)),
    };
    let text = effect.scene(&origin, &framing::settings(offscreen, &mut player)?);

    fs::create_dir_all(&folder)?;
    let mut files = Vec::new();
    for (name, bytes) in &pictures.new_files {
        files.push(Pending::holding(&folder.join(name), bytes)?);
    }
    // Last, so that it never names a picture that is not there.
    files.push(Pending::holding(scene, text.as_bytes())?);
    files.into_iter().try_for_each(Pending::commit)?;
    for note in effect.all_notes() {
        eprintln!("{}: not carried over: {note}", input.display());
    }
    Ok(())
}

/// The disk, with the files that are yet to be written.
struct Planned(HashMap<PathBuf, Vec<u8>>);

impl AssetSource for Planned {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0
            .get(path)
            .cloned()
            .map_or_else(|| FileSystem.read(path), Ok)
    }
}

pub(super) fn load(effect: &Effect, scene: &Path, pictures: &Pictures) -> anyhow::Result<Player> {
    let beside = |(name, bytes): (&String, &Vec<u8>)| (scene.with_file_name(name), bytes.clone());
    let mut files: HashMap<_, _> = pictures.new_files.iter().map(beside).collect();
    files.insert(scene.into(), effect.scene("", &[]).into_bytes());
    Player::from_source(Planned(files), scene).context("a value of it is beyond what a scene takes")
}
