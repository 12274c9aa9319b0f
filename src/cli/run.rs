//! `fxrun scene.ron`: the live scene, in a window or without one.

use std::{
    path::{Path, PathBuf},
    sync::mpsc,
};

use anyhow::{anyhow, ensure};
use glam::UVec2;

use super::loading::Loading;
use crate::{
    Examples, FileSystem,
    authoring::naming::has_scene_extension,
    control::{Session, report},
    export::{self, parse_seconds, parse_size},
    viewer::{self, Viewer},
};

const DEMO: &str = "campfire.ron";

#[derive(clap::Args)]
pub struct RunOptions {
    /// The scene to show, reloaded on every save. For a new one, the window offers the examples [default: a built-in demo]
    scene: Option<PathBuf>,
    /// Run without a window, for `fxrun ctl`
    #[arg(long, requires = "scene")]
    headless: bool,
    /// Watch by polling, as network drives need
    #[arg(long)]
    poll: bool,
    /// The window's size in logical pixels [default: the scene's size]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// Start at this time
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_seconds)]
    time: f64,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Start again at the end of the scene's duration
    #[arg(long = "loop", conflicts_with = "headless")]
    loops: bool,
    /// Start with the inspector open
    #[arg(long, conflicts_with = "headless")]
    inspector: bool,
    /// Bring back the edits that earlier runs left unfrozen
    #[arg(long, requires = "scene")]
    restore: bool,
    #[command(flatten)]
    loading: Loading,
}

/// False for a mistyped command or folder.
fn could_be_new_scene(path: &Path) -> bool {
    has_scene_extension(path) && path.with_file_name(".").is_dir() && !path.exists()
}

pub fn run(options: &RunOptions) -> anyhow::Result<()> {
    let missing = options.scene.as_ref().filter(|path| !path.is_file());
    let not_found = |path: &Path| {
        anyhow!(
            "cannot find the scene {0}; `fxrun new {0}` starts one, and `fxrun --help` lists the commands",
            path.display()
        )
    };
    if let Some(path) = missing.filter(|path| options.headless || !could_be_new_scene(path)) {
        return Err(not_found(path));
    }
    let mut player = match &options.scene {
        Some(path) => options.loading.unloaded(FileSystem, path)?,
        None => options.loading.unloaded(Examples, DEMO.as_ref())?,
    };
    let outcome = player.reload();
    if missing.is_none() {
        report(&player, outcome);
    }
    player.seek(options.time);
    let mut session = Session::new(player, options.loading.rendering);
    session.is_paused = options.paused;
    let taken = format!(
        "another fxrun is already running {}",
        session.player.document.loader.path.display()
    );
    if !options.headless {
        let (events, wake) =
            viewer::event_loop().map_err(|error| missing.map_or(error, |path| not_found(path)))?;
        export::watch_for_interrupt(wake.clone());
        if options.scene.is_some() && !session.connect(options.poll, wake)? {
            eprintln!("warning: {taken}, so `fxrun ctl` reaches that one, not this");
        }
        session.take_up_left_edits(options.restore);
        return Viewer::new(
            session,
            viewer::Options {
                size: options.size,
                shows_inspector: options.inspector,
                is_new: missing.is_some(),
                loops: options.loops,
            },
        )
        .run(events);
    }
    let (sender, woken) = mpsc::channel();
    let wake = move || _ = sender.send(());
    export::watch_for_interrupt(wake.clone());
    ensure!(
        session.connect(options.poll, wake)?,
        "{taken}; `fxrun ctl` talks to it, and its `quit` ends it"
    );
    session.take_up_left_edits(options.restore);
    while !session.is_over && !export::is_interrupted() {
        woken.recv()?;
        session.tick();
        if let Some(request) = session.next_request() {
            let result = session.run(&request.command);
            request.reply(result);
        }
    }
    session.mention_unfrozen_edits();
    Ok(())
}
