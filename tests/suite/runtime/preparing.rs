//! Compiling ahead, sharing between renderers, and drawing on another thread.

use fxrun::{Camera, Examples, Renderer, Target};
use wgpu::TextureFormat;

use super::*;

const GAME: &str = r#"Scene(size: (64, 64), params: {"tint": "red"}, nodes: [
    Sprite(name: "enemy", texture: Puff, size: 9, play_on_start: false, effects: [Outline(color: Param("tint")), HitFlash(play_on_start: false)]),
    Emitter(name: "sparks", play_on_start: false, rate: 9000, start_size: 60, speed: 900, noise: (strength: 9)),
    Trail(name: "trail", play_on_start: false), PostProcess(effects: [Vignette()])])"#;

fn prepare(host: &mut Host, player: &Player, target: &Target) -> Vec<f32> {
    let mut shares = Vec::new();
    loop {
        let progress = player.prepare(&mut host.renderer, target).unwrap();
        shares.push(progress.share());
        if progress.is_done() {
            return shares;
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

#[test]
fn after_prepare_no_frame_compiles() {
    let mut host = Host::new();
    let view = host.texture([64, 64], TextureFormat::Rgba16Float);
    let depth = host.texture([64, 64], TextureFormat::Depth32Float);
    let targets = [
        Target::new(&view),
        Target::new(&view)
            .over(&view)
            .viewport([8, 8], [40, 40])
            .behind(&depth, 1.0),
    ];
    let mut player = load(GAME);
    let tint = player.param("tint").unwrap();
    for target in &targets {
        let shares = prepare(&mut host, &player, target);
        assert2::assert!(shares.is_sorted() && shares[0] < 1.0 && shares[shares.len() - 1] == 1.0);
    }
    let compiled = host.renderer.usage().compiled;
    for (frame, zoom) in [1.0, 0.3, 0.05, 0.01, 4.0].into_iter().enumerate() {
        player.set_camera(Some(Camera::Flat {
            position: [0.0; 2],
            zoom,
            rotation: 0.0,
        }));
        for index in 0..3 {
            let color = [0.1 * index as f32, 0.5, 0.5];
            player
                .spawn_values(
                    "enemy",
                    [index as f32, frame as f32],
                    &[(tint, color.into())],
                )
                .unwrap();
        }
        for name in ["sparks", "trail"] {
            let it = player.spawn(name, [0.0, 0.0]).unwrap();
            player.advance(0.02);
            player.move_instance(it, [9.0, 9.0]).unwrap();
        }
        targets
            .iter()
            .for_each(|target| host.submit(&mut player, target));
        assert_eq!(
            host.renderer.usage().compiled,
            compiled,
            "at a zoom of {zoom}"
        );
    }
}

#[test]
fn a_second_renderer_compiles_and_uploads_nothing_unless_its_device_is_another() {
    let ron =
        small(r#"Sprite(texture: "a.png", effects: [Outline()]), Sprite(texture: Puff, size: 9)"#);
    let open = || load_with(&ron, &[("a.png", &png(30, 30, |_, _| [200, 90, 0, 255]))]);
    let first_draw = |host: &mut Host| {
        let mut player = open();
        (host.codes(&mut player), host.renderer.usage(), player)
    };
    let mut first = Host::new();
    let (picture, usage, _playing) = first_draw(&mut first);
    let mut second = Host {
        renderer: Renderer::new(&first.device, &first.queue),
        device: first.device.clone(),
        queue: first.queue.clone(),
    };
    let (same, shared, _) = first_draw(&mut second);
    assert_eq!((&same, shared.compiled), (&picture, 0));
    assert2::assert!(shared.created + 2 <= usage.created);

    // Two instances give their first devices the same number.
    let mut others = [(); 2].map(|()| {
        let fxrun::Gpu { device, queue, .. } = fxrun::Gpu::headless().unwrap();
        Host {
            renderer: Renderer::new(&device, &queue),
            device,
            queue,
        }
    });
    for other in &mut others {
        let (same, own, _) = first_draw(other);
        assert_eq!((&same, own.compiled), (&picture, usage.compiled));
    }
}

#[test]
fn drawing_to_two_kinds_of_target_in_turn_makes_nothing_anew() {
    let mut host = Host::new();
    let mut player = Player::from_source(Examples, "hit_spark.ron").unwrap();
    player.seek(0.1);
    let view = host.texture([64, 64], TextureFormat::Rgba8Unorm);
    let mut both = |host: &mut Host| {
        host.submit(&mut player, &Target::new(&view));
        host.submit(&mut player, &Target::new(&view).over(&view));
        host.renderer.usage()
    };
    both(&mut host);
    let settled = both(&mut host);
    for _ in 0..20 {
        assert_eq!(both(&mut host), settled);
    }
}

#[test]
fn a_snapshot_is_drawn_on_another_thread_as_the_player_was_while_that_goes_on() {
    let jet = r#"Emitter(name: "jet", play_on_start: false, rate: 200, lifetime: 1, speed: 15, start_size: 3, start_color: Param("tint"), noise: (strength: 9))"#;
    let play = |each: &mut dyn FnMut(&mut Player)| {
        let mut player = with_params(r#""tint": "red""#, jet);
        let tint = player.param("tint").unwrap();
        let it = player.spawn("jet", [0.0, 0.0]).unwrap();
        for frame in 0..40 {
            player.advance(0.04);
            player
                .move_instance(it, [frame as f32 - 20.0, 0.0])
                .unwrap();
            player.drive(tint, [1.0, frame as f32 / 40.0, 0.0]).unwrap();
            if frame == 30 {
                player.set("jet.speed", "30").unwrap();
            }
            each(&mut player);
        }
    };
    let mut wanted = Vec::new();
    let mut host = host();
    play(&mut |player| wanted.push(host.codes(player)));
    let mut snapshots = Vec::new();
    play(&mut |player| snapshots.push(player.take_snapshot()));

    let render_thread = std::thread::spawn(move || {
        let view = host.texture([64, 64], TextureFormat::Rgba8Unorm);
        let draw = |snapshot: fxrun::FrameSnapshot| {
            let mut encoder = host.device.create_command_encoder(&Default::default());
            snapshot
                .draw(&mut host.renderer, &mut encoder, &Target::new(&view))
                .unwrap();
            host.queue.submit([encoder.finish()]);
            host.read(&view)
        };
        Vec::from_iter(snapshots.into_iter().map(draw))
    });
    assert_eq!(render_thread.join().unwrap(), wanted);
}
