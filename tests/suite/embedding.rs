//! The library as a game uses it.

use fxrun::{Camera, Compile, Error, Examples, Player, Pose, Target, wgpu};
use wgpu::TextureFormat;

use crate::support::*;

pub fn clear(
    host: &Host,
    color: Option<(&wgpu::TextureView, wgpu::Color)>,
    depth: Option<(&wgpu::TextureView, f32)>,
) {
    fn ops<T>(value: T) -> wgpu::Operations<T> {
        wgpu::Operations {
            load: wgpu::LoadOp::Clear(value),
            store: wgpu::StoreOp::Store,
        }
    }
    let mut encoder = host.device.create_command_encoder(&Default::default());
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[color.map(|(view, color)| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: ops(color),
        })],
        depth_stencil_attachment: depth.map(|(view, depth)| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(ops(depth)),
                stencil_ops: None,
            }
        }),
        ..Default::default()
    });
    host.queue.submit([encoder.finish()]);
}

#[test]
fn a_host_gets_the_pixels_of_fxrun_render() {
    let folder = Folder::with_scene("");
    folder.run("new fire --from campfire");
    folder.run("render fire.ron --time 1.25 --size 160x90 -o out.png");
    let mut player = Player::from_source(Examples, "campfire.ron").unwrap();
    let mut host = host();
    host.renderer.executor = None;
    host.play(&mut player, 4, 1.25);
    assert_eq!(
        host.sized(&mut player, [160, 90], TextureFormat::Rgba8Unorm),
        folder.picture("out.png")
    );
}

#[test]
fn regions_grade_the_games_own_picture_in_place() {
    let ron = small(
        "Rect(size: 8, color: (0.5, 0, 0), blend: Additive), PostProcess(effects: [Exposure(amount: 0.5)])",
    );
    for (format, stored) in [
        (TextureFormat::Rgba8UnormSrgb, 0.4),
        (TextureFormat::Rgba8Unorm, encode(0.4)),
        (TextureFormat::Rgba16Float, 0.4),
    ] {
        for executor in EXECUTORS {
            let mut host = host_on(executor);
            let view = host.texture([64, 64], format);
            let grey = f64::from(stored);
            clear(
                &host,
                Some((
                    &view,
                    wgpu::Color {
                        r: grey,
                        g: grey,
                        b: grey,
                        a: 0.0,
                    },
                )),
                None,
            );
            host.submit(&mut load(&ron), &Target::new(&view).over(&view));
            let light = |x: f32| {
                Some(host.read(&view).at(x, 0.0)[0])
                    .map(|value| {
                        if format == TextureFormat::Rgba16Float {
                            value
                        } else {
                            decode(value / 255.0)
                        }
                    })
                    .unwrap()
            };
            near_all([light(0.0), light(20.0)], [0.45, 0.2], 0.006);
        }
    }
}

#[test]
fn the_games_depth_hides_particles_and_fades_them_softly() {
    let particle = |x: i32, z: i32| {
        format!(
            "Emitter(burst_count: 1, shape: Point, speed: 0, start_size: 6, texture: Square, position: ({x}, 0, {z})),"
        )
    };
    let mut player = load(&small(
        &[
            particle(-15, -30),
            particle(0, -48),
            particle(30, -60),
            "Rect(ui: true, size: 4, position: (0, 20))".into(),
        ]
        .concat(),
    ));
    let identity = [
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ];
    // A 90° view with its near plane at 1 and no far one; a wall stands at 50. Depth runs either
    // way.
    for (executor, (slope, offset, wall)) in EXECUTORS
        .into_iter()
        .zip([(-1.0, -1.0, 1.0 - 1.0 / 50.0), (0.0, 1.0, 1.0 / 50.0)])
    {
        player.set_camera(Some(Camera::Matrices {
            view: identity,
            projection: [
                identity[0],
                identity[1],
                [0.0, 0.0, slope, -1.0],
                [0.0, 0.0, offset, 0.0],
            ],
        }));
        let mut host = host_on(executor);
        let view = host.texture([64, 64], TextureFormat::Rgba32Float);
        let depth = host.texture([32, 32], TextureFormat::Depth32Float);
        clear(&host, None, Some((&depth, wall)));
        host.submit(&mut player, &Target::new(&view).behind(&depth, 8.0));
        let picture = host.read(&view);
        near_all(
            [(-16.0, 0.0), (0.0, 0.0), (16.0, 0.0), (0.0, 20.0)].map(|(x, y)| picture.at(x, y)[0]),
            [1.0, 0.25, 0.0, 1.0],
            0.01,
        );
    }
}

const GAME: &str = r#"Scene(size: (64, 64), params: {"tint": (1, 0, 0)}, nodes: [
    Rect(name: "hero", size: 8, color: (0.5, 0.5, 0.5), effects: [HitFlash(play_on_start: false)]),
    Group(name: "hit", play_on_start: false, position: (99, 99), children: [
        Rect(size: 4, position: (10, 0), color: Param("tint"), opacity: Keys([(0, 1), (0.5, 0, Step)])),
        Emitter(name: "sparks", burst_count: 5, looping: false, lifetime: 1, start_size: 0.1, speed: 9, floor: (y: -9)),
        PostProcess(effects: [Shockwave(amplitude: 0.001, duration: 0.3)])]),
    Emitter(name: "torch", play_on_start: false, lifetime: 1, start_size: 0.1),
    PostProcess(effects: [Bloom(threshold: 9), Vignette(alpha: 0)]),
])"#;

#[test]
fn instances_have_their_own_place_values_and_end() {
    let mut player = at(load(GAME), 5.0);
    let mut host = host();
    let first = player.spawn("hit", [-20.0, 20.0]).unwrap();
    player.advance(0.25);
    let second = player
        .spawn_with(
            "hit",
            Pose {
                position: [20.0, -20.0, 0.0],
                rotation: 90.0,
            },
            &[("tint", "(0, 1, 0)")],
        )
        .unwrap();
    let torch = player.spawn("torch", [0.0, 0.0]).unwrap();
    player.move_instance(first, [-20.0, 10.0]).unwrap();
    let picture = host.light(&mut player);
    near_all(
        [picture.at(-10.0, 10.0), picture.at(20.0, -10.0)].concat(),
        [1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0],
        0.01,
    );
    assert_eq!(host.alive(&mut player), [10, 0]);
    player.advance(0.8);
    assert_eq!(
        (
            player.ended(),
            player.is_alive(first),
            player.is_alive(second)
        ),
        (&[first][..], false, true)
    );
    assert2::assert!(matches!(
        player.move_instance(first, [0.0, 0.0]),
        Err(Error::StaleHandle)
    ));
    player.stop_instance(torch).unwrap();
    player.advance(0.5);
    assert_eq!(host.alive(&mut player), [0, 5]);
    player.advance(0.6);
    assert_eq!(
        (player.ended(), player.inspect().instances),
        (&[torch][..], 0)
    );
    assert2::assert!(
        matches!(player.spawn("hti", [0.0, 0.0]), Err(Error::Scene(_)))
            && matches!(player.spawn("hit", [f32::NAN, 0.0]), Err(Error::Invalid(_)))
    );
}

#[test]
fn effects_come_and_go_by_handle() {
    let mut player = at(load(GAME), 5.0);
    let shown = |player: &mut Player| host().light(player).at(0.0, 0.0)[0];
    let dim = player.add_effect("hero", "Exposure(amount: 0.5)").unwrap();
    let bright = player
        .add_effect("hero", "Exposure(amount: 3, fade_in: 1, priority: 1)")
        .unwrap();
    player.advance(0.5);
    near(shown(&mut player), 0.5, 0.002);
    assert_eq!(
        player
            .inspect()
            .node_effects
            .iter()
            .map(|effect| effect.priority)
            .collect::<Vec<_>>(),
        [1.0, 100.0]
    );
    player.remove_effect(&dim).unwrap();
    player.set_effect(&bright, "amount", "2").unwrap();
    near(shown(&mut player), 0.75, 0.002);
    player
        .fade(&player.effect_path(&bright).unwrap(), 0.0, 1.0)
        .unwrap();
    player.advance(0.75);
    near(shown(&mut player), 0.625, 0.002);
    assert2::assert!(
        [
            player.remove_effect(&dim),
            player.set_effect(&dim, "amount", "1")
        ]
        .iter()
        .all(|result| matches!(result, Err(Error::StaleHandle)))
    );
}

#[test]
fn nothing_compiles_at_the_first_spawn_and_a_steady_frame_creates_nothing() {
    for executor in EXECUTORS {
        let mut player = load(GAME);
        let mut host = Host::new();
        host.renderer.executor = Some(executor);
        let view = host.texture([64, 64], TextureFormat::Rgba8Unorm);
        host.submit(&mut player, &Target::new(&view));
        let compiled = host.renderer.usage().compiled;
        let mut created = Vec::new();
        let torch = player.spawn("torch", [0.0, 0.0]).unwrap();
        for frame in 0..200 {
            player.advance(0.05);
            player.spawn("hit", [0.0, 0.0]).unwrap();
            player
                .move_instance(torch, [frame as f32 % 9.0, 0.0])
                .unwrap();
            player.trigger("hero.effects.hit_flash", None).unwrap();
            host.submit(&mut player, &Target::new(&view));
            created.push(host.renderer.usage().created);
        }
        assert_eq!(
            (host.renderer.usage().compiled, created[199]),
            (compiled, created[60]),
            "{executor:?}"
        );
    }
}

#[test]
fn a_new_shader_compiles_while_the_old_scene_shows() {
    for mode in [Compile::InBackground, Compile::NeededFirst] {
        let mut player = load(&small("Rect()"));
        let mut host = Host::new();
        host.renderer.compile = mode;
        host.codes(&mut player);
        player.add("scene", "ColorGrade(preset: Negative)").unwrap();
        assert2::assert!(
            host.codes(&mut player).at(0.0, 0.0)[0] == 255.0 && host.renderer.is_compiling()
        );
        eventually("the new scene", || {
            host.codes(&mut player).at(0.0, 0.0)[0] == 0.0
        });
    }
}

/// `tools/test-drivers` runs this as a real GPU would too.
#[test]
fn what_a_frame_does_not_need_is_put_off() {
    let mut player = load(&small("Rect()"));
    let mut host = Host::new();
    host.renderer.compile = Compile::NeededFirst;
    host.codes(&mut player);
    let before = host.renderer.usage().compiled;
    player
        .add("scene", r#"Ellipse(start: 1, color: "black")"#)
        .unwrap();
    host.codes(&mut player);
    assert2::assert!(!host.renderer.is_compiling());

    let is_software = host.device.adapter_info().device_type == fxrun::wgpu::DeviceType::Cpu;
    let follows = !is_software || std::env::var_os("FXRUN_NO_WORKAROUNDS").is_some();
    let mut ahead = Host::new();
    ahead.renderer.compile = Compile::Ahead;
    ahead.codes(&mut player);
    let all = ahead.renderer.usage().compiled;
    assert2::assert!(before < all);
    if follows {
        eventually("the rest", || host.renderer.usage().compiled >= all);
    } else {
        assert_eq!(host.renderer.usage().compiled, before);
    }
    player.seek(2.0);
    assert_eq!(host.codes(&mut player).at(0.0, 0.0)[0], 0.0);
}

#[test]
fn an_unusable_target_is_an_error() {
    let mut host = host();
    let view = host.texture([4, 4], TextureFormat::R32Uint);
    let mut encoder = host.device.create_command_encoder(&Default::default());
    assert2::assert!(matches!(
        load("Scene()").draw(&mut host.renderer, &mut encoder, &Target::new(&view)),
        Err(Error::Invalid(_))
    ));
}

#[test]
fn a_lost_device_is_one_clear_error() {
    let mut offscreen = fxrun::Offscreen::new(fxrun::Gpu::headless().unwrap());
    offscreen.render(&mut load("Scene()"), [4, 4]).unwrap();
    offscreen.gpu.device.destroy();
    let _ = offscreen
        .gpu
        .device
        .poll(wgpu::PollType::wait_indefinitely());
    mentions(
        &offscreen
            .render(&mut load("Scene()"), [4, 4])
            .unwrap_err()
            .to_string(),
        &["the GPU was lost"],
    );
}
