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
    Options, driven,
    particles::{SMOKE, SPARK, add_emitters, grid, random_effect},
    pictures::{VIEW, paint},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    Sparks,
    Smoke,
    Emitters,
    Driven,
    DrivenByFxrun,
    Post,
    Halo,
    Empty,
}

/// Adds the workload's plugins and entities, and returns the image that it renders to.
pub fn add(app: &mut App, o: &Options) -> Handle<Image> {
    let mut target =
        Image::new_target_texture(o.size.x, o.size.y, TextureFormat::Rgba8UnormSrgb, None);
    target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    target.data = None;
    target.copy_on_resize = false;
    let target = app.world_mut().add_asset(target);

    let camera = app
        .world_mut()
        .spawn((
            Camera2d,
            Camera {
                clear_color: Color::BLACK.into(),
                ..default()
            },
            RenderTarget::Image(target.clone().into()),
            Projection::Orthographic(OrthographicProjection {
                scaling_mode: ScalingMode::Fixed {
                    width: VIEW.x,
                    height: VIEW.y,
                },
                ..OrthographicProjection::default_2d()
            }),
            Hdr,
            Msaa::Off,
            Tonemapping::Reinhard,
            DebandDither::Disabled,
        ))
        .id();

    match o.workload {
        Workload::Sparks => {
            add_emitters(
                app,
                random_effect(o.count, 400.0, SPARK),
                &[Vec2::ZERO],
                true,
            );
        }
        Workload::Smoke => {
            add_emitters(
                app,
                random_effect(o.count, 400.0, SMOKE),
                &[Vec2::ZERO],
                true,
            );
        }
        Workload::Emitters => {
            let effect = random_effect(200, 10.0, SPARK);
            add_emitters(app, effect, &grid(o.count), o.shared_asset);
        }
        Workload::Driven => driven::add_with_hanabi(app, o.count),
        Workload::DrivenByFxrun => driven::add_with_fxrun(app, o.count),
        Workload::Post => add_post(app, camera),
        Workload::Halo => add_halo(app, camera),
        Workload::Empty => {}
    }
    target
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
