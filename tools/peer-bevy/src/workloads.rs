//! What is drawn. Keep in step with "Workloads" in README.md.

use std::f32::consts::TAU;

use bevy::{
    asset::RenderAssetUsages,
    camera::{Hdr, RenderTarget, ScalingMode},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    post_process::{
        bloom::{Bloom, BloomPlugin},
        effect_stack::{ChromaticAberration, EffectStackPlugin, LensDistortion, Vignette},
    },
    prelude::*,
    render::{
        render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages},
        view::{ColorGrading, ColorGradingSection},
    },
    sprite::SpritePlugin,
    sprite_render::SpriteRenderPlugin,
};
use bevy_hanabi::{
    AccelModifier, AlphaMode, Attribute, ColorOverLifetimeModifier, EffectAsset, EffectMaterial,
    Gradient, HanabiPlugin, LinearDragModifier, Module, ParticleEffect, ParticleTextureModifier,
    SetAttributeModifier, SetPositionCircleModifier, SetSizeModifier, SetVelocityCircleModifier,
    ShapeDimension, SpawnerSettings,
};
use half::f16;

use crate::Options;

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    Sparks,
    Smoke,
    Emitters,
    Post,
    Halo,
    Empty,
}

/// The world rectangle in view, whatever the size of the target.
const VIEW: Vec2 = Vec2::new(1920.0, 1080.0);
const LIFETIME: f32 = 2.0;

struct Look {
    size: f32,
    born: Vec4,
    dying: Vec4,
    blend: AlphaMode,
}

const SPARK: Look = Look {
    size: 3.0,
    born: Vec4::new(1.0, 0.6, 0.2, 0.05),
    dying: Vec4::new(1.0, 0.1, 0.0, 0.0),
    blend: AlphaMode::Add,
};

const SMOKE: Look = Look {
    size: 48.0,
    born: Vec4::new(0.6, 0.6, 0.6, 0.1),
    dying: Vec4::new(0.6, 0.6, 0.6, 0.0),
    blend: AlphaMode::Blend,
};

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
        Workload::Sparks => add_emitters(app, effect(o.count, 400.0, SPARK), &[Vec2::ZERO], true),
        Workload::Smoke => add_emitters(app, effect(o.count, 400.0, SMOKE), &[Vec2::ZERO], true),
        Workload::Emitters => {
            add_emitters(
                app,
                effect(200, 10.0, SPARK),
                &grid(o.count),
                o.shared_asset,
            );
        }
        Workload::Post => add_post(app, camera),
        Workload::Halo => add_halo(app, camera),
        Workload::Empty => {}
    }
    target
}

/// An emitter that settles at `live` particles, born in a disc of the given radius.
fn effect(live: u32, radius: f32, look: Look) -> EffectAsset {
    let mut m = Module::default();
    let (center, axis) = (m.lit(Vec3::ZERO), m.lit(Vec3::Z));
    let position = SetPositionCircleModifier {
        center,
        axis,
        radius: m.lit(radius),
        dimension: ShapeDimension::Volume,
    };
    let (slowest, fastest) = (m.lit(20.0), m.lit(120.0));
    let velocity = SetVelocityCircleModifier {
        center,
        axis,
        speed: m.uniform(slowest, fastest),
    };
    let age = SetAttributeModifier::new(Attribute::AGE, m.lit(0.0));
    let lifetime = SetAttributeModifier::new(Attribute::LIFETIME, m.lit(LIFETIME));
    let gravity = AccelModifier::constant(&mut m, Vec3::new(0.0, -40.0, 0.0));
    let drag = LinearDragModifier::constant(&mut m, 0.2);
    let sprite = ParticleTextureModifier::new(m.lit(0u32));
    m.add_texture_slot("sprite");

    // Size and colour are render modifiers, so a particle stores 32 bytes and no more.
    let rate = SpawnerSettings::rate((live as f32 / LIFETIME).into());
    EffectAsset::new(live, rate, m)
        .with_alpha_mode(look.blend)
        .init(position)
        .init(velocity)
        .init(age)
        .init(lifetime)
        .update(gravity)
        .update(drag)
        .render(SetSizeModifier {
            size: Vec3::splat(look.size).into(),
        })
        .render(ColorOverLifetimeModifier::new(Gradient::linear(
            look.born, look.dying,
        )))
        .render(sprite)
}

/// The centres of the first `n` cells of a near-square grid over the view, from the top left.
fn grid(n: u32) -> Vec<Vec2> {
    let columns = (n as f32 * VIEW.x / VIEW.y).sqrt().ceil() as u32;
    let cells = UVec2::new(columns, n.div_ceil(columns)).as_vec2();
    (0..n)
        .map(|i| (UVec2::new(i % columns, i / columns).as_vec2() + 0.5) / cells)
        .map(|uv| Vec2::new(uv.x - 0.5, 0.5 - uv.y) * VIEW)
        .collect()
}

fn add_emitters(app: &mut App, effect: EffectAsset, places: &[Vec2], shared_asset: bool) {
    app.add_plugins(HanabiPlugin);
    let world = app.world_mut();
    let sprite = world.add_asset(soft_disc());
    let shared = shared_asset.then(|| world.add_asset(effect.clone()));
    for (seed, place) in (1..).zip(places) {
        let handle = shared
            .clone()
            .unwrap_or_else(|| world.add_asset(effect.clone()));
        world.spawn((
            ParticleEffect {
                handle,
                prng_seed: Some(seed),
            },
            EffectMaterial {
                images: vec![sprite.clone()],
            },
            Transform::from_translation(place.extend(0.0)),
        ));
    }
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

/// Builds an image from a function of the texel centre, in 0..1 from the top left.
fn paint<const BYTES: usize>(
    size: UVec2,
    format: TextureFormat,
    texel: impl Fn(Vec2) -> [u8; BYTES],
) -> Image {
    let mut data = Vec::with_capacity(size.element_product() as usize * BYTES);
    for y in 0..size.y {
        for x in 0..size.x {
            data.extend(texel((UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2()));
        }
    }
    let extent = Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    };
    let usage = RenderAssetUsages::RENDER_WORLD;
    Image::new(extent, TextureDimension::D2, data, format, usage)
}

fn soft_disc() -> Image {
    paint(UVec2::splat(32), TextureFormat::Rgba8Unorm, |uv| {
        let alpha = (1.0 - (uv * 2.0 - 1.0).length()).max(0.0).powi(2);
        [255, 255, 255, (alpha * 255.0).round() as u8]
    })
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
