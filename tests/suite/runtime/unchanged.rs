//! An emitter that does not change keeps its stream from frame to frame. Nothing else may be kept with it.

use fxrun::InstanceHandle;
use proptest::{prelude::*, sample::select};

use super::*;

const NODES: &str = r#"
    Emitter(name: "first", rate: 9, lifetime: 0.4, start_size: 6, speed: 30, color_gradient: [(0, "red"), (1, "blue")]),
    Emitter(name: "rare", rate: 2, lifetime: 0.1, start_size: 9, size_curve: [(0, 1), (1, 2)], tints: ["lime", "cyan"]),
    Group(name: "holder", position: (9, 4), children: [
        Emitter(name: "held", space: Local, rate: 20, lifetime: 1, speed: 20, start_size: 5, gravity: (0, -30),
            color_gradient: [(0, "white"), (1, "orange")]),
        Emitter(name: "rocket", space: Local, rate: 6, lifetime: 0.3, speed: 20, start_size: 5, sub_emitters: [(emitter: "burst")]),
        Emitter(name: "burst", burst_count: 3, lifetime: 0.6, speed: 20, start_size: 5, start_color: Param("tint")),
    ]),
    Emitter(name: "capped", rate: 30, burst_count: 3, burst_interval: 0.3, max_particles: 8, lifetime: 1, speed: 25, start_size: 5),
    Emitter(name: "driven", rate: 10, lifetime: 1, speed: 25, start_size: 5, color: Param("tint")),
    Emitter(name: "pulsing", rate: 10, lifetime: 1, speed: 25, start_size: 5, size_scale: Sine(center: 1, amplitude: 0.5)),
    Emitter(name: "puff", play_on_start: false, rate: 15, lifetime: 0.7, speed: Random(9, 40), start_size: 5,
        damping: Vary(0, 3), size_scale: Life([(0, 1), (1, 2)])),
    ForceField(name: "wind", play_on_start: false, kind: Vortex, strength: 200)"#;

fn living(player: &Player, puffs: &[InstanceHandle]) -> Option<InstanceHandle> {
    puffs.iter().copied().rfind(|&puff| player.is_alive(puff))
}

type Action = fn(&mut Player, &mut Vec<InstanceHandle>, f32);

const ACTIONS: &[Action] = &[
    |player, puffs, x| puffs.push(player.spawn("puff", [x, -9.0]).unwrap()),
    |player, puffs, _| {
        if let Some(puff) = living(player, puffs) {
            player.stop_instance(puff).unwrap();
        }
    },
    |player, puffs, x| {
        if let Some(puff) = living(player, puffs) {
            player.move_instance(puff, [x, 5.0]).unwrap();
        }
    },
    |player, puffs, _| {
        if let Some(puff) = living(player, puffs) {
            player.set_instance_speed(puff, 0.3).unwrap();
        }
    },
    |player, _, _| player.stop("first").unwrap(),
    |player, _, _| player.reset("first").unwrap(),
    |player, _, _| player.play("first").unwrap(),
    |player, _, _| player.play("wind").unwrap(),
    |player, _, x| player.move_node("holder", [x, x]).unwrap(),
    |player, _, x| player.fade("holder", x.abs() / 20.0, 0.1).unwrap(),
    |player, _, x| player.set("held.speed", &x.abs().to_string()).unwrap(),
    |player, _, x| player.set("pixel_art", &(x > 0.0).to_string()).unwrap(),
    |player, _, x| {
        let tint = format!("tint=(1, {}, 0)", x.abs() / 20.0);
        player.drive_all(&[tint]).unwrap();
    },
    |player, _, x| {
        player.set_camera(Some(Camera::Flat {
            position: [x, 0.0],
            zoom: 1.2,
            rotation: x,
        }));
    },
    |player, _, _| player.seek(player.time() - 0.2),
];

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn they_are_drawn_as_with_no_cache_whatever_happens_around_them(
        steps in prop::collection::vec((0..2 * ACTIONS.len(), -20.0..20.0_f32, select(vec![0.0, 0.01, 1.0 / 60.0, 0.2])), 40),
    ) {
        let mut player = at(with_params(r#""tint": "white""#, NODES), 1.0);
        let mut puffs = Vec::new();
        let mut caching = host();
        let mut oracle = host();
        oracle.renderer.is_oracle = true;
        for (frame, (action, x, seconds)) in steps.into_iter().enumerate() {
            // In half of the frames, only time passes.
            if let Some(act) = ACTIONS.get(action) {
                act(&mut player, &mut puffs, x);
            }
            player.advance(seconds);
            let gap = caching.light(&mut player).largest_gap(&oracle.light(&mut player));
            prop_assert!(gap < 0.002, "{gap} in frame {frame}, after action {action}");
        }
    }
}
