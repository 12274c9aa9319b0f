//! One player for all the effects on the same render layers, so that they are sorted and drawn together.

use bevy::prelude::*;
use fxrun::{Error, Player};

use crate::{
    Effect, EffectScene,
    stage_files::{Contents, Include, ROOT_SCENE, StageFiles},
};

pub struct Stage {
    pub player: Player,
    /// Of the effects that are playing on it.
    pub count: usize,
    files: StageFiles,
    names_so_far: u64,
}

impl Stage {
    pub fn new() -> Self {
        let files = StageFiles::default();
        Self {
            player: Player::unloaded(files.clone(), ROOT_SCENE),
            count: 0,
            files,
            names_so_far: 0,
        }
    }

    /// The name of the node that includes this effect's scene, which is added if need be.
    pub fn include(&mut self, effect: &Effect, scene: &EffectScene) -> Result<String, Error> {
        let id = effect.scene.id();
        let is_alike = |known: &Include| known.id == id && known.written == effect.written;
        for (name, known) in &self.files.contents().includes {
            if is_alike(known) {
                return Ok(name.clone());
            }
        }
        self.names_so_far += 1;
        let name = format!("fx{}", self.names_so_far);
        let include = Include {
            id,
            scene: scene.clone(),
            written: effect.written.clone(),
        };
        self.change(|contents| _ = contents.includes.insert(name.clone(), include))?;
        Ok(name)
    }

    /// Effects that are playing go on, as the new scene has them. `None` lets go of the asset.
    pub fn replace(
        &mut self,
        id: AssetId<EffectScene>,
        scene: Option<&EffectScene>,
    ) -> Result<(), Error> {
        let is_used = self
            .files
            .contents()
            .includes
            .values()
            .any(|known| known.id == id);
        if !is_used {
            return Ok(());
        }
        self.change(|contents| match scene {
            Some(scene) => {
                for known in contents
                    .includes
                    .values_mut()
                    .filter(|known| known.id == id)
                {
                    known.scene = scene.clone();
                }
            }
            None => contents.includes.retain(|_, known| known.id != id),
        })
    }

    pub fn fit(&mut self, view_size: UVec2) -> Result<(), Error> {
        if self.files.contents().view_size == Some(view_size) {
            return Ok(());
        }
        self.change(|contents| contents.view_size = Some(view_size))
    }

    /// A change that is refused is undone, so that it cannot spoil the next one.
    fn change(&mut self, edit: impl FnOnce(&mut Contents)) -> Result<(), Error> {
        let before = self.files.contents().clone();
        edit(&mut self.files.contents());
        let loaded = self.player.reload();
        if loaded.is_err() {
            *self.files.contents() = before;
        }
        loaded
    }
}
