//! An instance that is out of view is left out, and nothing that would show is.

use fxrun::{Examples, Transform};
use glam::Vec3;

use super::*;

const REACHING: [&str; 13] = [
    "Rect(size: (120, 9), rotation: 30",
    "Sprite(texture: Disc, size: 20, scale: Sine(center: 3, amplitude: 2)",
    "Text(text: \"far out\", size: 30, align: Right",
    "Blob(radius: 9, effects: [Glow(distance: 50, outer_strength: 90)]",
    "Rect(size: 9, effects: [DropShadow(offset: (-70, 0), color: \"red\")]",
    "Group(scale: 2, children: [Mesh(model: Cube, size: 20, position: (-30, 0))]",
    "Arc(radius: 60",
    "Cylinder(height: 70, radii: 5, rotation: 90",
    "Line(points: [(0, 0), (0, 30)], width: 4, wave: (amplitude: 70, wavelength: 20)",
    "Emitter(shape: Point, rate: 90, lifetime: 1, speed: 5, gravity: (-170, 0), start_size: 5",
    "Emitter(shape: Point, rate: 90, lifetime: 1, speed: 20, space: Local, scale: 4, start_size: 3",
    "Emitter(shape: Point, rate: 90, lifetime: 1, speed: Param(\"speed\"), start_size: 5",
    "Emitter(shape: Point, rate: 30, lifetime: 0.3, speed: 1, sub_emitters: [(emitter: \"sub\", trigger: Death)], children: [
        Emitter(name: \"sub\", shape: Point, burst_count: 9, speed: 150, lifetime: 0.6, start_size: 5)]",
];

#[test]
fn what_reaches_into_the_view_from_outside_shows() {
    let mut host = host();
    for node in REACHING {
        let mut player = with_params(
            r#""speed": 1"#,
            &format!(r#"{node}, name: "it", play_on_start: false)"#),
        );
        let speed = player.param("speed").unwrap();
        let it = player.spawn("it", [66.0, 0.0]).unwrap();
        // It is judged while it is still slow.
        host.codes(&mut player);
        player.drive_instance(it, speed, 90.0).unwrap();
        player.advance(1.25);
        let wanted = oracle_codes(&mut player);
        assert2::assert!(wanted.sum(0) > 0.0, "{node}");
        assert2::assert!(host.codes(&mut player).psnr(&wanted) > 45.0, "{node}");
    }
}

#[test]
fn what_an_instance_has_left_behind_or_is_pushed_into_the_view_shows() {
    let nodes = r#"Trail(name: "trail", play_on_start: false, seconds: 1),
        Emitter(name: "smoke", play_on_start: false, rate: 400, speed: 0, shape: Point, lifetime: 1, start_size: 6),
        ForceField(name: "pull", play_on_start: false, kind: Point, strength: 400)"#;
    for name in ["trail", "smoke"] {
        let mut player = load(&small(nodes));
        let it = player.spawn(name, [0.0, 0.0]).unwrap();
        for step in 1..=8 {
            player.advance(0.1);
            player
                .move_instance(it, [step as f32 * 200.0, 0.0])
                .unwrap();
        }
        let picture = host().codes(&mut player);
        assert2::assert!(
            picture.sum(0) > 0.0 && picture.psnr(&oracle_codes(&mut player)) > 45.0,
            "{name}"
        );
    }
    let mut player = load(&small(nodes));
    player.spawn("smoke", [150.0, 0.0]).unwrap();
    player.spawn("pull", [0.0, 0.0]).unwrap();
    player.advance(1.0);
    let picture = host().codes(&mut player);
    assert2::assert!(picture.sum(0) > 0.0 && picture.psnr(&oracle_codes(&mut player)) > 45.0);
}

#[test]
fn no_example_is_left_out_while_it_shows() {
    let mut host = host();
    let view = host.texture([48, 48], wgpu::TextureFormat::Rgba8Unorm);
    for name in ["hit_spark", "explosion", "heal", "splash", "flame", "slash"] {
        let file = fxrun::AssetSource::read(&Examples, format!("{name}.ron").as_ref()).unwrap();
        let include = r#"Include(name: "it", file: "it.ron", values: {"preview": false}, play_on_start: false)"#;
        let mut player = load_with(&small(include), &[("it.ron", &file)]);
        let projection = glam::camera::rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0);
        player.set_camera(matrices(
            glam::Mat4::from_translation(Vec3::NEG_Z * 3.0),
            projection,
        ));
        for step in 0..6 {
            let position = [2.0 + step as f32 / 2.0, 0.0, 0.0];
            let scale = [0.01; 3];
            player
                .spawn(
                    "it",
                    Transform {
                        position,
                        scale,
                        ..Transform::default()
                    },
                )
                .unwrap();
        }
        player.advance(0.3);
        host.submit(&mut player, &fxrun::Target::new(&view));
        let culled = host.read(&view);
        host.renderer.request_inspection();
        host.submit(&mut player, &fxrun::Target::new(&view));
        assert2::assert!(culled.largest_gap(&host.read(&view)) <= 1.0, "{name}");
    }
}

#[test]
fn what_is_out_of_view_takes_nothing_of_the_gpu_and_is_whole_when_it_comes_back() {
    let jet = r#"Emitter(name: "jet", play_on_start: false, rate: 200, lifetime: 2, speed: 15, start_size: 3, noise: (strength: 9))"#;
    let mut player = load(&small(jet));
    let mut host = Host::new();
    host.renderer.compile = fxrun::Compile::OnDemand;
    host.play(&mut player, 10, 0.1);
    let usage = host.renderer.usage();
    player.spawn("jet", [900.0, 0.0]).unwrap();
    host.play(&mut player, 10, 2.0);
    assert_eq!(host.renderer.usage().compiled, usage.compiled);

    player.set_camera(flat_camera(900.0, 0.0));
    assert2::assert!(host.codes(&mut player).psnr(&oracle_codes(&mut player)) > 45.0);
}
