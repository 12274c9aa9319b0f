//! What each kind of camera shows.

use bevy::{
    camera::{Hdr, Viewport, visibility::RenderLayers},
    prelude::*,
};
use bevy_fxrun::Effect;

use super::{game::*, *};

/// Nothing in it is left to chance, since an instance has a seed of its own.
const SHOW: (&str, &[u8]) = (
    "show.ron",
    br##"Scene(size: (128, 128), nodes: [Group(name: "all", children: [
        Rect(size: (30, 12), position: (-20, 25), rotation: Keys([(0, 0), (1, 90)]), color: "#28f", effects: [Glow(distance: 8)]),
        Emitter(looping: false, burst_count: 9, shape: Circle(radius: 1, inner_radius: 1), distribution: Even, speed: 70,
            gravity: (0, -40), lifetime: 1, start_size: 24, start_color: "orange"),
    ])])"##,
);

fn camera_3d() -> impl Bundle {
    let lens = PerspectiveProjection {
        fov: 40_f32.to_radians(),
        ..default()
    };
    let place = Transform::from_xyz(0.0, 0.0, 200.0);
    (Camera3d::default(), Projection::from(lens), place)
}

#[test]
fn in_2d_it_is_what_fxrun_renders_with_any_hdr_and_msaa() {
    let mut game = Game::new(&[SHOW]);
    let camera = game.camera(Camera2d);
    let scene = game.load(SHOW.0);
    game.spawn((Effect::new(scene), Transform::from_xyz(10.0, -5.0, 0.0)));
    game.run(0.5);
    let wanted = game.rendered(SHOW.0, &["--time", "0.5", "--set", "all.position=(10, -5)"]);
    for msaa in [Msaa::Off, Msaa::Sample4] {
        game.entity(camera).insert(msaa).remove::<Hdr>();
        assert_alike(&game.picture(), &wanted);
        game.entity(camera).insert(Hdr);
        assert_alike(&game.picture(), &wanted);
    }
}

#[test]
fn in_3d_it_is_what_fxrun_renders() {
    let mut game = Game::new(&[SHOW]);
    let camera = game.camera((camera_3d(), Hdr));
    game.entity(camera)
        .insert(Transform::from_xyz(90.0, 50.0, 160.0).looking_at(Vec3::ZERO, Vec3::Y));
    let scene = game.load(SHOW.0);
    game.spawn(Effect::new(scene));
    game.run(0.5);
    let same_camera = "camera=(position: (90, 50, 160), look_at: (0, 0, 0), fov: 40)";
    assert_alike(
        &game.picture(),
        &game.rendered(SHOW.0, &["--time", "0.5", "--set", same_camera]),
    );
}

#[test]
fn a_mesh_hides_the_part_that_is_behind_it() {
    let mut game = Game::new(&[SQUARE]);
    let camera = game.camera(camera_3d());
    let mesh = game.add::<Mesh>(Cuboid::new(40.0, 40.0, 1.0));
    let unlit = StandardMaterial {
        base_color: LinearRgba::BLUE.into(),
        unlit: true,
        ..default()
    };
    let material = game.add::<StandardMaterial>(unlit);
    game.spawn((
        Mesh3d(mesh),
        MeshMaterial3d(material),
        Transform::from_xyz(20.0, 0.0, 20.0),
    ));
    game.until(|game| game.at(10, 0) == BLUE);
    let scene = game.load(SQUARE.0);
    let effect = game.spawn(Effect::new(scene).with_unit(3.0));
    for msaa in [Msaa::Off, Msaa::Sample4] {
        game.entity(camera).insert(msaa);
        game.entity(effect).insert(Transform::IDENTITY);
        game.run(0.1);
        assert_eq!([game.at(-10, 0), game.at(10, 0)], [RED, BLUE]);
        game.entity(effect)
            .insert(Transform::from_xyz(0.0, 0.0, 40.0));
        game.run(0.1);
        assert_eq!(
            [game.at(-10, 0), game.at(10, 0), game.at(34, 0)],
            [RED, RED, BLUE]
        );
    }
}

#[test]
fn light_above_white_reaches_bevys_tone_mapping() {
    let mut game = Game::new(&[SQUARE]);
    let camera = game.camera((Camera2d, Hdr));
    game.entity(camera)
        .insert(bevy::render::view::Tonemapping::Reinhard);
    let scene = game.load(SQUARE.0);
    game.spawn(Effect::new(scene).with("color", [4.0, 4.0, 4.0]));
    // 4 / (1 + 4), encoded.
    assert!(game.at(0, 0)[0].abs_diff(231) <= 1, "{:?}", game.at(0, 0));
}

#[test]
fn each_viewport_shows_its_own_layers() {
    let mut game = Game::new(&[SQUARE]);
    for (side, layers) in [
        (0, RenderLayers::layer(0)),
        (1, RenderLayers::from_layers(&[0, 1])),
    ] {
        let viewport = Viewport {
            physical_position: UVec2::new(side * SIDE / 2, 0),
            physical_size: UVec2::new(SIDE / 2, SIDE),
            ..default()
        };
        let clear_color = if side == 0 {
            ClearColorConfig::Default
        } else {
            ClearColorConfig::None
        };
        let camera = Camera {
            viewport: Some(viewport),
            order: side as isize,
            clear_color,
            ..default()
        };
        game.camera((Camera2d, camera, layers));
    }
    let scene = game.load(SQUARE.0);
    game.spawn((
        Effect::new(scene.clone()),
        Transform::from_xyz(0.0, 30.0, 0.0),
    ));
    let lower = game.spawn((
        Effect::new(scene),
        Transform::from_xyz(0.0, -30.0, 0.0),
        RenderLayers::layer(1),
    ));
    let corners =
        |game: &mut Game| [(-32, 30), (32, 30), (-32, -30), (32, -30)].map(|(x, y)| game.at(x, y));
    assert_eq!(corners(&mut game), [RED, RED, BLACK, RED]);
    game.entity(lower).insert(RenderLayers::layer(2));
    assert_eq!(corners(&mut game), [RED, RED, BLACK, BLACK]);
}

#[test]
fn a_region_grades_bevys_own_sprites_and_can_be_hidden_when_played_alone() {
    let mut game = Game::new(&[(
        "look.ron",
        br#"Scene(nodes: [PostProcess(name: "look", effects: [Adjust(saturation: 0)])])"#,
    )]);
    game.camera(Camera2d);
    game.spawn(Sprite::from_color(LinearRgba::BLUE, Vec2::splat(20.0)));
    game.until(|game| game.at(0, 0) == BLUE);
    let scene = game.load("look.ron");
    let whole = game.spawn(Effect::new(scene.clone()));
    // Blue's luminance is 0.0722, which is encoded as 76.
    let grey = game.at(0, 0);
    assert!(grey.iter().all(|code| code.abs_diff(76) <= 1), "{grey:?}");
    game.entity(whole).insert(Visibility::Hidden);
    assert_eq!([game.at(0, 0), game.at(40, 0)], [BLUE, BLACK]);

    let look = game.spawn(Effect::new(scene).node("look"));
    assert_eq!(game.at(0, 0), grey);
    game.entity(look).despawn();
    assert_eq!(game.at(0, 0), BLUE);
}
