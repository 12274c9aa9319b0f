//! Loading and reloading.

use bevy::{asset::LoadState, prelude::*};
use bevy_fxrun::{Effect, EffectScene};

use super::{game::*, *};

fn part(color: &str) -> String {
    format!(
        "\u{feff}Scene(nodes: [\r\nRect(size: 16, position: Keys([(0, (0, 0)), (1, (40, 0))]), color: {color})])"
    )
}

#[test]
fn a_save_of_an_include_or_a_texture_shows_in_what_is_playing_and_a_bad_one_does_not() {
    let mut game = Game::new(&[
        ("my fx/main.ron", br#"Scene(nodes: [Include(file: "../part.ron"), Sprite(texture: "art.PNG", position: (-40, 0))])"#),
        ("my fx/fxrun.toml", br#"asset_dirs = ["pictures"]"#),
        ("my fx/pictures/art.PNG", &plain_png(BLUE)),
        ("part.ron", part(r#""red""#).as_bytes()),
    ]);
    game.camera(Camera2d);
    let scene = game.load("my fx/main.ron");
    game.spawn(Effect::new(scene.clone()));
    game.run(1.0);
    assert_eq!([game.at(40, 0), game.at(-40, 0)], [RED, BLUE]);

    // It stays where its clock has brought it.
    game.save("part.ron", part(r#""lime""#));
    game.until(|game| game.at(40, 0) == GREEN);
    game.save("my fx/pictures/art.PNG", plain_png(WHITE));
    game.until(|game| game.at(-40, 0) == WHITE);

    game.save("part.ron", part(r#""lme""#));
    game.until(|game| game.server().load_state(&scene).is_failed());
    let LoadState::Failed(error) = game.server().load_state(&scene) else {
        unreachable!()
    };
    assert!(error.to_string().contains("part.ron:2:"), "{error}");
    assert_eq!([game.at(40, 0), game.at(-40, 0)], [GREEN, WHITE]);
    game.save("part.ron", part(r#""blue""#));
    game.until(|game| game.at(40, 0) == BLUE);
}

#[test]
fn an_effect_waits_for_its_scene_which_is_freed_after_it() {
    let other = ("other.ron", SQUARE.1);
    let mut game = Game::new(&[SQUARE, other]);
    game.camera(Camera2d);
    let scene = game.server().load(SQUARE.0);
    let effect = game.spawn(Effect::new(scene).with("color", [0.0, 0.0, 1.0]));
    game.until(|game| game.at(0, 0) == BLUE);
    game.entity(effect).despawn();
    game.until(|game| {
        game.app
            .world()
            .resource::<Assets<EffectScene>>()
            .is_empty()
    });
    let scene = game.load(other.0);
    game.spawn(Effect::new(scene).with("color", [0.0, 1.0, 0.0]));
    assert_eq!(game.at(0, 0), GREEN);
}

#[test]
fn a_scene_cannot_read_outside_the_assets() {
    let outside = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    std::fs::write(&outside, plain_png(RED)).unwrap();
    let relative = std::path::Path::new("..").join(outside.path().file_name().unwrap());
    for path in [outside.path(), &relative] {
        let text = format!("Scene(nodes: [Sprite(texture: {path:?})])");
        let mut game = Game::new(&[("out.ron", text.as_bytes())]);
        let scene: Handle<EffectScene> = game.server().load("out.ron");
        game.until(|game| game.server().load_state(&scene).is_failed());
    }
}
