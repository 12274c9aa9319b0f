//! With any modules, a frame is a function of its time, and no particle is culled that would show.

use fxrun::wgpu::TextureFormat;
use proptest::{
    prelude::*,
    sample::{select, subsequence},
};

use super::*;

const BEHAVIOR: &str = "
fn spawn(particle: Moving) -> Moving { var p = particle; p.velocity.x += 9.0 * sin(fx.time * 9.0); return p; }
fn update(particle: Moving, seconds: f32) -> Moving {
    var p = particle;
    for (var turn = 0; turn < 3; turn++) { p.velocity -= p.position * seconds; }
    p.alive = p.position.y < 30.0;
    return p;
}";

fn load_random(ron: &str) -> Player {
    load_with(ron, &[("b.wgsl", BEHAVIOR.as_bytes())])
}

/// Its emitter `e` has an effect, which crops it to its bounds.
fn random_scene() -> impl Strategy<Value = String> {
    let shapes = vec![
        "Circle(radius: 4)",
        "Path(points: [(-9, 0), (9, 4)])",
        "From(node: \"figure\", colors: true, sweep: 30)",
        "From(node: \"wave\")",
    ];
    let fields = vec![
        "gravity: (Vary(-30, 30), -60)",
        "damping: Life([(0, 0), (1, 3)])",
        "speed_scale: Life([(0, 2), (1, -1, EaseOut)])",
        "steer: Sine(amplitude: 90)",
        "drift: (Life([(0, -40), (1, 40)]), 9)",
        "deceleration: 25",
        "max_speed: 30",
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
        "behavior: \"b.wgsl\"",
    ];
    let others = vec![
        "ForceField(kind: Drag, strength: -2)",
        "ForceField(kind: Vortex, strength: Sine(amplitude: 90), kill_radius: 2, position: (9, 9))",
        "Collider(shape: Circle(radius: 9), position: (Sine(amplitude: 25), 12))",
        "Collider(shape: From(node: \"figure\"))",
    ];
    let parts = (
        select(shapes),
        subsequence(fields, 1..=7),
        subsequence(others, 0..=2),
    );
    parts.prop_map(|(shape, fields, others)| {
        let [fields, others] = [fields, others].map(|parts| parts.join(", "));
        format!(
            "Scene(size: (192, 192), nodes: [Group(name: \"all\", children: [
                Emitter(name: \"e\", rate: 40, duration: 0.5, lifetime: (0.4, 1), shape: {shape}, speed: (10, 50),
                    position: (Sine(amplitude: 9), 0), start_size: 3, texture: [Disc, Star], effects: [Exposure()], {fields}),
                Emitter(name: \"child\", play_on_start: false, burst_count: 2, rate: 5, lifetime: 0.5, shape: Point, speed: 20, start_size: 3),
                Text(name: \"figure\", text: \"w\", position: (0, -15), rotation: Sine(amplitude: 30), opacity: 0),
                Line(name: \"wave\", wave: (), opacity: 0),
                Group(name: \"goal\", position: (60, Sine(amplitude: 50))), {others}])])"
        )
    })
}

fn pixels(host: &mut Host, player: &mut Player) -> Picture {
    host.sized(player, [192, 192], TextureFormat::Rgba8Unorm)
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn playing_seeking_reloading_and_the_oracle_agree(ron in random_scene(), fps in 11..70_u32, trigger in 0.3..0.9_f64) {
        let mut host = host();
        let mut player = at(load_random(&ron), trigger);
        pixels(&mut host, &mut player);
        player.trigger("e", None).unwrap();
        let spawned = player.spawn("all", [20.0, 20.0]).unwrap();
        for part in 1..=5_u8 {
            host.play(&mut player, fps, 0.14);
            let aside = 4.0 * f32::from(part);
            player.move_instance(spawned, [20.0 - aside, 20.0]).unwrap();
            player.move_node(["e", "figure", "goal"][usize::from(part) % 3], [aside, -aside]).unwrap();
        }
        host.play(&mut player, fps, 0.1);
        let played = pixels(&mut host, &mut player);
        prop_assert!(played.sum(0) > 0.0);

        let time = player.time();
        for detour in [time + 2.0, time - 0.31] {
            player.seek(detour);
            pixels(&mut host, &mut player);
            player.seek(time);
            prop_assert!(pixels(&mut host, &mut player) == played, "after {detour} in {ron}");
        }
        player.reload().unwrap();
        prop_assert!(pixels(&mut host, &mut player) == played, "after a reload of {ron}");
        host.renderer.is_oracle = true;
        prop_assert!(pixels(&mut host, &mut player).largest_gap(&played) <= 2.0, "{ron}");
    }
}
