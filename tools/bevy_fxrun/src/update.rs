//! The main world's systems, in the order in which they run.

use std::collections::BTreeMap;

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity::EntityHashMap, query::QueryData},
    prelude::*,
    render::render_resource::TextureUsages,
};
use fxrun::Error;

use crate::{
    DespawnWhenEnded, Effect, EffectEnded, EffectScene,
    draw::Frames,
    effect::Progress,
    error_log::ErrorLog,
    playing::{Playing, Wanted},
    stage::Stage,
};

#[derive(Resource, Default)]
pub struct Stages(BTreeMap<RenderLayers, Stage>);

/// Each entity whose effect has started, with the layers of its stage.
#[derive(Resource, Default)]
pub struct PlayingEffects(EntityHashMap<(RenderLayers, Playing)>);

pub fn follow_assets(
    mut events: MessageReader<AssetEvent<EffectScene>>,
    scenes: Res<Assets<EffectScene>>,
    mut stages: ResMut<Stages>,
) {
    for event in events.read() {
        let (&AssetEvent::Modified { id } | &AssetEvent::Removed { id }) = event else {
            continue;
        };
        for stage in stages.0.values_mut() {
            if let Err(error) = stage.replace(id, scenes.get(id)) {
                error!("{error}");
            }
        }
    }
}

pub fn advance(time: Res<Time>, mut stages: ResMut<Stages>) {
    for stage in stages.0.values_mut() {
        stage.player.advance(time.delta_secs_f64());
    }
}

pub fn forget_removed(
    mut removed: RemovedComponents<Effect>,
    mut stages: ResMut<Stages>,
    mut playing: ResMut<PlayingEffects>,
) {
    for entity in removed.read() {
        playing.remove(entity, &mut stages);
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct EffectQuery {
    entity: Entity,
    effect: &'static mut Effect,
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
    despawns: Has<DespawnWhenEnded>,
}

pub fn follow_effects(
    mut effects: Query<EffectQuery>,
    scenes: Res<Assets<EffectScene>>,
    mut stages: ResMut<Stages>,
    mut playing: ResMut<PlayingEffects>,
    mut commands: Commands,
    mut log: Local<ErrorLog>,
) {
    for mut item in &mut effects {
        let entity = item.entity;
        let effect = item.effect.bypass_change_detection();
        let layers = item.layers.unwrap_or_default();
        let known = playing.0.get(&entity);
        let goes_on =
            effect.progress == Progress::Playing && known.is_some_and(|(own, _)| own == layers);
        if effect.progress == Progress::Ended {
            continue;
        }
        if !goes_on {
            playing.remove(entity, &mut stages);
        }
        let Some(scene) = scenes.get(&effect.scene) else {
            continue;
        };

        let wanted = Wanted {
            effect,
            transform: item.transform,
            is_visible: item.visibility.get(),
        };
        if !goes_on {
            log.report(playing.start(entity, layers, scene, &wanted, &mut stages));
        }
        let is_alive = playing.follow(entity, &wanted, &mut stages, &mut log);
        effect.triggers.clear();
        if is_alive {
            effect.progress = Progress::Playing;
            continue;
        }
        effect.progress = Progress::Ended;
        playing.remove(entity, &mut stages);
        commands.trigger(EffectEnded { entity });
        if item.despawns {
            commands.entity(entity).try_despawn();
        }
    }
}

impl PlayingEffects {
    fn start(
        &mut self,
        entity: Entity,
        layers: &RenderLayers,
        scene: &EffectScene,
        wanted: &Wanted,
        stages: &mut Stages,
    ) -> Result<(), Error> {
        let stage = stages.0.entry(layers.clone()).or_insert_with(Stage::new);
        let include = stage.include(wanted.effect, scene)?;
        let started = Playing::start(&mut stage.player, include, wanted)?;
        self.0.insert(entity, (layers.clone(), started));
        stage.count += 1;
        Ok(())
    }

    /// Returns whether anything is left of it.
    fn follow(
        &mut self,
        entity: Entity,
        wanted: &Wanted,
        stages: &mut Stages,
        log: &mut ErrorLog,
    ) -> bool {
        let Some((layers, playing)) = self.0.get_mut(&entity) else {
            return false;
        };
        let stage = stages.0.get_mut(layers);
        let Some(stage) = stage.filter(|stage| stage.player.is_alive(playing.instance)) else {
            return false;
        };
        playing.follow(&mut stage.player, wanted, |outcome| log.report(outcome));
        true
    }

    fn remove(&mut self, entity: Entity, stages: &mut Stages) {
        if let Some((layers, playing)) = self.0.remove(&entity)
            && let Some(stage) = stages.0.get_mut(&layers)
        {
            stage.count -= 1;
            // It fails only for one that has ended by itself.
            let _ = stage.player.remove_instance(playing.instance);
        }
    }
}

/// Makes the cameras' depth readable, and has each stage count in its largest camera's logical pixels.
pub fn fit_cameras(
    cameras: Query<(&Camera, Option<&RenderLayers>)>,
    mut cameras_3d: Query<&mut Camera3d>,
    mut stages: ResMut<Stages>,
    mut log: Local<ErrorLog>,
) {
    for mut camera in &mut cameras_3d {
        let usages = TextureUsages::from(camera.depth_texture_usages);
        if !usages.contains(TextureUsages::TEXTURE_BINDING) {
            camera.depth_texture_usages = (usages | TextureUsages::TEXTURE_BINDING).into();
        }
    }
    for (layers, stage) in &mut stages.0 {
        let sizes = cameras
            .iter()
            .filter(|(camera, seen)| {
                camera.is_active && seen.unwrap_or_default().intersects(layers)
            })
            .filter_map(|(camera, _)| camera.logical_viewport_size())
            .map(|size| size.round().as_uvec2().max(UVec2::ONE));
        if let Some(largest) = sizes.max_by_key(|size| size.element_product()) {
            log.report(stage.fit(largest));
        }
    }
}

pub fn take_frames(mut stages: ResMut<Stages>, mut frames: ResMut<Frames>) {
    let busy = stages.0.iter_mut().filter(|(_, stage)| stage.count > 0);
    let snapshots = busy.map(|(layers, stage)| (layers.clone(), stage.player.take_snapshot()));
    frames.0 = snapshots.collect();
}
