//! The `fxrun` command.

mod args;
mod bench;
mod fmt;
mod inspect;
mod loading;
mod print;
mod project;
mod run;
#[cfg(test)]
mod tests;

use std::{path::PathBuf, process::ExitCode, sync::mpsc, time::Instant};

use anyhow::ensure;
use clap::{CommandFactory, Parser};

use self::{
    args::{Arguments, Verb},
    loading::Loading,
    print::say,
};
use crate::{
    Diagnostics, FileSystem, Player, Watch,
    authoring::naming::has_scene_extension,
    control::{self, Command, describe, is_colored, report},
    export, lsp, reference,
};

/// Runs the command line. Exit status: 0 done, 1 bad input or a failed comparison, 2 bad usage.
pub fn main() -> ExitCode {
    let started = Instant::now();
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // Mesa's layer for ordering adapters would look for Wayland, and print errors that are
        // none. SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    let arguments = Arguments::parse();
    match arguments.verb.map_or_else(
        || run::run(&arguments.run).map(|()| true),
        |verb| dispatch(verb, started),
    ) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{}", describe(&error, is_colored()));
            ExitCode::from(if export::is_interrupted() { 130 } else { 1 })
        }
    }
}

/// Returns whether it passed.
fn dispatch(verb: Verb, started: Instant) -> anyhow::Result<bool> {
    match verb {
        Verb::Check {
            files,
            json,
            loading,
        } => return check(&files, json, &loading),
        Verb::Import(options) => {
            return crate::import::import(&options, |scene| say(scene.display()));
        }
        Verb::Fmt { files, check } => return Ok(fmt::format_files(&files, check)),
        Verb::Inspect {
            scene,
            time,
            size,
            json,
            particles,
            loading,
        } => {
            let mut player = loading.open(&scene)?;
            player.seek(time);
            let size = size.unwrap_or(player.scene.size().round().as_uvec2());
            let mut offscreen = loading.offscreen()?;
            let report = if particles {
                offscreen.inspect_particles(&mut player, size.into())?
            } else {
                offscreen.inspect(&mut player, size.into())?
            };
            inspect::print(&report.to_json()?, json);
        }
        Verb::Render {
            scene,
            bake,
            watch: false,
            loading,
            ..
        } => {
            export::watch_for_interrupt(|| {});
            let mut player = loading.open(&scene)?;
            let written = export::bake(&mut loading.offscreen()?, &mut player, &bake)?;
            say_paths(&written);
        }
        Verb::Render {
            scene,
            bake,
            poll,
            loading,
            ..
        } => render_on_every_save(loading.unloaded(FileSystem, &scene)?, &bake, poll, &loading)?,
        Verb::Apply {
            files,
            effects,
            apply,
            loading,
        } => apply_to_files(files, &effects, &apply, &loading)?,
        Verb::Compare(options) => {
            let (report, passed) = export::compare(&options)?;
            say(report);
            return Ok(passed);
        }
        Verb::Bench {
            scene,
            bench,
            loading,
        } => bench::bench(loading.open(&scene)?, loading.offscreen()?, &bench, started)?,
        Verb::Ctl { scene, command } => return control(&scene, command),
        Verb::New { name, from } => project::new(&name, &from)?,
        Verb::List { json } => project::list(json),
        Verb::Lsp { .. } => lsp::serve()?,
        Verb::Schema { config: true } => say(format_args!("{:#}", reference::config_schema())),
        Verb::Schema { config: false } => say(format_args!("{:#}", reference::scene_schema())),
        Verb::Reference { page } => say(reference::page(page).trim_end()),
        Verb::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "fxrun", &mut script);
            say(String::from_utf8_lossy(&script));
        }
    }
    Ok(true)
}

fn say_paths(paths: &[PathBuf]) {
    for path in paths {
        say(path.display());
    }
}

/// The first of `files` is the scene, unless `effects` take its place.
fn apply_to_files(
    mut files: Vec<PathBuf>,
    effects: &[String],
    options: &export::Apply,
    loading: &Loading,
) -> anyhow::Result<()> {
    export::watch_for_interrupt(|| {});
    let names_scene = has_scene_extension(&files[0]);
    ensure!(
        !names_scene || effects.is_empty(),
        "--effect takes the place of the scene file; give one or the other"
    );
    let mut player = if names_scene {
        loading.open(&files.remove(0))?
    } else {
        loading.with_effects(effects)?
    };
    ensure!(
        !files.is_empty(),
        "name at least one picture or video after the scene"
    );
    let written = export::apply(|| loading.offscreen(), &mut player, &files, options)?;
    say_paths(&written);
    Ok(())
}

fn check(files: &[PathBuf], json: bool, loading: &Loading) -> anyhow::Result<bool> {
    let mut all = Vec::new();
    for file in files {
        let found: Diagnostics = match project::check_part(file) {
            Some(found) => found,
            None => check_variants(loading.unloaded(FileSystem, file)?),
        };
        if !json {
            let verdict = if found.has_errors() {
                String::new()
            } else {
                format!("{}: ok\n", file.display())
            };
            eprint!(
                "{}{}{verdict}",
                found.render(is_colored()),
                if found.is_empty() { "" } else { "\n\n" }
            );
        }
        all.push(found);
    }
    if json {
        say(format_args!(
            "{:#}",
            all.iter()
                .flat_map(|found| found.iter().map(|found| found.to_json()))
                .collect::<serde_json::Value>()
        ));
    }
    Ok(!all.iter().any(Diagnostics::has_errors))
}

/// The errors of the first variant that has any, or else the warnings of all.
fn check_variants(mut player: Player) -> Diagnostics {
    let _ = player.reload();
    let mut warnings = player.warnings().clone();
    // A variant's values are read only when it is chosen.
    for variant in player.variants() {
        if player.error().is_some() {
            break;
        }
        player.document.loader.variant = Some(variant);
        let _ = player.reload();
        for warning in player.warnings().iter() {
            warnings.push(warning.clone());
        }
    }
    player.error().cloned().unwrap_or(warnings)
}

fn render_on_every_save(
    mut player: Player,
    bake: &export::Bake,
    polls: bool,
    loading: &Loading,
) -> anyhow::Result<()> {
    let (sender, woken) = mpsc::channel();
    let mut offscreen = loading.offscreen()?;
    let wake = move || _ = sender.send(());
    export::watch_for_interrupt(wake.clone());
    let mut outcome = Some(player.reload());
    player.watch(
        if polls || player.config().window.poll {
            Watch::Polling
        } else {
            Watch::Events
        },
        wake,
    )?;
    while !export::is_interrupted() {
        if let Some(outcome) = outcome {
            let is_good = outcome.is_ok();
            report(&player, outcome);
            match is_good.then(|| export::bake(&mut offscreen, &mut player, bake)) {
                Some(Ok(written)) => written.iter().for_each(|path| say(path.display())),
                Some(Err(error)) => eprintln!("{}", describe(&error, is_colored())),
                None => {}
            }
            offscreen.gpu.check()?;
        }
        woken.recv()?;
        outcome = player.poll();
    }
    Ok(())
}

fn control(scene: &std::path::Path, mut command: Command) -> anyhow::Result<bool> {
    if let Command::Screenshot { path, .. } = &mut command {
        *path = std::path::absolute(&path)?;
    }
    let reply = control::send(scene, &command)?;
    match (&command, &reply["result"]) {
        _ if reply["ok"] != true => eprintln!("{}", reply["error"].as_str().unwrap_or_default()),
        (Command::Inspect { json }, result) => inspect::print(result, *json),
        (Command::Freeze {}, count) => eprintln!("edits written to {}: {count}", scene.display()),
        (Command::Controls {}, controls) => say(controls),
        (_, result) => result.as_str().into_iter().for_each(say),
    }
    Ok(reply["ok"] == true)
}
