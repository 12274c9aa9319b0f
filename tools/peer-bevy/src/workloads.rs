//! What is drawn. Keep in step with "Workloads" in README.md.

use std::f32::consts::TAU;

use bevy::{
    camera::{Hdr, RenderTarget, ScalingMode},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    post_process::{
        bloom::{Bloom, BloomPlugin},
        effect_stack::{ChromaticAberration, EffectStackPlugin, LensDistortion, Vignette},
    },
    prelude::*,
    render::{
        render_resource::{TextureFormat, TextureUsages},
        view::{ColorGrading, ColorGradingSection},
    },
    sprite::SpritePlugin,
    sprite_render::SpriteRenderPlugin,
};
use half::f16;

use crate::{
    Options, driven, meshes,
    particles::{PUFF, SMOKE, SPARK, add_emitters, grid, random_effect},
    pictures::{VIEW, mipmapped, paint, soft_disc},
    trails,
};

const BACKGROUND: LinearRgba = LinearRgba::rgb(0.01, 0.02, 0.04);

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    Sparks,
    Smoke,
    Textured,
    Trails,
    Meshes,
    Emitters,
    Driven,
    DrivenByFxrun,
    Post,
    Halo,
    Empty,
}

/// Adds the workload's plugins and entities, and returns the image that it renders to.
pub fn add(app: &mut App, o: &Options) -> Result<Handle<Image>, String> {
    let mut target =
        Image::new_target_texture(o.size.x, o.size.y, TextureFormat::Rgba8UnormSrgb, None);
    target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    target.data = None;
    target.copy_on_resize = false;
    let target = app.world_mut().add_asset(target);

    let camera = spawn_camera(app.world_mut(), o.workload, target.clone());

    let mut add_one = |look, sprite| {
        let effect = random_effect(o.count, 400.0, look);
        add_emitters(app, effect, sprite, &[Vec2::ZERO], true);
    };
    match o.workload {
        Workload::Sparks => add_one(SPARK, soft_disc()),
        Workload::Smoke => add_one(SMOKE, soft_disc()),
        Workload::Textured => {
            let path = o.texture.as_ref().ok_or("`textured` needs --texture")?;
            add_one(PUFF, mipmapped(path)?);
        }
        Workload::Emitters => {
            let effect = random_effect(200, 10.0, SPARK);
            add_emitters(app, effect, soft_disc(), &grid(o.count), o.shared_asset);
        }
        Workload::Trails => trails::add(app, o.count),
        Workload::Meshes => meshes::add(app, o.count),
        Workload::Driven => driven::add_with_hanabi(app, o.count),
        Workload::DrivenByFxrun => driven::add_with_fxrun(app, o.count),
        Workload::Post => add_post(app, camera),
        Workload::Halo => add_halo(app, camera),
        Workload::Empty => {}
    }
    Ok(target)
}

fn spawn_camera(world: &mut World, workload: Workload, target: Handle<Image>) -> Entity {
    // The halo's width is measured over black.
    let background = match workload {
        Workload::Halo => LinearRgba::BLACK,
        _ => BACKGROUND,
    };
    // Only a 3D camera writes depth. fxrun smooths the edges of meshes with four samples.
    let mut camera = match workload {
        Workload::Meshes => world.spawn((Camera3d::default(), Msaa::Sample4)),
        _ => world.spawn((Camera2d, Msaa::Off)),
    };
    camera.insert((
        Camera {
            clear_color: Color::from(background).into(),
            ..default()
        },
        RenderTarget::Image(target.into()),
        Projection::Orthographic(OrthographicProjection {
            scaling_mode: ScalingMode::Fixed {
                width: VIEW.x,
                height: VIEW.y,
            },
            ..OrthographicProjection::default_2d()
        }),
        Hdr,
        Tonemapping::Reinhard,
        DebandDither::Disabled,
    ));
    camera.id()
}

/// The bloom of `post` alone, around one bright square, so that its width can be measured.
fn add_halo(app: &mut App, camera: Entity) {
    app.add_plugins((BloomPlugin, SpritePlugin, SpriteRenderPlugin));
    let world = app.world_mut();
    world.spawn(Sprite::from_color(
        LinearRgba::rgb(1000.0, 1000.0, 1000.0),
        Vec2::splat(40.0),
    ));
    world.entity_mut(camera).insert(Bloom::NATURAL);
}

fn add_post(app: &mut App, camera: Entity) {
    app.add_plugins((
        BloomPlugin,
        EffectStackPlugin,
        SpritePlugin,
        SpriteRenderPlugin,
    ));
    let world = app.world_mut();
    let image = world.add_asset(test_picture());
    world.spawn(Sprite {
        image,
        custom_size: Some(VIEW),
        ..default()
    });
    let grade = ColorGradingSection {
        saturation: 1.2,
        contrast: 1.1,
        ..default()
    };
    world.entity_mut(camera).insert((
        Bloom::NATURAL,
        LensDistortion::default(),
        ChromaticAberration::default(),
        Vignette::default(),
        ColorGrading::with_identical_sections(default(), grade),
        Tonemapping::AcesFitted,
    ));
}

/// A colour ramp under a checkerboard, with five spots far brighter than white.
fn test_picture() -> Image {
    let spots: [Vec2; 5] = std::array::from_fn(|i| Vec2::from_angle(i as f32 * TAU / 5.0) * 300.0);
    paint(VIEW.as_uvec2(), TextureFormat::Rgba16Float, |uv| {
        let world = Vec2::new(uv.x - 0.5, 0.5 - uv.y) * VIEW;
        let square = (uv * VIEW / 120.0).as_uvec2();
        let colour = if spots.iter().any(|s| s.distance_squared(world) < 400.0) {
            Vec3::new(20.0, 16.0, 12.0)
        } else if square.element_sum().is_multiple_of(2) {
            Vec3::new(uv.x, uv.y, 1.0 - uv.x)
        } else {
            Vec3::new(uv.x, uv.y, 1.0 - uv.x) * 0.5
        };
        let halves = colour.extend(1.0).to_array().map(f16::from_f32);
        std::array::from_fn::<u8, 8, _>(|i| halves[i / 2].to_le_bytes()[i % 2])
    })
}
