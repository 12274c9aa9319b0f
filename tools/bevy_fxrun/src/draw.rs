//! The render world's side: draws each stage over each camera that sees it.

use std::collections::BTreeMap;

use bevy::{
    camera::visibility::RenderLayers,
    core_pipeline::schedule::{Core2d, Core2dSystems, Core3d, Core3dSystems},
    ecs::query::QueryData,
    prelude::*,
    render::{
        Extract, RenderApp, RenderStartup,
        camera::ExtractedCamera,
        render_resource::TextureUsages,
        renderer::{RenderContext, RenderQueue, ViewQuery},
        view::{ExtractedView, ViewDepthStencilTexture, ViewTarget},
    },
};
use fxrun::{FrameSnapshot, Renderer, Target};

use crate::{EffectSoftness, error_log::ErrorLog};

/// Of each stage on which anything is playing.
#[derive(Resource, Clone, Default)]
pub struct Frames(pub Vec<(RenderLayers, FrameSnapshot)>);

#[derive(Resource, Default)]
struct Renderers(BTreeMap<RenderLayers, Renderer>);

pub fn add_to(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else {
        return;
    };
    // Before Bevy's own anti-aliasing, bloom and tone mapping, which so act on effects too.
    let in_2d = draw
        .after(Core2dSystems::MainPass)
        .before(Core2dSystems::EarlyPostProcess);
    let in_3d = draw
        .after(Core3dSystems::MainPass)
        .before(Core3dSystems::EarlyPostProcess);
    render_app
        .add_systems(RenderStartup, forget_renderers)
        .add_systems(ExtractSchedule, extract)
        .add_systems(Core2d, in_2d)
        .add_systems(Core3d, in_3d);
}

/// This runs again when Bevy replaces a device that was lost.
fn forget_renderers(mut commands: Commands) {
    commands.insert_resource(Renderers::default());
}

fn extract(
    frames: Extract<Res<Frames>>,
    softness: Extract<Res<EffectSoftness>>,
    mut commands: Commands,
) {
    commands.insert_resource(frames.clone());
    commands.insert_resource(**softness);
}

#[derive(QueryData)]
struct CameraView {
    camera: &'static ExtractedCamera,
    view: &'static ExtractedView,
    target: &'static ViewTarget,
    depth: Option<&'static ViewDepthStencilTexture>,
    layers: Option<&'static RenderLayers>,
}

fn draw(
    view: ViewQuery<CameraView>,
    frames: Res<Frames>,
    softness: Res<EffectSoftness>,
    queue: Res<RenderQueue>,
    mut renderers: ResMut<Renderers>,
    mut context: RenderContext,
    mut log: Local<ErrorLog>,
) {
    let seen = view.into_inner();
    let camera = fxrun::Camera::Matrices {
        view: seen
            .view
            .world_from_view
            .to_matrix()
            .inverse()
            .to_cols_array_2d(),
        projection: seen.view.clip_from_view.to_cols_array_2d(),
    };
    let target = target_of(&seen, softness.0);
    for (layers, frame) in &frames.0 {
        if !seen.layers.unwrap_or_default().intersects(layers) {
            continue;
        }
        let new_renderer = || Renderer::new(context.render_device().wgpu_device(), &queue);
        let renderer = renderers
            .0
            .entry(layers.clone())
            .or_insert_with(new_renderer);
        let mut frame = frame.clone();
        frame.set_camera(Some(camera));
        log.report(frame.draw(renderer, context.command_encoder(), &target));
    }
}

/// The camera's picture, after its samples have been resolved.
fn target_of<'a>(seen: &CameraViewItem<'a, '_>, softness: f32) -> Target<'a> {
    let picture = seen.target.main_texture_view();
    let mut target = Target::new(picture).over(picture);
    // A camera that composites in sRGB has a plain 8-bit picture, which holds encoded values.
    if seen.camera.hdr || seen.target.main_texture_format().is_srgb() {
        target = target.scene_light();
    }
    if let Some(viewport) = &seen.camera.viewport {
        target = target.viewport(
            viewport.physical_position.into(),
            viewport.physical_size.into(),
        );
    }
    // A 2D camera's cannot be read.
    let depth = seen.depth.filter(|depth| {
        depth
            .texture()
            .usage()
            .contains(TextureUsages::TEXTURE_BINDING)
    });
    match depth.and_then(|depth| depth.attachment.depth_stencil_views().depth_only_view()) {
        Some(depth) => target.behind(depth, softness),
        None => target,
    }
}
