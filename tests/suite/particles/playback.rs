//! A frame depends only on its time, however the clock came there.

use super::dots;

use fxrun::Executor;
use proptest::prelude::*;

use crate::support::*;

#[test]
fn a_moving_emitter_spaces_its_particles_evenly_at_any_frame_rate() {
    let still = format!(
        "Emitter(name: \"e\", rate: 1000, shape: Point, speed: 0, {}",
        dots(0.5)
    );
    let even =
        |picture: Picture| (-100..100).for_each(|x| near(picture.at(x as f32, 0.0)[0], 0.5, 0.01));
    for fps in [10, 60, 240] {
        let mut host = host();
        let mut keyed = load(&format!(
            "Scene(size: (256, 3), nodes: [{still}, position: (Keys([(0, -150), (1, 850)]), 0))])"
        ));
        host.play(&mut keyed, fps, 0.3);
        even(host.light(&mut keyed));
        // A host may move it before it advances the clock, or after.
        for moves_first in [false, true] {
            let mut hosted = load(&format!(
                "Scene(size: (256, 3), nodes: [{still}, noise: (strength: 0.001))])"
            ));
            hosted.teleport_node("e", [-150.0, 0.0]).unwrap();
            for frame in 1..=fps * 3 / 10 {
                host.light(&mut hosted);
                let place = [-150.0 + 1000.0 * frame as f32 / fps as f32, 0.0];
                hosted.advance(if moves_first {
                    0.0
                } else {
                    1.0 / f64::from(fps)
                });
                hosted.move_node("e", place).unwrap();
                hosted.advance(if moves_first {
                    1.0 / f64::from(fps)
                } else {
                    0.0
                });
            }
            even(host.light(&mut hosted));
        }
    }
    let jumped = light(
        &format!(
            "Scene(size: (256, 3), nodes: [{still}, rate_over_distance: 5, position: (Keys([(0, -100), (0.108, 100, Step)]), 0))])"
        ),
        0.2,
    );
    let mut teleported = load(&format!(
        "Scene(size: (256, 3), nodes: [{still}, position: (-100, 0))])"
    ));
    teleported.advance(0.108);
    teleported.teleport_node("e", [100.0, 0.0]).unwrap();
    teleported.advance(0.1);
    for picture in [jumped, host().light(&mut teleported)] {
        picture
            .assert_every_pixel(|[x, _], pixel| pixel[0] == 0.0 || (x.abs() - 100.0).abs() < 1.0);
        assert2::assert!(picture.at(-100.0, 0.0)[0] > 0.0);
    }
}

#[test]
fn a_stall_or_a_far_seek_does_bounded_work() {
    let ron = small("Emitter(rate: 50, lifetime: 2, noise: (strength: 20), start_size: 2)");
    let passes = [7.0, 67.0, 604_800.0].map(|time| {
        let mut player = at(load(&ron), 3.0);
        let mut host = host();
        host.codes(&mut player);
        player.advance(time);
        let found = host.inspect(&mut player);
        assert_eq!(found.emitters[0].alive, 100);
        found.passes.len()
    });
    assert_eq!(passes, [passes[0]; 3]);
}

#[test]
fn playback_commands() {
    let mut player = load(&small(
        r#"Emitter(name: "shot", burst_count: 100, lifetime: 1, looping: false, play_on_start: false), Emitter(name: "flow", rate: 100, lifetime: 1),
           Emitter(name: "capped", burst_count: 80, max_particles: 100, lifetime: 1, looping: false, play_on_start: false)"#,
    ));
    let mut step = |act: fn(&mut fxrun::Player, &str) -> Result<(), fxrun::Error>,
                    paths: &[&str],
                    seconds: f64,
                    wanted: [u64; 3]| {
        paths
            .iter()
            .for_each(|path| act(&mut player, path).unwrap());
        player.advance(seconds);
        assert_eq!(host().alive(&mut player), wanted, "at {}", player.time());
    };
    let trigger = |player: &mut fxrun::Player, path: &str| player.trigger(path, None);
    step(trigger, &[], 2.0, [0, 100, 0]);
    step(trigger, &["shot", "capped"], 0.1, [100, 100, 80]);
    step(trigger, &["shot", "capped"], 0.1, [200, 100, 100]);
    step(fxrun::Player::stop, &["flow"], 0.5, [200, 50, 100]);
    step(fxrun::Player::reset, &["shot", "flow"], 0.0, [0, 0, 100]);
    step(fxrun::Player::play, &["flow", "flow"], 0.25, [0, 25, 100]);
    step(fxrun::Player::reset, &["flow"], 0.5, [0, 50, 0]);
}

#[test]
fn trails_follow_their_own_particle_through_recycling_and_seeking() {
    let ron = small("Emitter(rate: 10, max_particles: 2, lifetime: 9, shape: Point, angle: 90, speed: 90, start_size: 0, end_color: \"white\", trail: (width: 2, min_distance: 2),
        position: (Loop([(0, -20), (0.1, 20, Step), (0.2, 20)]), 0))");
    let mut player = load(&ron);
    let mut host = host();
    host.play(&mut player, 50, 2.04);
    let played = host.light(&mut player);
    played.assert_every_pixel(|[x, _], pixel| pixel[0] == 0.0 || (x.abs() - 20.0).abs() < 2.0);
    assert!(
        played.at(-20.0, 4.0)[0] > 0.1 || played.at(20.0, 4.0)[0] > 0.1,
        "neither burst shows"
    );
    host.play(&mut player, 50, 1.0);
    assert_eq!(host.light(&mut at(player, 2.04)), played);
}

#[test]
fn a_hosts_moves_look_the_same_to_a_renderer_that_saw_none_of_them() {
    let ron = small(
        "Emitter(name: \"e\", rate: 90, rate_over_distance: 0.5, lifetime: 1, shape: Point, speed: 3, start_size: 2)",
    );
    let mut player = load(&ron);
    let mut watching = host();
    player.keep_history(9.0);
    for frame in 0..90_u8 {
        let place = [
            f32::from(frame % 13) * 4.0 - 24.0,
            f32::from(frame % 7) * 8.0 - 24.0,
        ];
        match frame % 9 {
            0 => player.teleport_node("e", place).unwrap(),
            1..4 => player.move_node("e", place).unwrap(),
            _ if frame == 50 => player.seek(0.5),
            _ => {}
        }
        player.advance([0.004, 1.0 / 60.0, 0.09][usize::from(frame % 3)]);
        (frame % 9 > 5).then(|| player.move_node("e", place).unwrap());
        let seen = watching.light(&mut player);
        if frame % 10 == 9 {
            let mut fresh = Host::new();
            fresh.renderer.executor = watching.renderer.executor;
            assert_eq!(seen, fresh.light(&mut player), "frame {frame}");
            assert2::assert!(seen.sum(0) > 1.0);
        }
    }
}

fn random_scene() -> impl Strategy<Value = String> {
    let options = [
        "noise: (strength: 30, frequency: 0.05, scroll_speed: 0.7, octaves: 2),",
        "floor: (y: -12, friction: 0.2, lifetime_loss: 0.1),",
        "trail: (width: 2, points: 4, min_distance: 2),",
        "position: (Sine(amplitude: 14, period: 0.9), Noise(amplitude: 9)), rate_over_distance: 0.3,",
        "sub_emitters: [(emitter: \"child\", inherit_velocity: 0.5), (emitter: \"child\", trigger: Collision, chance: 0.5)],",
        "burst_count: 9, burst_interval: 0.37, max_particles: 40,",
        "blend: Normal, texture: Smoke, stretch: 0.05,",
        "prewarm: true, damping: Sine(center: 1),",
    ];
    let extras = [
        "ForceField(kind: Vortex, strength: Sine(amplitude: 90), radius: 30, kill_radius: 2),",
        "PostProcess(effects: [Bloom(threshold: 0.1, blur: 2), Crt()]),",
        "Trail(position: (Sine(amplitude: 20), 9)), Text(text: \"fx\", size: 9, effects: [Outline()]),",
    ];
    let settings = [
        "",
        "camera: (position: (20, 9, 70), look_at: (0, 0, 0)),",
        "seamless: true, duration: 1.5,",
    ];
    let picked = |all: &[&'static str]| {
        prop::sample::subsequence(all.to_vec(), 1..=all.len()).prop_map(|parts| parts.concat())
    };
    (picked(&options), picked(&extras), prop::sample::select(settings.to_vec()), 0..99).prop_map(|(options, extras, settings, seed)| {
        let parent = format!("Emitter(rate: Sine(center: 30, amplitude: 20), lifetime: (0.5, 1.3), shape: Sphere(radius: 4), speed: (9, 30), gravity: (0, -50), start_size: 3, {options})");
        let child = "Emitter(name: \"child\", burst_count: 3, lifetime: 0.6, shape: Point, speed: 9, start_size: 2, floor: (y: -13), gravity: (0, -20))";
        format!("Scene(size: (64, 64), seed: {seed}, {settings} nodes: [{parent}, {child}, {extras}])")
    })
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn playing_seeking_and_reloading_give_the_same_pixels(ron in random_scene(), fps in prop::sample::select(vec![5_u32, 25, 60, 145]), tenths in 1..9_u32, start in prop::sample::select(vec![0.0, 604_800.0])) {
        let seconds = f64::from(tenths) * 0.4;
        let mut host = host();
        let sought = host.codes(&mut at(load(&ron), start + seconds));
        prop_assert!(sought.sum(0) > 0.0);
        let mut player = at(load(&ron), start);
        host.play(&mut player, fps, seconds);
        prop_assert_eq!(&host.codes(&mut player), &sought);
        host.play(&mut player, fps, 0.4);
        player.seek(start + seconds);
        prop_assert_eq!(&host.codes(&mut player), &sought);
        player.reload().unwrap();
        prop_assert_eq!(&host.codes(&mut player), &sought);
        host.renderer.executor = Some(Executor::Compute);
        prop_assert!(host.codes(&mut player).psnr(&sought) >= 45.0);
    }
}

#[test]
fn fields_and_displays_act_from_play_until_stop() {
    let emitter = "Emitter(rate: 20, lifetime: 1, shape: Point, speed: 0, start_size: 4, texture: Square, end_color: \"white\")";
    let influences = [
        "ForceField(name: \"it\", strength: 40, WAITS)",
        "PostProcess(name: \"it\", display: (exposure: 0.01), WAITS)",
        "Group(name: \"it\", children: [ForceField(strength: 40)], WAITS)",
    ];
    let without = codes(&small(emitter), 9.0);
    for influence in influences {
        let scene =
            |waits: &str| small(&format!("{emitter}, {}", influence.replace("WAITS", waits)));
        let with = codes(&scene(""), 9.0);
        assert2::assert!(with.largest_gap(&without) > 50.0);
        for waits in ["", "play_on_start: false"] {
            let mut player = load(&scene(waits));
            player.seek(1.0);
            player.stop("it").unwrap();
            player.seek(2.0);
            player.play("it").unwrap();
            // A second one changes nothing.
            player.play("it").unwrap();
            player.seek(9.0);
            assert!(
                host().codes(&mut player).largest_gap(&with) <= 1.0,
                "{influence} does not act, with `{waits}`"
            );
            player.seek(5.0);
            player.stop("it").unwrap();
            player.seek(9.0);
            assert!(
                host().codes(&mut player).largest_gap(&without) <= 1.0,
                "{influence} still acts, with `{waits}`"
            );
        }
    }
}
