//! The command line's shape.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::UVec2;

use super::{bench::Bench, run::RunOptions};
use crate::{
    AssetSource, Error, FileSystem, Gpu, Offscreen, Player,
    assets::File,
    control::RenderChoices,
    control::{Command, report},
    export::{Apply, Bake, Compare, parse_seconds, parse_size},
    reference::Page,
    scene::path::{self, Change, Edit},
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

#[derive(clap::Args)]
pub struct Loading {
    /// Replace a value or a parameter, such as --set embers.rate=200. VALUE is RON
    #[arg(long = "set", value_name = "PATH=VALUE")]
    values: Vec<String>,
    /// Replace the scene's seed
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    pub rendering: RenderChoices,
    /// Refuse a scene or a frame that would take more memory than this [default: what is free]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
}

impl Loading {
    pub fn unloaded(
        &self,
        source: impl AssetSource + 'static,
        path: &Path,
    ) -> Result<Player, Error> {
        let mut player = Player::unloaded(source, path);
        let seed = self.seed.map(|seed| format!("seed={seed}"));
        player.document.overrides = self
            .values
            .iter()
            .chain(&seed)
            .map(|text| Edit::parse(text, "--set"))
            .collect::<Result<_, _>>()?;
        player.set_memory_budget(self.memory.map(|mebibytes| u64::from(mebibytes) << 20));
        Ok(player)
    }

    pub fn open(&self, path: &Path) -> Result<Player, Error> {
        loaded(self.unloaded(FileSystem, path)?)
    }

    /// A scene of just these effects, as if it were a file in the current folder.
    pub fn with_effects(&self, effects: &[String]) -> Result<Player, Error> {
        let path = Path::new("--effect");
        let mut player = self.unloaded(FileSystem, path)?;
        player.document.loader.assets.lent.insert(
            path.into(),
            Arc::new(File::new(
                path,
                b"Scene(nodes: [PostProcess(name: \"look\")])".into(),
            )),
        );
        for (index, ron) in effects.iter().enumerate() {
            let mut edit = Edit::add("look.effects", ron, "--effect")?;
            // In one stack they run in the order given. A name that is no effect's is reported by
            // the load.
            if let Change::Add(effect) = &mut edit.change
                && effect.get("layer").is_none()
            {
                let _ = path::set_in_effect(effect, &Edit::parse("layer=Scene", "--effect")?);
            }
            player.document.overrides.insert(index, edit);
        }
        loaded(player)
    }

    pub fn offscreen(&self) -> anyhow::Result<Offscreen> {
        let mut offscreen = Offscreen::new(Gpu::headless()?);
        self.rendering.apply_to(&mut offscreen.renderer);
        Ok(offscreen)
    }
}

fn loaded(mut player: Player) -> Result<Player, Error> {
    player.reload()?;
    report(&player, Ok(()));
    Ok(player)
}
