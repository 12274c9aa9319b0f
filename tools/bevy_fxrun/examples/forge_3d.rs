//! Effects among meshes, in metres, with Bevy's HDR, MSAA and bloom.

use std::f32::consts::TAU;

use bevy::{
    camera::Hdr, post_process::bloom::Bloom, prelude::*, render::view::Tonemapping,
    time::common_conditions::on_timer,
};
use bevy_fxrun::{DespawnWhenEnded, Effect, FxrunPlugin};

const ANVIL_TOP: Vec3 = Vec3::new(1.9, 0.6, 0.6);

#[derive(Component)]
struct Fire;

#[derive(Component)]
struct Orbit;

fn main() {
    let every_blow = on_timer(std::time::Duration::from_secs_f32(1.1));
    App::new()
        .add_plugins((DefaultPlugins, FxrunPlugin))
        .insert_resource(ClearColor(Color::srgb(0.11, 0.12, 0.22)))
        .add_systems(Startup, (build_room, light_effects))
        .add_systems(Update, (circle, work_bellows, strike.run_if(every_blow)))
        .run();
}

fn build_room(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Camera3d::default(),
        Hdr,
        Bloom::NATURAL,
        Tonemapping::AcesFitted,
        Transform::from_xyz(0.0, 2.4, 6.5).looking_at(Vec3::Y, Vec3::Y),
    ));
    let stone = materials.add(StandardMaterial {
        base_color: Color::srgb(0.45, 0.43, 0.45),
        perceptual_roughness: 0.9,
        ..default()
    });
    let mut place = |mesh: Mesh, at: Vec3| {
        commands.spawn((
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(stone.clone()),
            Transform::from_translation(at),
        ));
    };
    place(
        Cylinder::new(5.0, 0.2).mesh().resolution(96).into(),
        -0.1 * Vec3::Y,
    );
    place(Cylinder::new(0.5, 0.6).into(), 0.3 * Vec3::Y);
    place(Cuboid::new(0.8, 0.6, 0.4).into(), ANVIL_TOP.with_y(0.3));
    for pillar in [0.1, 0.24, 0.42, 0.58, 0.72, 0.88] {
        let around = 3.0 * Vec2::from_angle(TAU * (pillar + 0.25) - 0.2);
        place(
            Cuboid::new(0.35, 3.0, 0.35).into(),
            Vec3::new(around.x, 1.5, around.y),
        );
    }
}

fn light_effects(mut commands: Commands, assets: Res<AssetServer>) {
    let effect = |node: &str| Effect::new(assets.load("forge.ron")).node(node);
    let light = |color: Color, intensity: f32| PointLight {
        color,
        intensity,
        ..default()
    };
    commands.spawn((Fire, effect("fire"), Transform::from_xyz(0.0, 0.5, 0.0)));
    commands.spawn((
        light(Color::srgb(1.0, 0.6, 0.3), 260_000.0),
        Transform::from_xyz(0.0, 1.6, 0.0),
    ));
    let wisp = (
        effect("wisp"),
        light(Color::srgb(0.3, 0.6, 1.0), 60_000.0),
        Transform::from_xyz(3.6, 1.5, 0.0),
    );
    commands
        .spawn((Orbit, Transform::default(), Visibility::default()))
        .with_child(wisp);
}

/// The wisp is a child, and so follows.
fn circle(mut orbit: Single<&mut Transform, With<Orbit>>, time: Res<Time>) {
    orbit.rotation = Quat::from_rotation_z(0.2) * Quat::from_rotation_y(time.elapsed_secs());
}

fn work_bellows(mut fire: Single<&mut Effect, With<Fire>>, time: Res<Time>) {
    fire.drive("heat", 60.0 + 30.0 * (1.5 * time.elapsed_secs()).sin());
}

fn strike(mut commands: Commands, assets: Res<AssetServer>) {
    let sparks = Effect::new(assets.load("forge.ron")).node("blow");
    commands.spawn((
        sparks,
        Transform::from_translation(ANVIL_TOP),
        DespawnWhenEnded,
    ));
}
