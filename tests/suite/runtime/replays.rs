//! A frame depends on the events and the time, and not on which frames were drawn before it.

use fxrun::Color;
use proptest::prelude::*;

use super::*;

const PARAMS: &str = r#""rate": 80, "push": 20, "tint": "orange", "life": 0.6, "on": true"#;
const NODES: &str = r#"
    Emitter(rate: Param("rate"), speed: Param("push"), lifetime: Param("life"), start_color: Param("tint"), start_size: 3, position: (Param("push"), 9)),
    ForceField(strength: Param("push"), enabled: Param("on")),
    Group(name: "jet", play_on_start: false, children: [
        Emitter(rate: Param("rate"), gravity: (0, Param("push")), speed: 15, lifetime: 0.7, start_color: Param("tint"), start_size: 3, noise: (strength: Param("push")), trail: ()),
        Emitter(name: "puff", play_on_start: false, looping: false, burst_count: 9, speed: 20, lifetime: 0.5, start_size: 2),
        Trail(seconds: 0.4, width: 2, color: Param("tint"))])"#;

/// Seconds to advance by, what to do then, and a number from 0 to 1 for that.
type Step = (f64, u8, f32);

/// `after_each` is called when a step's events have been sent.
fn play(steps: &[Step], mut after_each: impl FnMut(&mut Player)) -> Player {
    let mut player = with_params(PARAMS, NODES);
    player.keep_history(60.0);
    let [rate, push, tint, life, on] =
        ["rate", "push", "tint", "life", "on"].map(|name| player.param(name).unwrap());
    let mut jet = player.spawn("jet", [0.0, 0.0]).unwrap();
    for &(seconds, action, share) in steps {
        player.advance(seconds);
        let color = Color::linear(share, 1.0 - share, 0.5);
        match action {
            0 => player.drive(rate, 300.0 * share),
            1 => player.drive(push, 60.0 * share - 30.0),
            2 => player.drive(tint, color),
            3 => player.drive(life, 0.6 * share),
            4 => player.drive(on, share > 0.5),
            5 => player.drive_instance(jet, push, 90.0 * share),
            6 => player.drive_instance(jet, rate, 200.0 * share),
            7 => player.move_instance(jet, [40.0 * share - 20.0, 0.0]),
            8 => player.set_instance_speed(jet, f64::from((4.0 * share).floor() / 2.0)),
            9 => player.trigger_instance(jet, "puff"),
            10 => player.fade_instance(jet, "", share, 0.2),
            _ => {
                player.stop_instance(jet).unwrap();
                player
                    .spawn_values("jet", [9.0, -9.0], &[(tint, color.into())])
                    .map(|new| jet = new)
            }
        }
        .unwrap();
        after_each(&mut player);
    }
    player.advance(0.05);
    player
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn playing_seeking_and_playing_again_give_the_same_pixels(
        steps in prop::collection::vec((prop::sample::select(&[1.0 / 60.0, 1.0 / 144.0, 0.037, 0.25][..]), 0..12_u8, 0.0..1.0_f32), 8..30),
    ) {
        let mut frames = Vec::new();
        let mut live = host();
        // Each frame is drawn after its events, as a game does.
        let mut played = play(&steps, |player| frames.push((player.time(), live.codes(player))));
        let last = live.codes(&mut played);
        prop_assert_eq!(&host().codes(&mut play(&steps, |_| {})), &last);
        for (time, frame) in frames.iter().step_by(3) {
            played.seek(*time);
            prop_assert_eq!(&live.codes(&mut played), frame, "at {}", time);
        }
    }
}

#[test]
fn a_replay_that_is_submitted_in_parts_gives_the_same_picture() {
    // Just over the steps that one submission takes.
    let emitter = "Emitter(rate: 2500, lifetime: 22, speed: (0, 2), start_size: 1, floor: (y: -9))";
    let [whole, in_parts] = [false, true].map(|may_submit| {
        let mut host = Host::new();
        host.renderer.may_submit = may_submit;
        host.light(&mut at(load(&small(emitter)), 22.0))
    });
    assert2::assert!(whole.sum(0) > 10.0);
    assert_eq!(whole.largest_gap(&in_parts), 0.0);
}
