//! A host's textures, cameras, encoders and threads, as they come.

use fxrun::{Camera, Renderer, Target, wgpu};
use wgpu::TextureFormat;

use super::*;
use crate::embedding::clear;

#[test]
fn a_player_and_a_renderer_can_be_printed_on_another_thread() {
    let player = load(&small(""));
    let host = host();
    let renderer: &Renderer = &host.renderer;
    let printed =
        std::thread::scope(|scope| scope.spawn(|| format!("{player:?} {renderer:?}")).join());
    mentions(&printed.unwrap(), &["Player", "scene.ron", "Renderer"]);
}

#[test]
fn an_srgb_view_over_itself_keeps_its_codes() {
    let mut host = host();
    let srgb = TextureFormat::Rgba8UnormSrgb;
    let texture = host.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: 64,
            height: 64,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[srgb],
    });
    let view = texture.create_view(&wgpu::TextureViewDescriptor {
        format: Some(srgb),
        ..Default::default()
    });
    let grey = f64::from(decode(128.0 / 255.0));
    clear(
        &host,
        Some((
            &view,
            wgpu::Color {
                r: grey,
                g: grey,
                b: grey,
                a: 1.0,
            },
        )),
        None,
    );
    host.submit(
        &mut load(&small("")),
        &Target::new(&view).viewed_as(srgb).over(&view),
    );
    assert_eq!(host.read(&view).at(0.0, 0.0), opaque_grey(128.0));
}

#[test]
fn a_depth_buffer_may_have_stencil() {
    let mut player = load(&small(
        "Rect(size: 0.2, position: (-0.5, 0, 0.25)), Rect(size: 0.2, position: (0.5, 0, 0.75))",
    ));
    let identity = [0, 1, 2, 3].map(|column| [0, 1, 2, 3].map(|row| f32::from(row == column)));
    player.set_camera(Some(Camera::Matrices {
        view: identity,
        projection: identity,
    }));
    let mut host = host();
    let view = host.texture([64, 64], TextureFormat::Rgba32Float);
    let pictures = [
        TextureFormat::Depth32Float,
        TextureFormat::Depth24PlusStencil8,
    ]
    .map(|format| {
        let depth = host.texture([64, 64], format);
        clear(&host, None, Some((&depth, 0.5)));
        host.submit(&mut player, &Target::new(&view).behind(&depth, 0.0));
        host.read(&view)
    });
    assert_eq!(
        pictures[0].at(-16.0, 0.0)[0] + pictures[0].at(16.0, 0.0)[0],
        1.0
    );
    assert_eq!(pictures[0], pictures[1]);
}

#[test]
fn a_camera_that_cannot_be_looked_through_is_an_error() {
    let mut player = load(&small("Rect()"));
    let mut host = host();
    let view = host.texture([8, 8], TextureFormat::Rgba8Unorm);
    let cameras = [
        Camera::Flat {
            position: [f32::NAN, 0.0],
            zoom: 1.0,
            rotation: 0.0,
        },
        Camera::Matrices {
            view: [[0.0; 4]; 4],
            projection: [[0.0; 4]; 4],
        },
    ];
    for camera in cameras {
        player.set_camera(Some(camera));
        let mut encoder = host.device.create_command_encoder(&Default::default());
        let drawn = player.draw(&mut host.renderer, &mut encoder, &Target::new(&view));
        mentions(
            &drawn.unwrap_err().to_string(),
            &["a camera must be finite"],
        );
    }
}

#[test]
fn a_dropped_encoder_spoils_no_later_frame() {
    let ron =
        small("Emitter(rate: 200, lifetime: 2, speed: 20, start_size: 3, noise: (strength: 40))");
    let mut player = at(load(&ron), 1.0);
    let mut host = host();
    let view = host.texture([64, 64], TextureFormat::Rgba8Unorm);
    host.submit(&mut player, &Target::new(&view));
    player.advance(0.5);
    let mut dropped = host.device.create_command_encoder(&Default::default());
    player
        .draw(&mut host.renderer, &mut dropped, &Target::new(&view))
        .unwrap();
    drop(dropped);
    player.advance(0.25);
    assert_eq!(host.codes(&mut player), codes(&ron, 1.75));
}
