//! With any modules, a frame is a function of its time, and no particle is culled that would show.

use fxrun::wgpu::TextureFormat;
use proptest::{prelude::*, sample::subsequence};

use super::*;

fn random_scene() -> impl Strategy<Value = String> {
    let fields = vec![
        "gravity: (Vary(-30, 30), -60)",
        "damping: Life([(0, 0), (1, 3)])",
        "speed_scale: Life([(0, 2), (1, -1, EaseOut)])",
        "steer: Sine(amplitude: 90)",
        "drift: (Life([(0, -40), (1, 40)]), 9)",
        "deceleration: 25",
        "radial_acceleration: -40, tangential_acceleration: Vary(0, 90)",
        "orbit: (speed: Keys([(0, 400), (2, -200)]), radius: Life([(0, 0), (1, 20)]))",
        "seek: (node: \"goal\", arrive: (0.6, 1))",
        "noise: (strength: Life([(0, 0), (1, 60)]), frequency: 0.05)",
        "floor: (y: -20, bounce: Vary(0.3, 0.9))",
        "inherit_velocity: 0.7",
        "trail: (width: 2, min_distance: 2)",
        "max_particles: 20",
        "sub_emitters: [(emitter: \"child\"), (emitter: \"child\", trigger: Collision), (emitter: \"child\", trigger: Alive, follow: true, inherit_color: true)]",
        "stretch: 0.1, size_scale: Life([(0, 1), (1, 2)])",
    ];
    let others = vec![
        "ForceField(kind: Drag, strength: -2)",
        "ForceField(kind: Vortex, strength: Sine(amplitude: 90), kill_radius: 2, position: (9, 9))",
        "Collider(shape: Circle(radius: 9), position: (Sine(amplitude: 25), 12))",
    ];
    (subsequence(fields, 1..=6), subsequence(others, 0..=1)).prop_map(|(fields, others)| {
        let [fields, others] = [fields, others].map(|parts| parts.join(", "));
        format!(
            "Scene(size: (192, 192), nodes: [
                Emitter(name: \"e\", rate: 40, duration: 0.5, lifetime: (0.4, 1), shape: Circle(radius: 4), speed: (10, 50),
                    position: (Sine(amplitude: 9), 0), start_size: 3, texture: Disc, effects: [Exposure()], {fields}),
                Emitter(name: \"child\", play_on_start: false, burst_count: 2, rate: 5, lifetime: 0.5, shape: Point, speed: 20, start_size: 3),
                Group(name: \"goal\", position: (60, Sine(amplitude: 50))), {others}])"
        )
    })
}

fn pixels(host: &mut Host, player: &mut Player) -> Picture {
    host.sized(player, [192, 192], TextureFormat::Rgba8Unorm)
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn playing_seeking_and_the_oracle_agree(ron in random_scene(), fps in 11..70_u32, trigger in 0.3..0.9_f64) {
        let mut host = host();
        let mut player = at(load(&ron), trigger);
        pixels(&mut host, &mut player);
        player.trigger("e", None).unwrap();
        host.play(&mut player, fps, 0.7);
        let played = pixels(&mut host, &mut player);
        prop_assert!(played.sum(0) > 0.0);

        let time = player.time();
        for detour in [time + 2.0, time - 0.31] {
            player.seek(detour);
            pixels(&mut host, &mut player);
            player.seek(time);
            prop_assert!(pixels(&mut host, &mut player) == played, "after {detour} in {ron}");
        }
        // The emitter's effect crops it to its bounds, which the oracle does not use.
        host.renderer.is_oracle = true;
        prop_assert!(pixels(&mut host, &mut player).largest_gap(&played) <= 2.0, "{ron}");
    }
}
