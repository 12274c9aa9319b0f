//! Drawing light for a host's own display transform, and drawing a frame in parts.

use fxrun::{Camera, Target, wgpu};
use wgpu::TextureFormat;

use super::*;
use crate::embedding::clear;

fn filled(host: &Host, format: TextureFormat, [r, g, b, a]: [f64; 4]) -> wgpu::TextureView {
    let view = host.texture([64, 64], format);
    clear(host, Some((&view, wgpu::Color { r, g, b, a })), None);
    view
}

#[test]
fn scene_light_is_not_clamped_and_has_no_display_transform() {
    let ron = r#"Scene(size: (64, 64), display: (curve: Aces, exposure: 3), nodes: [
        Rect(size: 8, color: (8, 2, 0.5), blend: Additive), Rect(ui: true, size: 4, position: (20, 0), color: (3, 0, 0)),
        PostProcess(effects: [Exposure(amount: 2)])])"#;
    for executor in EXECUTORS {
        let mut host = host_on(executor);
        let view = filled(&host, TextureFormat::Rgba16Float, [20.0, 0.25, 0.0, 1.0]);
        host.submit(
            &mut load(ron),
            &Target::new(&view).over(&view).scene_light(),
        );
        let picture = host.read(&view);
        near_all(picture.at(-20.0, 0.0), [40.0, 0.5, 0.0, 1.0], 0.05);
        near_all(picture.at(0.0, 0.0), [56.0, 4.5, 1.0, 1.0], 0.05);
        near_all(picture.at(20.0, 0.0), [3.0, 0.0, 0.0, 1.0], 0.01);
    }
}

#[test]
fn scene_light_leaves_the_hosts_picture_and_its_alpha_where_it_draws_nothing() {
    let cases = [
        (
            "",
            TextureFormat::Rgba32Float,
            [1e6, -0.1, 0.123456789, 7.0],
        ),
        (
            "Rect(size: 4)",
            TextureFormat::Rgba16Float,
            [900.0, 0.1, 0.001, 0.3],
        ),
    ];
    for (nodes, format, color) in cases {
        let mut host = host();
        let view = filled(&host, format, color);
        let before = host.read(&view).at(20.0, 20.0);
        host.submit(
            &mut load(&small(nodes)),
            &Target::new(&view).over(&view).scene_light(),
        );
        assert_eq!(host.read(&view).at(20.0, 20.0), before);
    }
}

#[test]
fn a_target_that_cannot_take_what_is_asked_is_an_error() {
    let mut host = host();
    let view = host.texture([8, 8], TextureFormat::Rgba8Unorm);
    let plain = Target::new(&view);
    for (target, cause) in [
        (plain.scene_light(), "Rgba8Unorm"),
        (plain.orders(f32::NAN..), "NaN"),
    ] {
        let mut encoder = host.device.create_command_encoder(&Default::default());
        let drawn = load(&small("")).draw(&mut host.renderer, &mut encoder, &target);
        mentions(&drawn.unwrap_err().to_string(), &[cause]);
    }
}

const LAYERED: &str = r#"Scene(size: (64, 64), background: (0.1, 0.1, 0.2), display: (curve: Aces, exposure: 2), nodes: [
    Rect(size: 30, order: -1, color: (0.2, 0, 0), effects: [Outline()]), Rect(size: 10, color: (0, 0.5, 0, 0.5)),
    Emitter(order: -2, rate: 90, lifetime: 2, speed: 15, start_size: 3, start_color: (0.2, 0.2, 0), noise: (strength: 20)),
    Rect(ui: true, size: 4, position: (20, 20)), PostProcess(effects: [Vignette(), Exposure(amount: 0.5)])])"#;

#[test]
fn a_frame_in_two_ranges_of_order_is_the_whole_frame() {
    let mut player = at(load(LAYERED), 2.0);
    let mut host = Host::new();
    let view = host.texture([64, 64], TextureFormat::Rgba16Float);
    let behind = Target::new(&view).orders(..0.0).without_regions();
    host.submit(&mut player, &behind);
    let part = host.read(&view);
    near_all(part.at(0.0, 0.0), [0.2, 0.0, 0.0], 0.001);
    near_all(part.at(31.0, 31.0), [0.1, 0.1, 0.2], 0.001);
    host.submit(&mut player, &Target::new(&view).over(&view).orders(0.0..));
    assert2::assert!(host.read(&view).largest_gap(&host.light(&mut player)) < 0.003);
}

#[test]
fn several_views_of_one_instant_replay_nothing() {
    let mut player = at(load(LAYERED), 2.0);
    let mut host = host();
    assert2::assert!(replayed(&mut host, &mut player) > 0);
    for frame in 0..3 {
        player.advance(0.1);
        let threads = [0.0, 90_000.0, 10.0].map(|x| {
            player.set_camera(Some(Camera::Flat {
                position: [x, 0.0],
                zoom: 1.0,
                rotation: 0.0,
            }));
            replayed(&mut host, &mut player)
        });
        assert_eq!(threads, [0; 3], "frame {frame}");
    }
}
