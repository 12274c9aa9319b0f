//! Viewports, and a host's multisampled picture and depth.

use fxrun::Target;
use glam::Mat4;
use wgpu::TextureFormat;

use super::*;
use crate::embedding::clear;

const SCENE: &str = r#"Scene(size: (64, 64), background: "navy", nodes: [Rect(size: 20, rotation: 20, color: (3, 1, 0)),
    Emitter(rate: 90, lifetime: 2, speed: 15, start_size: 3, noise: (strength: 20)), Emitter(name: "far", play_on_start: false, noise: (strength: 20), lifetime: 2),
    Rect(ui: true, anchor: (1, 1), size: 9), PostProcess(effects: [Bloom(), Vignette()])])"#;

fn part(picture: &Picture, [left, top]: [u32; 2], [width, height]: [u32; 2]) -> Picture {
    let pixels =
        (0..width * height).map(|index| picture.pixel(left + index % width, top + index / width));
    Picture {
        width,
        height,
        pixels: pixels.collect(),
    }
}

#[test]
fn a_viewport_holds_a_whole_frame_and_leaves_the_rest() {
    let mut player = at(load(SCENE), 2.0);
    for executor in EXECUTORS {
        let mut host = host_on(executor);
        for format in [
            TextureFormat::Rgba8Unorm,
            TextureFormat::Bgra8UnormSrgb,
            TextureFormat::Rgba16Float,
        ] {
            let view = host.texture([100, 70], format);
            clear(&host, Some((&view, wgpu::Color::GREEN)), None);
            let before = host.read(&view);
            host.submit(&mut player, &Target::new(&view).viewport([31, 9], [60, 40]));
            let after = host.read(&view);
            assert_eq!(
                part(&after, [31, 9], [60, 40]),
                host.sized(&mut player, [60, 40], format)
            );
            let changed = after
                .pixels
                .iter()
                .zip(&before.pixels)
                .filter(|(a, b)| a != b);
            assert_eq!(changed.count(), 60 * 40);
        }
    }
}

#[test]
fn a_viewport_reads_its_own_part_of_the_hosts_picture_and_depth() {
    let mut host = host();
    let ramp = make_texture(&host, [64, 32], TextureFormat::Rgba32Float, 1);
    // As a depth, it passes the rectangle's at x = 48.
    let texels = Vec::from_iter(
        (0..64 * 32).map(|index| [((index % 64) as f32 + 0.5) / 64.0, -1.0, 0.25, 2.0]),
    );
    write_texture(&host, &ramp, bytemuck::cast_slice(&texels));
    let ramp = ramp.create_view(&Default::default());
    let view = host.texture([64, 32], TextureFormat::Rgba32Float);
    let target = Target::new(&view)
        .over(&ramp)
        .scene_light()
        .viewport([32, 0], [32, 32]);

    host.submit(&mut load(&small("")), &target);
    assert_eq!(
        part(&host.read(&view), [32, 0], [32, 32]),
        part(&host.read(&ramp), [32, 0], [32, 32])
    );

    let mut player = load(&small(
        "Rect(size: 9, position: (0, 0, -0.75), color: (0, 1, 0))",
    ));
    player.set_camera(matrices(
        Mat4::IDENTITY,
        Mat4::from_scale([1.0, 1.0, -1.0].into()),
    ));
    host.submit(&mut player, &target.behind(&ramp, 0.0));
    let picture = host.read(&view);
    near_all(picture.pixel(47, 9), [47.5 / 64.0, 0.0, 0.25], 0.001);
    near_all(picture.pixel(48, 9), [0.0, 1.0, 0.0], 0.001);
}

#[test]
fn a_split_screen_steps_what_each_half_shows_and_replays_nothing() {
    let mut player = load(SCENE);
    player.spawn("far", [5000.0, 0.0]).unwrap();
    player.seek(2.0);
    let mut host = Host::new();
    let view = host.texture([64, 32], TextureFormat::Rgba8Unorm);
    for _ in 0..3 {
        player.advance(0.1);
        for (x, left) in [(5000.0, 0), (0.0, 32)] {
            player.set_camera(flat_camera(x, 0.0));
            host.submit(
                &mut player,
                &Target::new(&view).viewport([left, 0], [32, 32]),
            );
        }
    }
    assert_eq!(replayed(&mut host, &mut player), 0);
}

/// A red triangle at the depth 0.25, over the lower left half of a blue picture.
fn draw_wall(host: &Host, color: &wgpu::TextureView, depth: &wgpu::TextureView) {
    let module = host
        .device
        .create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(
                "@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
                return vec4f(vec2f(vec2u(i & 1u, i >> 1u)) * 2.0 - 1.0, 0.25, 1.0);
            }
            @fragment fn red() -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }"
                    .into(),
            ),
        });
    let pipeline = host
        .device
        .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(color.texture().format().into())],
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: depth.texture().format(),
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: 4,
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        });
    let mut encoder = host.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLUE),
                store: wgpu::StoreOp::Store,
            },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                store: wgpu::StoreOp::Store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.draw(0..3, 0..1);
    drop(pass);
    host.queue.submit([encoder.finish()]);
}

#[test]
fn a_multisampled_picture_and_depth_hide_an_effect_with_smooth_edges() {
    let mut player = load(&small(
        "Rect(size: 9, position: (0, 0, -0.5), color: (0, 1, 0), blend: Additive)",
    ));
    player.set_camera(matrices(
        Mat4::IDENTITY,
        Mat4::from_scale([1.0, 1.0, -1.0].into()),
    ));
    for (executor, format) in EXECUTORS.into_iter().zip([
        TextureFormat::Depth32Float,
        TextureFormat::Depth24PlusStencil8,
    ]) {
        let mut host = host_on(executor);
        let [color, depth] = [TextureFormat::Rgba16Float, format].map(|format| {
            make_texture(&host, [16, 16], format, 4).create_view(&Default::default())
        });
        draw_wall(&host, &color, &depth);
        host.submit(
            &mut player,
            &Target::new(&color)
                .over(&color)
                .behind(&depth, 0.0)
                .scene_light(),
        );

        let resolved = host.texture([16, 16], TextureFormat::Rgba16Float);
        host.submit(
            &mut load(&small("")),
            &Target::new(&resolved).over(&color).scene_light(),
        );
        let picture = host.read(&resolved);
        near_all(picture.pixel(2, 12), [1.0, 0.0, 0.0], 0.001);
        near_all(picture.pixel(12, 2), [0.0, 1.0, 1.0], 0.001);
        near_all(picture.pixel(8, 8), [0.5, 0.5, 0.5], 0.001);
    }
}

#[test]
fn a_viewport_or_a_texture_that_cannot_be_used_is_an_error() {
    let mut host = host();
    let view = host.texture([8, 8], TextureFormat::Rgba8Unorm);
    let depth = host.texture([8, 8], TextureFormat::Depth32Float);
    let whole_numbers = host.texture([8, 8], TextureFormat::R32Uint);
    let plain = Target::new(&view);
    for (target, cause) in [
        (plain.viewport([4, 0], [5, 8]), "5×8 at (4, 0)"),
        (
            plain.viewport([u32::MAX, 0], [2, 2]),
            "within its target of 8×8",
        ),
        (plain.viewport([0, 0], [0, 8]), "must have pixels"),
        (
            plain.viewed_as(TextureFormat::Rgba16Float),
            "cannot be viewed as",
        ),
        (plain.behind(&depth, f32::NAN), "softness"),
        (plain.behind(&whole_numbers, 1.0), "a depth format"),
        (plain.over(&depth), "backdrop"),
        (Target::new(&whole_numbers), "target"),
    ] {
        mentions(
            &refusal(&mut host, &mut load(&small("")), &target),
            &[cause],
        );
    }
}
