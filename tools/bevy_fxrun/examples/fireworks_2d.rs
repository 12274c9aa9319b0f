//! Rockets follow their transforms, burst in their own colours, and despawn themselves.

use bevy::{camera::Hdr, post_process::bloom::Bloom, prelude::*, render::view::Tonemapping};
use bevy_fxrun::{DespawnWhenEnded, Effect, EffectScene, FxrunPlugin};

const GRAVITY: f32 = 420.0;
const SECONDS_BETWEEN_ROCKETS: f32 = 0.5;
/// In degrees. Steps of this size never repeat, and each lands far from the last.
const GOLDEN_ANGLE: f32 = 137.5;

#[derive(Resource)]
struct Launcher {
    scene: Handle<EffectScene>,
    timer: Timer,
    angle: f32,
}

#[derive(Component)]
struct Rocket {
    velocity: Vec2,
    hue: f32,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, FxrunPlugin))
        .insert_resource(ClearColor(Color::srgb(0.13, 0.15, 0.3)))
        .add_systems(Startup, setup)
        .add_systems(Update, (launch, fly))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let scene = assets.load("fireworks.ron");
    commands.spawn((Camera2d, Hdr, Bloom::NATURAL, Tonemapping::AcesFitted));
    commands.spawn(Effect::new(scene.clone()).node("look"));
    commands.insert_resource(Launcher {
        scene,
        timer: Timer::from_seconds(SECONDS_BETWEEN_ROCKETS, TimerMode::Repeating),
        angle: 0.0,
    });
    for house in -11..=11 {
        let height = 150.0 + 70.0 * (house as f32 * 2.3).sin();
        commands.spawn((
            Sprite::from_color(Color::srgb(0.01, 0.01, 0.03), Vec2::new(58.0, height)),
            Transform::from_xyz(house as f32 * 60.0, -360.0, 0.0),
        ));
    }
}

fn launch(mut commands: Commands, mut launcher: ResMut<Launcher>, time: Res<Time>) {
    if !launcher.timer.tick(time.delta()).just_finished() {
        return;
    }
    launcher.angle = (launcher.angle + GOLDEN_ANGLE) % 360.0;
    let (sine, cosine) = launcher.angle.to_radians().sin_cos();
    commands.spawn((
        Effect::new(launcher.scene.clone()).node("rocket"),
        Transform::from_xyz(250.0 * sine, -250.0, 0.0),
        Rocket {
            velocity: Vec2::new(130.0 * sine, 560.0 + 70.0 * cosine),
            hue: launcher.angle,
        },
        DespawnWhenEnded,
    ));
}

fn fly(
    mut commands: Commands,
    mut rockets: Query<(Entity, &mut Rocket, &mut Transform, &mut Effect)>,
    launcher: Res<Launcher>,
    time: Res<Time>,
) {
    for (entity, mut rocket, mut transform, mut effect) in &mut rockets {
        rocket.velocity.y -= GRAVITY * time.delta_secs();
        transform.translation += rocket.velocity.extend(0.0) * time.delta_secs();
        effect.drive("thrust", 0.6 * rocket.velocity.y.max(0.0));
        if rocket.velocity.y > 80.0 {
            continue;
        }
        // Its last sparks fall, and then `DespawnWhenEnded` takes it.
        effect.stop();
        commands.entity(entity).remove::<Rocket>();
        let mut burst = Effect::new(launcher.scene.clone()).node("burst");
        burst.drive_color("tint", Color::hsl(rocket.hue, 1.0, 0.68));
        commands.spawn((burst, *transform, DespawnWhenEnded));
    }
}
