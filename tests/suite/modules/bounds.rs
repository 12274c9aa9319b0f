//! Where a stream's modules say how far they take a particle, none goes further.

use super::*;

/// Each with whether its bounds are known.
const MOTIONS: [(&str, bool); 16] = [
    ("", true),
    (
        "gravity: (Vary(-300, 300), Life([(0, 400), (1, -900)])), damping: Vary(0, 3)",
        true,
    ),
    (
        "gravity: (Sine(amplitude: 500), 0), position: (Sine(amplitude: 300), 0)",
        true,
    ),
    (
        "speed_scale: Life([(0, 1), (1, -5, Back)]), steer: Sine(amplitude: 90)",
        true,
    ),
    (
        "drift: (Life([(0, -400), (1, 400)]), 90), deceleration: 25",
        true,
    ),
    (
        "radial_acceleration: 300, tangential_acceleration: Vary(0, 900)",
        true,
    ),
    (
        "orbit: (speed: 400, radius: Life([(0, 0), (1, 200)])), gravity: (0, -200)",
        true,
    ),
    ("noise: (strength: 400, frequency: 0.002, octaves: 3)", true),
    (
        "floor: (y: -20, bounce: Vary(0.5, 1)), gravity: (0, -900)",
        true,
    ),
    ("floor: (y: 300), gravity: (0, 50)", true),
    (
        "space: Local, rotation: Sine(amplitude: 90), scale: (3, 1), gravity: (200, 0)",
        true,
    ),
    (
        "size_scale: Life([(0, 1), (1, 30, Elastic)]), aspect: (1, 3), roll: 45",
        true,
    ),
    (
        "sub_emitters: [(emitter: \"c\", inherit_velocity: 3, inherit_size: true), (emitter: \"c\", trigger: Alive, follow: true)]",
        true,
    ),
    (
        "inherit_velocity: 2, position: (Sine(amplitude: 300), 0)",
        false,
    ),
    ("floor: (bounce: 2), gravity: (0, -900)", false),
    ("seek: (node: \"c\")", false),
];

#[test]
fn every_particle_is_inside_its_emitters_bounds() {
    const HALF_VIEW: f32 = 32.0;
    let mut host = host();
    for (fields, is_known) in MOTIONS {
        let mut player = load(&small(&format!(
            "Emitter(rate: 300, lifetime: (0.5, 1.5), shape: Circle(radius: 30), speed: (50, 100), start_size: (2, 9), {fields}),
             Emitter(name: \"c\", burst_count: 2, rate: 4, lifetime: 0.5, speed: 90, start_size: 200, position: (700, 0))"
        )));
        for time in [0.4, 1.5, 2.73] {
            player.seek(time);
            host.renderer.request_particles();
            let emitters = host.inspect(&mut player).emitters;
            let whole_view = Some([0.0, 0.0, 2.0 * HALF_VIEW, 2.0 * HALF_VIEW]);
            assert_eq!(emitters[0].bounds != whole_view, is_known, "{fields}");
            for emitter in emitters.iter().filter(|_| is_known) {
                let [left, top, right, bottom] = emitter.bounds.unwrap();
                for own in emitter.particles.as_ref().unwrap() {
                    let [x, y] = [HALF_VIEW + own.position[0], HALF_VIEW - own.position[1]];
                    let room = [x - left, right - x, y - top, bottom - y]
                        .into_iter()
                        .fold(f32::MAX, f32::min);
                    assert!(
                        room >= own.size[0].hypot(own.size[1]) / 2.0,
                        "{own:?} at {time} with {fields}"
                    );
                }
            }
        }
    }
}
