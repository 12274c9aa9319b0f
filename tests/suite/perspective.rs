//! Order, clipping and effects under a camera with perspective, on both executors.

use crate::support::*;

/// The camera is 200 away, and its focal length is 64 pixels.
fn seen(nodes: &str) -> String {
    format!(
        "Scene(size: (128, 128), camera: (position: (0, 0, 200), look_at: (0, 0, 0), fov: 90), nodes: [{nodes}])"
    )
}

fn on_each_executor(ron: &str, time: f64, check: impl Fn(Picture)) {
    for executor in EXECUTORS {
        check(host_on(executor).light(&mut at(load(ron), time)));
    }
}

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

#[test]
fn the_nearer_node_is_on_top_whatever_its_kind() {
    let kinds = [
        "Ellipse(position: (0, 0, Z), size: 60, color: COLOR)",
        "Ellipse(position: (0, 0, Z), size: 60, color: COLOR, effects: [Outline()])",
        "Group(position: (0, 0, Z), effects: [Outline(intensity: 0)], children: [Rect(size: 60, color: COLOR)])",
        "Line(points: [(-40, 0, Z), (40, 0, Z)], width: 40, color: COLOR)",
        "Emitter(position: (0, 0, Z), burst_count: 1, shape: Point, speed: 0, start_size: 60, texture: Disc, blend: Normal, color_gradient: [(0, COLOR)])",
    ];
    for (index, near) in kinds.iter().enumerate() {
        let far = kinds[(index + 1) % kinds.len()];
        let near = near.replace('Z', "50").replace("COLOR", "(1, 0, 0)");
        let far = far.replace('Z', "-50").replace("COLOR", "(0, 0, 1)");
        let ron = seen(&format!("{near}, {far}"));
        on_each_executor(&ron, 0.1, |picture| {
            assert_eq!(picture.at(0.0, 0.0), RED, "{ron}")
        });
    }
}

#[test]
fn order_comes_before_distance_and_a_tie_keeps_the_files_order() {
    let red = "Rect(size: 60, color: (1, 0, 0), position: (0, 0, 50))";
    for blue in ["order: 1, position: (0, 0, -50)", "position: (5, 5, 50)"] {
        let ron = seen(&format!("{red}, Rect(size: 60, color: (0, 0, 1), {blue})"));
        assert_eq!(light(&ron, 0.0).at(0.0, 0.0), BLUE, "{blue}");
    }
    // A flat camera takes no notice of z.
    let flat = small(&format!("{red}, Rect(size: 60, color: (0, 0, 1))"));
    assert_eq!(light(&flat, 0.0).at(0.0, 0.0), BLUE);
}

#[test]
fn a_line_is_cut_where_it_passes_the_camera() {
    // It is a wedge from x = 64 · 20 / 400 on, whose width is a fifth of x.
    let ahead = "(20, 0, -200)";
    let behind = "(20, 0, 900)";
    for points in [format!("{ahead}, {behind}"), format!("{behind}, {ahead}")] {
        let ron = seen(&format!("Line(points: [{points}], width: 4)"));
        on_each_executor(&ron, 0.0, |picture| {
            for x in [20.5, 40.5, 62.5] {
                let column = picture.points().filter(|([at_x, _], _)| *at_x == x);
                near(column.map(|(_, pixel)| pixel[0]).sum(), x / 5.0, 0.15);
            }
            assert_eq!(picture.at(-20.0, 0.0)[0], 0.0, "it must not wrap around");
        });
    }
    let all_behind = seen("Line(points: [(20, 0, 300), (-20, 0, 900)], width: 4)");
    assert_eq!(light(&all_behind, 0.0).sum(0), 0.0);
}

#[test]
fn a_trail_shows_after_its_node_has_passed_the_camera() {
    let ron =
        seen("Trail(position: (20, 0, Keys([(0, -200), (0.2, 1000)])), seconds: 60, width: 4)");
    let picture = light(&ron, 0.3);
    near(picture.at(62.5, 0.5)[0], 1.0, 0.02);
}

#[test]
fn effects_run_while_their_node_is_behind_the_camera() {
    let overlay = "effects: [Colorize(color: (1, 0, 0))]";
    let hosts = [
        format!(
            "Group(position: (0, 0, 500), {overlay}, children: [Rect(size: 60, position: (0, 0, -500))])"
        ),
        format!(
            "Line(position: (0, 0, 500), {overlay}, points: [(-40, 0, -500), (40, 0, -500)], width: 40)"
        ),
    ];
    for host in hosts {
        on_each_executor(&seen(&host), 0.0, |picture| {
            near_all(picture.at(0.0, 0.0), RED, 0.01)
        });
    }
}

#[test]
fn a_turned_shape_under_a_squashed_parent_is_skewed_as_on_a_flat_camera() {
    for scale in ["(1, 0.3)", "(-0.5, 1)"] {
        let nodes = format!(
            "nodes: [Group(scale: {scale}, children: [Rect(size: (40, 20), stroke: 3, rotation: 40)])]"
        );
        let flat = light(&format!("Scene(size: (64, 64), {nodes})"), 0.0);
        let deep = light(
            &format!("Scene(size: (64, 64), camera: (fov: 45), {nodes})"),
            0.0,
        );
        assert2::assert!(flat.sum(0) > 50.0);
        near(deep.largest_gap(&flat), 0.0, 0.005);
    }
}
