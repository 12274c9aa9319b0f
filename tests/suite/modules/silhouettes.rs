//! Colliders whose shape is `From` another node.

use super::*;

const COLLIDER: &str = "Collider(shape: From(node: \"f\"), position: (999, 0))";

fn solid_where(size: u32, is_solid: impl Fn(u32, u32) -> bool) -> Vec<u8> {
    png(size, size, |x, y| {
        [255, 255, 255, 255 * u8::from(is_solid(x, y))]
    })
}

#[test]
fn each_kind_of_node_is_met_at_its_edge() {
    // Its left half is clear.
    let picture = solid_where(16, |x, _| x >= 8);
    // The particle arrives at x = 40 after a second, and leaves at half its speed.
    for figure in [
        "Sprite(name: \"f\", texture: \"s.png\", size: 60, position: (40, 0))",
        "Sprite(name: \"f\", texture: \"s.png\", size: 60, position: (70, 0), scale: (-1, 1))",
        "Rect(name: \"f\", size: 20, corner_radius: 4, position: (50, 0))",
        "Rect(name: \"f\", size: 90, stroke: 10)",
        "Ellipse(name: \"f\", size: (20, 900), position: (50, 0.01))",
        "Arc(name: \"f\", radius: 45, width: 10, sweep: (-9.1, 9))",
        "Line(name: \"f\", points: [(41, -9), (41, 9), (80, 9)])",
        "Cylinder(name: \"f\", radii: 10, position: (50, -9))",
        "Mesh(name: \"f\", model: Cube, size: 20, position: (50, 0))",
    ] {
        let nodes = format!("{figure}, {COLLIDER}, {}", burst(1, "angle: 0, speed: 40"));
        let place = xy(&particles_with(&nodes, &[("s.png", &picture)], 1.5)[0]);
        assert!(
            (place[0] - 30.0).hypot(place[1]) < 0.1,
            "{figure}: {place:?}"
        );
    }
}

#[test]
fn rain_comes_to_rest_on_a_text_where_it_is_drawn() {
    let text = "Text(name: \"f\", text: \"Tu\", size: 160, font: Bold)";
    let drawn = light(&scene(text), 0.0);
    let rain = burst(
        400,
        "shape: Rect(size: (240, 0)), position: (0, 127), angle: -90, speed: 300",
    );
    let nodes =
        format!("{text}, {rain}, Collider(shape: From(node: \"f\"), bounce: 0, friction: 1)");
    let all = particles(&nodes, 1.0);
    let (stopped, fallen): (Vec<_>, Vec<_>) = all.iter().map(xy).partition(|[_, y]| *y > -128.0);
    assert2::assert!(stopped.len() > 200 && fallen.len() > 30);
    let ink_above = |x: f32, y: f32| {
        (y as i32..127)
            .filter(|&y| drawn.at(x, y as f32)[0] > 0.99)
            .count()
    };
    assert!(fallen.iter().all(|&[x, _]| ink_above(x, -127.0) == 0));
    for [x, y] in stopped {
        assert_eq!(ink_above(x, y + 3.0), 0, "at {x}, {y}");
        let around = [
            [0.0, -1.5],
            [-1.5, 0.0],
            [1.5, 0.0],
            [-1.0, -1.0],
            [1.0, -1.0],
        ];
        assert!(
            around
                .iter()
                .any(|[dx, dy]| drawn.at(x + dx, y + dy)[0] > 0.5),
            "at {x}, {y}"
        );
    }
}

#[test]
fn nothing_gets_through_a_wall_one_texel_thick_however_fast_it_or_the_wall_is() {
    // A diamond of texels that touch only at their corners, with spikes inward.
    let picture = solid_where(129, |x, y| {
        let [across, down] = [x.abs_diff(64), y.abs_diff(64)];
        across + down == 60 || (x % 7 == 0 && (40..60).contains(&(across + down)))
    });
    for motion in ["", "rotation: Keys([(0, 0), (2, 300)])"] {
        let sprite = format!("Sprite(name: \"f\", texture: \"s.png\", {motion})");
        let swarm = burst(1500, "speed: (0, 20000), gravity: (0, -900)");
        let nodes = format!("{sprite}, {COLLIDER}, {swarm}");
        let all = particles_with(&nodes, &[("s.png", &picture)], 2.0);
        let escaped = all
            .iter()
            .filter(|own| own.position[0].hypot(own.position[1]) > 60.0);
        assert_eq!((all.len(), escaped.count()), (1500, 0), "{motion}");
    }
}

#[test]
fn inside_holds_them_in() {
    for figure in [
        "Ellipse(name: \"f\", size: 60)",
        "Sprite(name: \"f\", texture: Disc, size: 60)",
    ] {
        let swarm = burst(500, "speed: (0, 3000), gravity: (0, -900)");
        let nodes = format!("{figure}, {swarm}, Collider(shape: From(node: \"f\"), inside: true)");
        let all = particles(&nodes, 1.0);
        assert!(
            all.iter()
                .all(|own| own.position[0].hypot(own.position[1]) < 30.1),
            "{figure}"
        );
    }
}

#[test]
fn it_follows_the_nodes_motion_and_its_sheet() {
    // It arrives after a second at 40 a second, and the particle leaves at twice that.
    let bat = "Rect(name: \"f\", size: (2, 20), position: Keys([(0, (-41, 0)), (4, (119, 0))]))";
    let nodes = format!(
        "{bat}, {}, Collider(shape: From(node: \"f\"), bounce: 1)",
        burst(1, "speed: 0")
    );
    near_all(only_place(&nodes, 2.0), [80.0, 0.0], 0.1);

    // A door that opens after a second.
    let sheet = solid_where(16, |x, _| x < 8);
    let door = "Sprite(name: \"f\", texture: \"s.png\", size: 20, position: (50, 0), sheet: (columns: 2, fps: 1))";
    for (speed, reached) in [(80, 0.0), (32, 48.0)] {
        let nodes = format!(
            "{door}, {COLLIDER}, {}",
            burst(1, &format!("angle: 0, speed: {speed}"))
        );
        near(
            particles_with(&nodes, &[("s.png", &sheet)], 1.5)[0].position[0],
            reached,
            0.05,
        );
    }
}
