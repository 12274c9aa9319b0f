//! The command line's shape.

use std::path::PathBuf;

use glam::UVec2;

use super::{bench::Bench, loading::Loading, run::RunOptions};
use crate::{
    control::Command,
    export::{Apply, Bake, Compare, parse_seconds, parse_size},
    reference::Page,
};

/// Particles, glowing shapes, sprites and post-processing from a RON file, live on every save.
#[derive(clap::Parser)]
#[command(name = "fxrun", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub verb: Option<Verb>,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Report every error and warning in scenes, shaders and colour tables. Needs no GPU
    Check {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Print the reports as a JSON list
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        loading: Loading,
    },
    /// Turn effects from Particle Designer, libGDX, pixi and Godot into scenes. Prints those
    Import(crate::import::Import),
    /// Lay scenes out, keeping their comments and line breaks. Prints the files that changed
    Fmt {
        /// With -, reads standard input and prints the result
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Change nothing, and fail if a file would change
        #[arg(long)]
        check: bool,
    },
    /// Show what is live at a time: the display, regions, effects, passes and particles
    Inspect {
        scene: PathBuf,
        #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_seconds)]
        time: f64,
        /// [default: the scene's size]
        #[arg(long, value_name = "WxH", value_parser = parse_size)]
        size: Option<UVec2>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// List each emitter's living particles in the JSON
        #[arg(long, requires = "json")]
        particles: bool,
        #[command(flatten)]
        loading: Loading,
    },
    /// Bake a picture, a sequence, a flipbook, an animation or a video
    Render {
        scene: PathBuf,
        #[command(flatten)]
        bake: Bake,
        /// Render again on every save
        #[arg(long)]
        watch: bool,
        /// Watch by polling, as network drives need
        #[arg(long, requires = "watch")]
        poll: bool,
        #[command(flatten)]
        loading: Loading,
    },
    /// Put pictures or a video through a scene's effects, at their own size
    Apply {
        /// The scene, unless --effect is given; then the pictures or videos
        #[arg(required = true, value_name = "look.ron INPUT")]
        files: Vec<PathBuf>,
        /// An effect as RON, in place of a scene. Several run in the order given
        #[arg(long = "effect", value_name = "RON")]
        effects: Vec<String>,
        #[command(flatten)]
        apply: Apply,
        #[command(flatten)]
        loading: Loading,
    },
    /// Measure how two pictures differ, and fail past a tolerance
    Compare(Compare),
    /// Time a scene's frames, with no window and no readback
    Bench {
        scene: PathBuf,
        #[command(flatten)]
        bench: Bench,
        #[command(flatten)]
        loading: Loading,
    },
    /// Send a command to the running instance of a scene
    Ctl {
        scene: PathBuf,
        #[command(subcommand)]
        command: Command,
    },
    /// Start a scene from a built-in example, with its assets
    New {
        /// The file to create; .ron is added if it is missing
        name: PathBuf,
        /// One of the examples that `fxrun list` shows
        #[arg(long, value_name = "EXAMPLE", default_value = "starter")]
        from: String,
    },
    /// List the built-in examples and effects
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Run the language server on standard input and output
    Lsp {
        /// Accepted for editors that pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the JSON Schema of a scene
    Schema {
        /// Print the schema of fxrun.toml instead
        #[arg(long)]
        config: bool,
    },
    /// Print a page of the reference as Markdown
    Reference { page: Page },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}
