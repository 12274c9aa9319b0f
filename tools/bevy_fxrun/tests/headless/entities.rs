//! What a game's systems do to an effect.

use bevy::prelude::*;
use bevy_fxrun::{DespawnWhenEnded, Effect, EffectEnded};

use super::{game::*, *};

const PARTS: (&str, &[u8]) = (
    "parts.ron",
    br#"Scene(nodes: [
        Emitter(name: "puff", looping: false, burst_count: 1, lifetime: 0.5, shape: Point, speed: 0, texture: Square,
            start_size: 16, end_color: "white"),
        Group(name: "gun", children: [
            Rect(size: 4, color: "red"),
            Include(name: "flash", file: "square.ron", position: (30, 0), play_on_start: false),
            Emitter(rate: 40, lifetime: 0.5, position: (-30, 0), shape: Point, speed: 0, texture: Square, start_size: 16),
        ]),
    ])"#,
);

#[derive(Resource, Default)]
struct Ended(Vec<Entity>);

fn game() -> Game {
    let mut game = Game::new(&[SQUARE, PARTS]);
    game.camera(Camera2d);
    game.app.init_resource::<Ended>();
    game.app
        .add_observer(|ended: On<EffectEnded>, mut all: ResMut<Ended>| all.0.push(ended.entity));
    game
}

fn ended(game: &Game) -> &[Entity] {
    &game.app.world().resource::<Ended>().0
}

#[test]
fn it_follows_its_parents_transform_and_visibility_and_goes_with_it() {
    let mut game = game();
    let scene = game.load(SQUARE.0);
    let parent = game.spawn((Transform::default(), Visibility::default()));
    game.spawn((
        Effect::new(scene),
        Transform::from_xyz(20.0, 0.0, 0.0),
        ChildOf(parent),
    ));
    assert_eq!([game.at(20, 0), game.at(0, 40)], [RED, BLACK]);
    let turned = Transform::from_rotation(Quat::from_rotation_z(90_f32.to_radians()));
    game.entity(parent)
        .insert(turned.with_scale(Vec3::splat(2.0)));
    game.run(0.05);
    assert_eq!(
        [game.at(20, 0), game.at(14, 40), game.at(18, 40)],
        [BLACK, RED, BLACK]
    );
    game.entity(parent).insert(Visibility::Hidden);
    assert_eq!(game.at(0, 40), BLACK);
    game.run(1.0);
    game.entity(parent).insert(Visibility::Visible);
    assert_eq!(game.at(0, 40), RED);
    game.entity(parent).despawn();
    assert_eq!(game.at(0, 40), BLACK);
}

#[test]
fn each_has_its_own_values_and_order() {
    let mut game = game();
    let scene = game.load(SQUARE.0);
    let left = game.spawn((
        Effect::new(scene.clone()),
        Transform::from_xyz(-6.0, 0.0, 0.0),
    ));
    let right = game.spawn((
        Effect::new(scene.clone()).with("color", [0.0, 0.0, 1.0]),
        Transform::from_xyz(6.0, 0.0, 0.0),
    ));
    game.spawn((
        Effect::new(scene).written("color", r#""white""#),
        Transform::from_xyz(0.0, 40.0, 0.0),
    ));
    assert_eq!(
        [game.at(-10, 0), game.at(10, 0), game.at(0, 40)],
        [RED, BLUE, WHITE]
    );
    game.change(left, |effect| {
        effect.drive("no such thing", 1.0);
        effect.drive_color("color", LinearRgba::GREEN);
        effect.order = 1.0;
    });
    game.run(0.05);
    assert_eq!(
        [game.at(-10, 0), game.at(0, 0), game.at(10, 0)],
        [GREEN, GREEN, BLUE]
    );
    game.change(right, |effect| effect.order = 2.0);
    game.run(0.05);
    assert_eq!(game.at(0, 0), BLUE);
}

#[test]
fn an_ended_one_says_so_once_and_can_despawn_itself_or_play_again() {
    let mut game = game();
    let puff = Effect::new(game.load(PARTS.0)).node("puff");
    let kept = game.spawn(puff.clone());
    let gone = game.spawn((puff.clone(), DespawnWhenEnded));
    let paused = game.spawn((puff.clone(), Transform::from_xyz(40.0, 0.0, 0.0)));
    game.run(0.4);
    assert_eq!((game.at(0, 0), ended(&game).len()), (WHITE, 0));
    game.change(paused, |effect| effect.speed = 0.0);
    game.run(1.0);
    assert_eq!([game.at(0, 0), game.at(40, 0)], [BLACK, WHITE]);
    assert!(
        ended(&game).len() == 2 && ended(&game).contains(&kept) && ended(&game).contains(&gone)
    );
    assert!(game.app.world().get_entity(gone).is_err());
    game.entity(kept).insert(puff);
    game.run(0.1);
    assert_eq!(game.at(0, 0), WHITE);
}

#[test]
fn it_takes_triggers_and_runs_out_after_a_stop() {
    let mut game = game();
    let scene = game.load(PARTS.0);
    let gun = game.spawn(Effect::new(scene).node("gun"));
    game.run(0.5);
    assert_eq!(
        [game.at(0, 0), game.at(30, 0), game.at(-30, 0)],
        [RED, BLACK, WHITE]
    );
    game.change(gun, |effect| effect.trigger("flash"));
    game.run(0.1);
    assert_eq!(game.at(30, 0), RED);
    game.change(gun, Effect::stop);
    game.run(0.1);
    assert_eq!((game.at(-30, 0), ended(&game)), (WHITE, &[][..]));
    game.run(0.6);
    assert_eq!((game.at(-30, 0), ended(&game)), (BLACK, &[gun][..]));
}

#[test]
fn one_that_cannot_be_played_ends_and_harms_no_other() {
    let mut game = game();
    let square = Effect::new(game.load(SQUARE.0));
    let wrong = [
        square.clone().node("none"),
        square.clone().written("side", "oops("),
    ]
    .map(|effect| game.spawn(effect));
    game.run(0.1);
    game.spawn(square);
    assert_eq!((game.at(0, 0), ended(&game)), (RED, &wrong[..]));
}
