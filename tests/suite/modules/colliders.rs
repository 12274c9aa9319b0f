//! `Collider` nodes.

use super::*;

fn shot(fields: &str, collider: &str) -> String {
    format!(
        "{}, Collider({collider})",
        burst(1, &format!("angle: 0, {fields}"))
    )
}

#[test]
fn each_shape_bounces_at_its_surface_by_its_shares() {
    // It arrives at x = 40 after a second, and leaves at half its speed.
    for collider in [
        "shape: Circle(radius: 10), position: (50, 0, 99)",
        "shape: Sphere(radius: 5), scale: (2, 1, 1), position: (50, 0)",
        "shape: Rect(size: (30, 20)), rotation: 90, position: (50, 3, 99)",
        "shape: Box(size: 20), position: (50, 3, 3)",
        "shape: Plane, rotation: 90, position: (40, 0)",
        "shape: Circle(radius: 40), inside: true",
        "shape: Box(size: (80, 9, 9)), inside: true",
    ] {
        near_all(
            only_place(&shot("speed: 40", collider), 1.5),
            [30.0, 0.0],
            0.03,
        );
    }
    let missed = "shape: Sphere(radius: 10), position: (50, 0, 99)";
    near_all(
        only_place(&shot("speed: 40", missed), 1.5),
        [60.0, 0.0],
        1e-3,
    );
    let slope = "shape: Plane, rotation: 45, position: (40, 0), bounce: 1";
    near_all(
        only_place(&shot("speed: 40", slope), 2.0),
        [40.0, 40.0],
        0.03,
    );
    let sticky =
        "shape: Plane, rotation: 45, position: (40, 0), bounce: 0, friction: 1, lifetime_loss: 0.5";
    near_all(
        only_place(&shot("speed: 40", sticky), 1.9),
        [40.0, 0.0],
        0.03,
    );
    assert!(particles(&shot("speed: 40", sticky), 2.1).is_empty());
}

#[test]
fn it_fires_collision_where_it_is_met() {
    let nodes = shot(
        "speed: 40, lifetime: 1.2, sub_emitters: [(emitter: \"c\", trigger: Collision)]",
        "shape: Circle(radius: 10), position: (48, 6)",
    );
    let child = "Emitter(name: \"c\", burst_count: 1, shape: Point, speed: 0)";
    let all = particles(&format!("{nodes}, {child}"), 2.0);
    near_all(xy(&all[0]), [40.0, 0.0], 0.03);
    near(all[0].age, 1.0, 1e-3);
}

#[test]
fn a_fast_particle_never_passes_a_thin_wall() {
    let wall = "Collider(shape: Rect(size: (0.01, 1e5)), position: (50, 0), rotation: 3)";
    for (fields, others) in [
        ("angle: (-60, 60), speed: (3000, 30000)", ""),
        // Also while it slides along something else.
        (
            "angle: 0, speed: (3000, 9000), gravity: (0, -900)",
            "Collider(shape: Plane, bounce: 0)",
        ),
    ] {
        let all = particles(&format!("{}, {wall}, {others}", burst(500, fields)), 0.5);
        assert_eq!(all.len(), 500);
        let slope = 3.0_f32.to_radians().tan();
        assert!(
            all.iter()
                .all(|own| own.position[0] + slope * own.position[1] < 50.0),
            "{fields}"
        );
    }
}

#[test]
fn a_bowl_holds_particles_in_and_they_slide_down_it() {
    let emitter = burst(500, "speed: (0, 5000), gravity: (0, -900), lifetime: 9");
    let nodes = format!(
        "{emitter}, Collider(shape: Circle(radius: 50), inside: true, bounce: 0.3, friction: 0.05)"
    );
    for time in [0.05, 0.4, 1.0] {
        assert!(
            particles(&nodes, time)
                .iter()
                .all(|own| own.position[0].hypot(own.position[1]) <= 50.0)
        );
    }
    for particle in particles(&nodes, 8.0) {
        near_all(xy(&particle), [0.0, -50.0], 0.1);
    }
}

#[test]
fn a_moving_collider_bats_a_particle_away() {
    // It arrives after a second at 40 a second, and the particle leaves at twice that.
    let bat =
        "shape: Rect(size: (2, 20)), position: Keys([(0, (-41, 0)), (4, (119, 0))]), bounce: 1";
    near_all(only_place(&shot("speed: 0", bat), 2.0), [80.0, 0.0], 0.1);
}

#[test]
fn it_acts_only_on_its_targets() {
    let wall = "Collider(shape: Plane, rotation: 90, position: (40, 0), targets: [\"a\"])";
    let [a, b] = ["a", "b"].map(|name| burst(1, &format!("name: \"{name}\", angle: 0, speed: 40")));
    let all = particles(&format!("{a}, {b}, {wall}"), 1.5);
    near_all([all[0].position[0], all[1].position[0]], [30.0, 60.0], 0.03);
}
