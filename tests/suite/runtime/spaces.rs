//! A game's world as it comes: either hand, any way up, and far from its origin.

use fxrun::{Axes, Target, Transform};
use glam::{
    Mat3, Mat4, Quat, Vec3,
    camera::{lh, rh},
};
use wgpu::TextureFormat;

use super::*;
use crate::embedding::clear;

/// In metres. Nothing of it is the same in a mirror.
const EFFECT: &str = r#"Scene(size: (128, 128), nodes: [
    Group(name: "it", play_on_start: false, children: [
        Text(text: "F", size: 0.5, position: (-0.6, 0.5)),
        Mesh(model: Rock, size: 0.5, position: (0.5, 0.4, 0.3), surface: (lit: 1)),
        Light(position: (1, 1, 1), radius: 5),
        Arc(radius: 0.5, width: 0.05, sweep: (0, 100), rotation: (40, 0, 0)),
        Blob(radius: 0.1, position: (Sine(amplitude: 0.3), -0.5), children: [Trail(width: 0.03)]),
        Emitter(rate: 150, lifetime: 1, speed: 0.1, gravity: (0.2, -0.9), damping: 1, start_size: 0.03, blend: Normal,
            floor: (y: -0.25, bounce: 0.5)),
    ])])"#;

const EYE: Vec3 = Vec3::new(0.5, 0.25, 3.0);

/// The effect at `place`, seen from nearby. `host_from_scene` makes the game's numbers of a scene's.
fn seen(
    axes: Axes,
    host_from_scene: Mat3,
    place: Vec3,
    is_left_handed: bool,
    is_reversed: bool,
) -> Picture {
    let mut player = load(EFFECT);
    player.set_axes(axes);
    let turn = Mat3::from_quat(Quat::from_euler(glam::EulerRot::YXZ, 0.4, 0.2, 0.3));
    let transform = Transform {
        position: (host_from_scene * place).into(),
        rotation: Quat::from_mat3(&(host_from_scene * turn * host_from_scene.transpose())).into(),
        scale: (host_from_scene.abs() * Vec3::new(1.0, 1.2, 0.8)).into(),
    };
    player.spawn("it", transform).unwrap();
    player.advance(1.3);

    let [eye, target, up] = [place + EYE, place, Vec3::Y].map(|point| host_from_scene * point);
    let (near, far) = if is_reversed {
        (50.0, 0.1)
    } else {
        (0.1, 50.0)
    };
    let (view, projection) = if is_left_handed {
        (
            lh::view::look_at_mat4(eye, target, up),
            lh::proj::directx::perspective(0.7, 1.0, near, far),
        )
    } else {
        (
            rh::view::look_at_mat4(eye, target, up),
            rh::proj::directx::perspective(0.7, 1.0, near, far),
        )
    };
    player.set_camera(matrices(view, projection));

    // A wall through the effect's middle hides what is behind that.
    let mut host = host();
    let picture = host.texture([128, 128], TextureFormat::Rgba8Unorm);
    let depth = host.texture([128, 128], TextureFormat::Depth32Float);
    let ahead = if is_left_handed { Vec3::Z } else { Vec3::NEG_Z };
    clear(
        &host,
        None,
        Some((&depth, projection.project_point3(ahead * 3.15).z)),
    );
    host.submit(&mut player, &Target::new(&picture).behind(&depth, 0.1));
    host.read(&picture)
}

#[test]
fn an_effect_looks_the_same_in_any_games_axes_and_depth() {
    let wanted = seen(Axes::YUp, Mat3::IDENTITY, Vec3::X, false, false);
    assert2::assert!(wanted.sum(0) > 50_000.0);
    let cases = [
        (Axes::YUp, Mat3::IDENTITY, false, true),
        (
            Axes::LeftHanded,
            Mat3::from_diagonal(Vec3::new(1.0, 1.0, -1.0)),
            true,
            false,
        ),
        (
            Axes::LeftHanded,
            Mat3::from_diagonal(Vec3::new(1.0, 1.0, -1.0)),
            true,
            true,
        ),
        (
            Axes::YDown,
            Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)),
            true,
            false,
        ),
        (
            Axes::ZUp,
            Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y),
            false,
            false,
        ),
    ];
    for (axes, host_from_scene, is_left_handed, is_reversed) in cases {
        let psnr = seen(axes, host_from_scene, Vec3::X, is_left_handed, is_reversed).psnr(&wanted);
        assert2::assert!(psnr > 50.0, "{axes:?}, reversed: {is_reversed}");
    }
}

#[test]
fn a_flat_game_with_y_down_gets_upright_effects_at_its_own_pixels() {
    let ron = small(
        r#"Group(name: "it", play_on_start: false, children: [Text(text: "F", size: 20),
        Emitter(rate: 50, speed: 0, gravity: (0, 40), start_size: 3, texture: Flame)])"#,
    );
    let mut upright = load(&ron);
    upright
        .spawn(
            "it",
            fxrun::Pose {
                position: [-12.0, -8.0, 0.0],
                rotation: -30.0,
            },
        )
        .unwrap();
    let wanted = host().codes(&mut at(upright, 0.9));

    let cameras = [
        flat_camera(32.0, 32.0),
        matrices(
            Mat4::IDENTITY,
            rh::proj::directx::orthographic(0.0, 64.0, 64.0, 0.0, -1.0, 1.0),
        ),
    ];
    for camera in cameras {
        let mut player = load(&ron);
        player.set_axes(Axes::YDown);
        player.set_camera(camera);
        player
            .spawn(
                "it",
                fxrun::Pose {
                    position: [20.0, 40.0, 0.0],
                    rotation: 30.0,
                },
            )
            .unwrap();
        assert2::assert!(
            host().codes(&mut at(player, 0.9)).psnr(&wanted) > 50.0,
            "{camera:?}"
        );
    }
}

#[test]
fn an_effect_fifty_kilometres_out_looks_as_it_does_at_the_origin() {
    // It looks along an axis, so that the game's own matrix is exact.
    let seen = |place: Vec3| {
        let mut player = load(EFFECT);
        player.spawn("it", place.to_array()).unwrap();
        let projection = rh::proj::directx::perspective(0.7, 1.0, 0.1, 50.0);
        player.set_camera(matrices(Mat4::from_translation(-place - EYE), projection));
        host().codes(&mut at(player, 1.3))
    };
    let psnr = seen(Vec3::new(50_000.0, 0.0, -30_000.0)).psnr(&seen(Vec3::ZERO));
    assert2::assert!(psnr > 45.0);
}

#[test]
fn nothing_changes_where_a_camera_comes_to_count_from_another_point() {
    let behavior = b"fn update(own: Moving, seconds: f32) -> Moving { var p = own; p.velocity.y = (p.position.x - 8192.0) * 0.5; return p; }";
    let material = b"fn material(p: Particle) -> vec4f { return vec4f(fract(p.position.x / 100.0), 0.0, 0.0, 1.0); }";
    let ron = r#"Scene(size: (96, 96), camera: (fov: 45, position: (8191.99, 9000, 0)), nodes: [Group(position: (8192, 9000), children: [
        Emitter(rate: 60, speed: 20, start_size: 5, noise: (strength: 30), gravity: (0, -90), floor: (y: 8990)),
        Emitter(rate: 60, speed: 30, start_size: 5, behavior: "b.wgsl"),
        Rect(size: 20, position: (30, 30), material: "m.wgsl"), Blob(radius: 14, position: (-30, 30), color: "red", hue_shift: (1, 0)),
        PostProcess(shape: Sphere, radius: 15, applies_to: Pixels, effects: [Colorize(color: "lime")])])])"#;
    let mut player = at(
        load_with(ron, &[("b.wgsl", behavior), ("m.wgsl", material)]),
        1.0,
    );
    let mut host = host();
    let far = host.codes(&mut player);
    // Listing particles counts from the scene's own origin.
    host.renderer.request_particles();
    assert2::assert!(host.codes(&mut player).psnr(&far) > 45.0);
}

#[test]
fn instances_of_one_order_are_drawn_from_far_to_near() {
    let mut player = with_params(
        r#""tint": "red""#,
        r#"Rect(name: "card", play_on_start: false, size: 1, color: Param("tint"))"#,
    );
    let tint = player.param("tint").unwrap();
    for (z, color) in [
        (1.0, [1.0, 0.0, 0.0]),
        (-1.0, [0.0, 0.0, 1.0]),
        (0.0, [0.0, 1.0, 0.0]),
    ] {
        player
            .spawn_values("card", [0.0, 0.0, z], &[(tint, color.into())])
            .unwrap();
    }
    let projection = rh::proj::directx::perspective(0.7, 1.0, 0.1, 50.0);
    for (eye, nearest) in [(4.0, [1.0, 0.0, 0.0]), (-4.0, [0.0, 0.0, 1.0])] {
        player.set_camera(matrices(
            rh::view::look_at_mat4(Vec3::Z * eye, Vec3::ZERO, Vec3::Y),
            projection,
        ));
        near_all(light_at(&mut player, 0.0, 0.0), nearest, 0.001);
    }
}
