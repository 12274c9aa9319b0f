//! A scene as an asset.

use std::path::{Path, PathBuf};

use bevy::{
    asset::{
        AssetLoader, AssetPath, LoadContext, ReadAssetBytesError,
        io::{AssetReaderError, Reader},
    },
    prelude::*,
};
use fxrun::{FetchedFiles, Player};

/// A `.ron` scene that has been proven good, with every file that it names. With Bevy's `file_watcher`,
/// a save of any of them reloads it. A bad save is logged with its line, and the last good one stays.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct EffectScene {
    pub(crate) path: PathBuf,
    pub(crate) files: FetchedFiles,
    /// Those of its `fxrun.toml`.
    pub(crate) asset_dirs: Vec<PathBuf>,
}

#[derive(TypePath)]
pub struct SceneLoader;

impl AssetLoader for SceneLoader {
    type Asset = EffectScene;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<EffectScene> {
        let path = context.path().path().to_owned();
        let mut text = Vec::new();
        reader.read_to_end(&mut text).await?;
        let files = FetchedFiles::default();
        files.put(&path, Some(text));

        let mut player = Player::unloaded(files.clone(), &path);
        loop {
            let loaded = player.reload();
            let wanted = files.take_wanted();
            if wanted.is_empty() {
                loaded?;
                break;
            }
            for file in wanted {
                files.put(&file, fetch(context, &file).await?);
            }
        }
        if !player.warnings().is_empty() {
            warn!("{}", player.warnings());
        }
        Ok(EffectScene {
            path,
            files,
            asset_dirs: player.config().asset_dirs.clone(),
        })
    }

    /// A game may have other RON files. A `Handle<EffectScene>` loads a file of any name.
    fn extensions(&self) -> &[&str] {
        &["fx.ron"]
    }
}

/// From the scene's own asset source. `None` if there is no such file within that.
async fn fetch(context: &mut LoadContext<'_>, file: &Path) -> Result<Option<Vec<u8>>> {
    let source = context.path().source().clone_owned();
    let path = AssetPath::from_path(file).with_source(source);
    if path.is_unapproved() {
        return Ok(None);
    }
    match context.read_asset_bytes(path).await {
        Ok(bytes) => Ok(Some(bytes)),
        Err(ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_))) => Ok(None),
        Err(error) => Err(error.into()),
    }
}
