//! The options of every command that loads a scene, and the player that they give.

use std::{path::Path, sync::Arc};

use crate::{
    AssetSource, Error, FileSystem, Gpu, Offscreen, Player,
    assets::File,
    control::{RenderChoices, report},
    scene::path::{self, Change, Edit},
};

#[derive(clap::Args)]
pub struct Loading {
    /// Replace a value or a parameter, such as --set embers.rate=200. VALUE is RON
    #[arg(long = "set", value_name = "PATH=VALUE")]
    values: Vec<String>,
    /// Choose one of the scene's variants
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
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
        player.document.loader.variant = self.variant.clone();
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
