//! Lines and trails.

use super::*;

#[test]
fn a_width_curve_and_a_span_give_their_areas() {
    let line = |fields: &str| flat(&format!("Line(points: [(-50, 0), (50, 0)], {fields})"));
    assert_area(
        &line("width: 10, width_curve: [(0, 0), (0.3, 1), (1, 0)]"),
        0.0,
        500.0,
    );
    let half = line("width: 10, span: (0.5, 0.9)");
    assert_area(&half, 0.0, 400.0 + PI * 25.0);
    near_all(light(&half, 0.0).centroid(0), [20.0, 0.0], 0.05);
    assert_eq!(light(&line("span: (0.4, 0.4)"), 0.0).sum(0), 0.0);

    let stepped = light(
        &line("width: 20, width_curve: [(0, 1), (0.5, 0.2, Step)]"),
        0.0,
    );
    assert_eq!([-5.0, 15.0].map(|x| stepped.at(x, 6.0)[0]), [1.0, 0.0]);
}

#[test]
fn u_runs_along_a_line_and_goes_on_across_its_joins() {
    let line = "Line(points: [(-50, -20), (10, -20), (10, 20)], width: 16, material: \"uv.wgsl\")";
    let picture = uv_picture(&flat(line), 0.0);
    // On its axis, u is the share of its length. Its v is 1 on its left.
    near_all(
        &picture.at(-20.5, -19.5)[..2],
        [0.295, 0.5 + 0.5 / 16.0],
        0.004,
    );
    near_all(
        &picture.at(5.5, 19.5)[..2],
        [0.995, 0.5 + 4.5 / 16.0],
        0.004,
    );
    picture.assert_every_pixel(|[x, y], [u, _, cover, _]| {
        let [next_u, _, next_cover, _] = picture.at(x.min(60.0) + 1.0, y);
        cover < 1.0 || next_cover < 1.0 || (u - next_u).abs() < 0.03
    });
}

#[test]
fn a_strip_has_no_gap_and_no_doubled_alpha_in_any_plane() {
    let points = "[(-50, -30), (-20, 35), (10, -30), (50, -30), (50, 10)]";
    for fields in [
        "",
        "facing: Node",
        "rotation: (50, 20, 10)",
        "smooth: true",
        "facing: Upright",
    ] {
        let line = format!(
            "Line(points: {points}, width: 9, scale: 2.5, color: (1, 1, 1, 0.5), {fields})"
        );
        let picture = light(&seen(&line), 0.0);
        assert2::assert!(picture.sum(0) > 400.0, "{fields}");
        picture.assert_every_pixel(|[x, y], pixel| {
            let around = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
            let is_enclosed = around.iter().all(|[right, up]| {
                is_half(picture.at((x + right).clamp(-63.0, 63.0), (y + up).clamp(-63.0, 63.0))[0])
            });
            pixel[0] < 0.501 && (!is_enclosed || pixel[0] > 0.45)
        });
    }
}

#[test]
fn a_spline_passes_through_its_points_and_is_nearly_a_circle_through_six() {
    let corner = |index: u8| {
        let angle = f32::from(index % 6) * PI / 3.0;
        format!("({:.3}, {:.3})", 50.0 * angle.cos(), 50.0 * angle.sin())
    };
    let points = (0..=6).map(corner).collect::<Vec<_>>().join(", ");
    let picture = light(
        &flat(&format!("Line(points: [{points}], smooth: true)")),
        0.0,
    );
    assert2::assert!(picture.at(49.5, 0.5)[0] > 0.9);
    // Halfway between two points it is at 9/8 of the hexagon's 43.3.
    near(picture.at(0.5, 48.5)[0], 1.0, 0.01);
    picture
        .assert_every_pixel(|[x, y], pixel| pixel[0] == 0.0 || (47.0..52.0).contains(&x.hypot(y)));
}

#[test]
fn lightning_keeps_its_ends_and_its_amplitude_and_is_redrawn_at_its_rate() {
    let bolt = |branches: u32| {
        flat(&format!(
            "Line(points: [(-50, 0), (50, 0)], width: 3, jag: (amplitude: 14, wavelength: 30, rate: 10, branches: {branches}))"
        ))
    };
    let mut last = light(&bolt(0), 0.0);
    for strike in 1..6 {
        let time = f64::from(strike) / 10.0;
        let picture = light(&bolt(0), time);
        assert_eq!([-49.5, 49.5].map(|x| picture.at(x, 0.5)[0]), [1.0, 1.0]);
        picture.assert_every_pixel(|[_, y], pixel| pixel[0] == 0.0 || y.abs() < 16.0);
        assert2::assert!(picture.mean_of(0, |_, y| y.abs()) > 1.5);
        assert2::assert!(picture != last);
        assert2::assert!(picture == light(&bolt(0), time + 0.09));

        // Branches add to the same trunk, and all is one piece.
        let branched = light(&bolt(4), time);
        assert2::assert!(branched.sum(0) > 1.1 * picture.sum(0));
        picture.assert_every_pixel(|[x, y], pixel| branched.at(x, y)[0] >= pixel[0] - 0.002);
        assert2::assert!(is_one_piece(&branched));
        last = picture;
    }
}

fn is_one_piece(picture: &Picture) -> bool {
    let lit = picture.points().filter(|(_, pixel)| pixel[0] > 0.0);
    let mut left: Vec<_> = lit.map(|(point, _)| point).collect();
    let mut reached = Vec::from_iter(left.pop());
    while let Some([x, y]) = reached.pop() {
        reached.extend(left.extract_if(.., |other| (other[0] - x).hypot(other[1] - y) < 1.5));
    }
    left.is_empty()
}

const SLIDING: &str = "position: Keys([(0, (-50, 0)), (1, (50, 0))]), seconds: 0.8";

#[test]
fn a_trails_curves_run_from_its_head_to_its_tail() {
    let curves =
        "width_curve: [(0, 0.2), (1, 1)], color_gradient: [(0, (1, 0, 1)), (1, (0, 1, 1))]";
    let picture = light(
        &flat(&format!("Trail({SLIDING}, width: 20, {curves})")),
        1.0,
    );
    for x in [-20.5, 0.5, 30.5] {
        let u = (50.0 - x) / 80.0;
        near_all(picture.at(x, 0.5), [1.0 - u, u, 1.0], 0.004);
        let column: f32 = (-20..20).map(|y| picture.at(x, y as f32 + 0.5)[2]).sum();
        near(column, 20.0 * (0.2 + 0.8 * u), 0.1);
    }
}

#[test]
fn a_blade_is_the_band_that_it_sweeps() {
    let blade = "Trail(position: (0, 20), blade: 30, seconds: 0.25, material: \"uv.wgsl\")";
    let swing = format!("Group(rotation: Keys([(0, 0), (1, 720)]), children: [{blade}])");
    let picture = uv_picture(&flat(&swing), 0.5);
    near(picture.sum(2), PI * (2500.0 - 400.0) / 2.0, 25.0);
    // It has come up the right side, and its head is at the top.
    picture.assert_every_pixel(|[x, y], [u, v, cover, _]| {
        let wanted_u = x.atan2(y) / PI;
        let wanted_v = (x.hypot(y) - 20.0) / 30.0;
        cover < 1.0 || ((u - wanted_u).abs() < 0.004 && (v - wanted_v).abs() < 0.004)
    });
}

#[test]
fn a_trail_can_lie_in_its_nodes_plane() {
    let whole = "width: 20, width_curve: [(0, 1)], color_gradient: [(0, \"white\")]";
    // Tilted by 60°, it looks half as wide.
    assert_area(
        &flat(&format!("Trail({SLIDING}, {whole}, rotation: (60, 0, 0))")),
        1.0,
        800.0,
    );
    assert_area(
        &flat(&format!("Trail({SLIDING}, {whole}, facing: Upright)")),
        1.0,
        1600.0,
    );
}

#[test]
fn a_strip_thinner_than_a_pixel_does_not_break_up() {
    let line = "Line(points: [(-60, -7), (60, 9)], width: 0.4, surface: (fade: (v: 0.5)))";
    let picture = light(&flat(line), 0.0);
    for x in -55..55 {
        let column: f32 = (-20..20).map(|y| picture.at(x as f32, y as f32)[0]).sum();
        assert2::assert!(column > 0.15 && column < 0.45, "at {x}");
    }
}
