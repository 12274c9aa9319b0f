#![doc = include_str!("../README.md")]
#![deny(missing_docs)]

mod asset;
mod draw;
mod effect;
mod error_log;
mod playing;
mod stage;
mod stage_files;
mod update;

use bevy::{camera::visibility::VisibilitySystems, prelude::*};

pub use asset::EffectScene;
pub use effect::{DespawnWhenEnded, Effect, EffectEnded, EffectSoftness};
pub use fxrun::{self, ParamValue};

/// Loads, plays and draws [`Effect`]s. Add it after `DefaultPlugins`.
pub struct FxrunPlugin;

/// In `PostUpdate`: where each [`Effect`] is read, after transforms and visibility have been propagated.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct FxrunSystems;

impl Plugin for FxrunPlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            update::follow_assets,
            update::advance,
            update::forget_removed,
            update::follow_effects,
            update::fit_cameras,
            update::take_frames,
        );
        let place = FxrunSystems
            .after(TransformSystems::Propagate)
            .after(VisibilitySystems::VisibilityPropagate)
            .after(bevy::camera::CameraUpdateSystems)
            .after(bevy::asset::AssetEventSystems);
        app.init_asset::<EffectScene>()
            .register_asset_loader(asset::SceneLoader)
            .init_resource::<update::Stages>()
            .init_resource::<update::PlayingEffects>()
            .init_resource::<draw::Frames>()
            .init_resource::<EffectSoftness>()
            .configure_sets(PostUpdate, place)
            .add_systems(PostUpdate, systems.chain().in_set(FxrunSystems));
        draw::add_to(app);
    }
}
