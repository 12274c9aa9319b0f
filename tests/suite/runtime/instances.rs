//! What a host can do to one spawned instance.

use fxrun::{Color, Error, Transform};

use super::*;

const ENEMY: &str = r#"Group(name: "enemy", play_on_start: false, children: [
    Rect(name: "body", size: 8, color: Param("tint"), effects: [HitFlash(name: "hit_flash", play_on_start: false)]),
    Rect(name: "shield", size: 2, position: (0, 10), play_on_start: false)])"#;

fn enemies() -> Player {
    with_params(r#""tint": (1, 0, 0)"#, ENEMY)
}

#[test]
fn an_instances_own_value_outranks_the_players() {
    let mut player = enemies();
    let tint = player.param("tint").unwrap();
    let green = Color::linear(0.0, 1.0, 0.0).into();
    player
        .spawn_values("enemy", [-20.0, 0.0], &[(tint, green)])
        .unwrap();
    player.spawn("enemy", [0.0, 0.0]).unwrap();
    let third = player.spawn("enemy", [20.0, 0.0]).unwrap();
    player.advance(0.1);
    player.drive(tint, [0.0, 0.0, 1.0]).unwrap();
    player
        .drive_instance(third, tint, Color::srgb(0.5, 0.5, 0.0))
        .unwrap();
    let picture = host().light(&mut player);
    near_all(picture.at(-20.0, 0.0), [0.0, 1.0, 0.0], 0.001);
    near_all(picture.at(0.0, 0.0), [0.0, 0.0, 1.0], 0.001);
    near_all(
        picture.at(20.0, 0.0),
        [decode(0.5), decode(0.5), 0.0],
        0.001,
    );
}

#[test]
fn a_trigger_and_a_fade_reach_one_instance_alone() {
    let mut player = enemies();
    let [left, right] = [-20.0, 20.0].map(|x| player.spawn("enemy", [x, 0.0]).unwrap());
    player.advance(1.0);
    player.trigger_instance(left, "hit_flash").unwrap();
    player.trigger_instance(right, "shield").unwrap();
    player.fade_instance(right, "body", 0.0, 0.12).unwrap();
    player.advance(0.06);
    let picture = host().light(&mut player);
    assert2::assert!(picture.at(-20.0, 0.0)[1] > 0.5);
    near_all(picture.at(20.0, 0.0), [0.5, 0.0, 0.0], 0.001);
    near_all(
        [picture.at(-20.0, 10.0)[1], picture.at(20.0, 10.0)[1]],
        [0.0, 1.0],
        0.001,
    );
    player.fade_instance(left, "", 0.25, 0.0).unwrap();
    player.advance(2.0);
    near_all(light_at(&mut player, -20.0, 0.0), [0.25, 0.0, 0.0], 0.001);
    let refusal = player.trigger_instance(left, "hit_flsh").unwrap_err();
    mentions(
        &refusal.to_string(),
        &["`enemy` has no node or effect", "`hit_flash`"],
    );
}

#[test]
fn a_full_transform_places_an_instance() {
    let mut player = with_params(
        "",
        r#"Rect(name: "bar", size: (20, 4), facing: Node, play_on_start: false)"#,
    );
    // 60° about y halves its width.
    let (sine, cosine) = 30.0_f32.to_radians().sin_cos();
    let turned = Transform {
        position: [5.0, -9.0, 0.0],
        rotation: [0.0, sine, 0.0, cosine],
        scale: [1.0, 3.0, 1.0],
    };
    let bar = player.spawn("bar", [0.0, 0.0]).unwrap();
    player.advance(0.1);
    player.move_instance(bar, turned).unwrap();
    let picture = host().light(&mut player);
    near(picture.sum(0), 10.0 * 12.0, 0.5);
    near_all(picture.centroid(0), [5.0, -9.0], 0.05);
    let no_rotation = Transform {
        rotation: [0.0; 4],
        ..turned
    };
    assert!(player.move_instance(bar, no_rotation).is_err());
}

#[test]
fn an_order_puts_one_instance_over_another() {
    let mut player = enemies();
    let tint = player.param("tint").unwrap();
    let older = player
        .spawn_values("enemy", [0.0, 0.0], &[(tint, [0.0, 1.0, 0.0].into())])
        .unwrap();
    player.spawn("enemy", [0.0, 0.0]).unwrap();
    near_all(light_at(&mut player, 0.0, 0.0), [1.0, 0.0, 0.0], 0.001);
    player.set_instance_order(older, 1.0).unwrap();
    near_all(light_at(&mut player, 0.0, 0.0), [0.0, 1.0, 0.0], 0.001);
}

#[test]
fn an_instance_at_another_speed_shows_the_frames_of_its_own_clock() {
    let burst = r#"Group(name: "burst", play_on_start: false, children: [
        Emitter(rate: 200, duration: 1, looping: false, lifetime: 1, speed: (9, 30), start_size: 3, noise: (strength: 40), trail: ()),
        Emitter(rate: 100, duration: 1, looping: false, lifetime: 1, speed: 20, start_size: 3),
        Rect(size: 4, position: Keys([(0, (-20, 20)), (2, (20, 20))]), opacity: Keys([(1, 1), (2, 0)]))])"#;
    let mut host = host();
    let [mut plain, mut paced] = [(); 2].map(|()| with_params("", burst));
    plain.spawn("burst", [0.0, 0.0]).unwrap();
    let instance = paced.spawn("burst", [0.0, 0.0]).unwrap();
    let mut wanted = Vec::new();
    let stretches = [(0.5, 0.5), (0.0, 8.0), (3.0, 0.25)];
    for (speed, seconds) in stretches {
        plain.advance(speed * seconds);
        wanted.push(host.codes(&mut plain));
    }
    for ((speed, seconds), wanted) in stretches.into_iter().zip(wanted) {
        paced.set_instance_speed(instance, speed).unwrap();
        host.play(&mut paced, 8, seconds);
        assert2::assert!(wanted.sum(0) > 5000.0);
        assert2::assert!(
            host.codes(&mut paced).largest_gap(&wanted) <= 1.0,
            "at a speed of {speed}"
        );
    }
    paced.advance(0.3);
    assert!(paced.is_alive(instance));
    paced.advance(0.1);
    assert_eq!(paced.ended(), [instance]);
}

#[test]
fn a_stopped_trail_runs_out_and_a_removed_instance_goes_at_once() {
    let comet = r#"Group(name: "comet", play_on_start: false, children: [
        Trail(seconds: 1, width: 4), Emitter(rate: 50, lifetime: 1, position: (0, 20), speed: 0, start_size: 2)])"#;
    for is_removed in [false, true] {
        let mut player = with_params("", comet);
        let mut host = Host::new();
        host.light(&mut player);
        let compiled = host.renderer.usage().compiled;
        let comet = player.spawn("comet", [-25.0, -10.0]).unwrap();
        for step in 1..=10 {
            player.advance(0.1);
            player
                .move_instance(comet, [-25.0 + 5.0 * step as f32, -10.0])
                .unwrap();
        }
        let of_trail = |picture: Picture| {
            (-30..30)
                .map(|x| picture.at(x as f32, -10.0)[0])
                .sum::<f32>()
        };
        let whole = of_trail(host.light(&mut player));
        assert2::assert!(whole > 10.0);
        assert_eq!(host.renderer.usage().compiled, compiled);
        if is_removed {
            player.remove_instance(comet).unwrap();
            assert_eq!(host.light(&mut player).sum(0), 0.0);
        } else {
            player.stop_instance(comet).unwrap();
            player.advance(0.3);
            let rest = of_trail(host.light(&mut player));
            assert2::assert!(0.2 * whole < rest && rest < 0.8 * whole);
            player.advance(0.8);
            assert_eq!(host.light(&mut player).sum(0), 0.0);
        }
        assert!(matches!(
            player.fade_instance(comet, "", 0.0, 1.0),
            Err(Error::StaleHandle)
        ));
    }
}

#[test]
fn a_region_fades_with_the_instance_that_holds_it() {
    let mut player = with_params(
        "",
        r#"Rect(size: 8, color: (1, 0, 0)),
        Group(name: "curse", play_on_start: false, children: [PostProcess(effects: [Exposure(amount: 0)])])"#,
    );
    let curse = player.spawn("curse", [0.0, 0.0]).unwrap();
    for (opacity, red) in [(1.0, 0.0), (0.25, 0.75), (0.0, 1.0)] {
        player.fade_instance(curse, "", opacity, 0.0).unwrap();
        player.advance(0.1);
        near_all(light_at(&mut player, 0.0, 0.0), [red, 0.0, 0.0], 0.001);
    }
}
