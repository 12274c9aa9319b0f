//! Sprites, shapes, text, blends and the camera, on both executors.

use std::f32::consts::PI;

use fxrun::wgpu::TextureFormat;

use crate::support::*;

#[test]
fn blends_follow_their_formulas_in_both_spaces() {
    let back = [0.2, 0.5, 0.8];
    let front = [0.9, 0.4, 0.1];
    let alpha = 0.5;
    type Formula = fn(f32, f32, f32) -> f32;
    let blends: [(&str, Formula); 5] = [
        ("Normal", |d, s, a| s * a + d * (1.0 - a)),
        ("Premultiplied", |d, s, a| s * a + d * (1.0 - a)),
        ("Additive", |d, s, a| d + s * a),
        ("Multiply", |d, s, a| d * (s * a + 1.0 - a)),
        ("Screen", |d, s, a| 1.0 - (1.0 - d) * (1.0 - s * a)),
    ];
    for executor in EXECUTORS {
        for ((blend, formula), space) in blends
            .iter()
            .flat_map(|blend| [(blend, "Linear"), (blend, "Srgb")])
        {
            let ron = format!(
                "Scene(size: (8, 8), blending: {space}, background: (0.2, 0.5, 0.8), nodes: [Rect(color: (0.9, 0.4, 0.1, 0.5), blend: {blend})])"
            );
            let wanted = [0, 1, 2]
                .map(|channel| formula(back[channel], front[channel], alpha))
                .map(|value| {
                    if space == "Srgb" {
                        decode(value)
                    } else {
                        value
                    }
                });
            near_all(
                host_on(executor).light(&mut load(&ron)).pixel(3, 3),
                wanted,
                0.002,
            );
        }
    }
}

#[test]
fn multiplying_over_nothing_shows_the_colour_itself() {
    let ron = "Scene(size: (16, 4), background: \"transparent\", nodes: [Rect(size: 8, position: (4, 0), color: (0.5, 0.5, 0.5)), Rect(color: (0.5, 1, 0), blend: Multiply)])";
    for executor in EXECUTORS {
        let picture = host_on(executor).light(&mut load(ron));
        near_all(
            [picture.at(-4.0, 0.0), picture.at(4.0, 0.0)].concat(),
            [0.5, 1.0, 0.0, 1.0, 0.25, 0.5, 0.0, 1.0],
            0.002,
        );
    }
}

#[test]
fn shapes_cover_their_true_area() {
    for executor in EXECUTORS {
        for (node, area) in [
            ("Rect(size: (20.5, 10.25), rotation: 33)", 20.5 * 10.25),
            ("Rect(size: (0.25, 30), position: (0.3, 0))", 7.5),
            (
                "Rect(size: (40, 20), corner_radius: 8)",
                800.0 - (4.0 - PI) * 64.0,
            ),
            ("Rect(size: (40, 20), stroke: 2)", 42.0 * 22.0 - 38.0 * 18.0),
            ("Ellipse(size: (40, 20), rotation: 10)", PI * 200.0),
            ("Ellipse(size: 40, stroke: 3)", PI * 40.0 * 3.0),
            ("Blob(radius: 24)", PI * 576.0 / 6.0),
            (
                "Blob(radius: 24, stops: [(0, \"white\"), (1, (0, 0, 0))])",
                PI * 576.0 / 3.0,
            ),
            (
                "Line(points: [(-20, -20), (10, -20), (10, 20)], width: 6, color: (1, 1, 1, 0.5))",
                (70.0 * 6.0 + PI * 9.0 - (1.0 - PI / 4.0) * 9.0) / 2.0,
            ),
        ] {
            near(
                host_on(executor).light(&mut load(&small(node))).sum(0),
                area,
                area * 0.01,
            );
        }
    }
}

#[test]
fn a_wavy_line_follows_its_sine_and_never_overlaps_itself() {
    let picture = light(
        &small(
            "Line(points: [(-40, 0), (40, 0)], width: 3, color: (0.5, 0.5, 0.5), blend: Additive, wave: (amplitude: 10, wavelength: 80, speed: 0.25))",
        ),
        1.0,
    );
    for x in [-20.5, 0.5, 10.5_f32] {
        let column = |of: fn(f32) -> f32| {
            picture
                .points()
                .filter(|([at, _], _)| *at == x)
                .map(|([_, y], pixel)| of(y) * pixel[0])
                .sum::<f32>()
        };
        near(
            column(|y| y) / column(|_| 1.0),
            10.0 * (2.0 * PI * ((x + 40.0) / 80.0 - 0.25)).sin(),
            0.15,
        );
    }
    picture.assert_every_pixel(|_, pixel| pixel[0] < 0.502);
}

#[test]
fn a_trail_tapers_behind_its_node_and_breaks_at_a_teleport() {
    let picture = light(
        &small(
            "Trail(width: 12, seconds: 1, color: (0.5, 0.5, 0.5), position: (Keys([(0, -24), (1, 24)]), 0))",
        ),
        1.0,
    );
    near_all(
        [-12.0, 0.0, 12.0].map(|x| picture.at(x, 0.0)[0]),
        [0.13, 0.255, 0.38],
        0.01,
    );
    picture.assert_every_pixel(|_, pixel| pixel[0] < 0.502);
    assert2::assert!(picture.at(12.0, 3.5)[0] > 0.3 && picture.at(-12.0, 3.5)[0] == 0.0);
    assert_eq!(
        light(&small("Trail(seconds: 1, position: Keys([(0, (-20, -9)), (0.5, (-20, 9)), (0.6, (20, 9), Step), (1, (20, -9))]))"), 1.0)
            .at(0.0, 9.0)[0],
        0.0
    );
}

#[test]
fn transforms_nest_and_the_camera_looks_through_them() {
    let nodes = "nodes: [Group(position: (10, 0), rotation: 90, scale: 2, children: [Rect(size: 2, position: (5, 0))])]";
    for (camera, wanted) in [
        ("()", [10.0, 10.0]),
        ("(position: (10, 5), zoom: 2)", [0.0, 10.0]),
        ("(rotation: 90)", [10.0, -10.0]),
    ] {
        near_all(
            light(
                &format!("Scene(size: (64, 64), camera: {camera}, {nodes})"),
                0.0,
            )
            .centroid(0),
            wanted,
            0.01,
        );
    }
    // A camera 32 away with a 90° view shows the plane z = 0 one to one; twice as far is half the
    // size.
    let far = light(
        "Scene(size: (64, 64), camera: (position: (0, 0, 32), fov: 90), nodes: [Rect(size: 16, position: (20, 10, -32))])",
        0.0,
    );
    near_all(
        [&far.centroid(0)[..], &[far.sum(0)]].concat(),
        [10.0, 5.0, 64.0],
        0.05,
    );
}

#[test]
fn order_opacity_and_ui() {
    let layered = light(
        &small(
            "Rect(color: (1, 0, 0), order: 1), Rect(color: (0, 1, 0)), Group(order: 1, opacity: 0.5, children: [Rect(color: (0, 0, 1))])",
        ),
        0.0,
    );
    near_all(layered.at(0.0, 0.0), [0.5, 0.0, 0.5], 0.002);
    let ron = "Scene(size: (64, 32), camera: (zoom: 3), display: (exposure: 0.1), nodes: [Rect(ui: true, anchor: (-1, 1), position: (6, -4), size: 4)])";
    let wide = host().sized(&mut load(ron), [256, 64], TextureFormat::Rgba32Float);
    near_all(
        [&wide.centroid(0)[..], &[wide.sum(0)]].concat(),
        [-116.0, 24.0, 64.0],
        0.05,
    );
}

#[test]
fn mid_grey_is_128_on_every_kind_of_surface() {
    for format in [
        TextureFormat::Rgba8Unorm,
        TextureFormat::Rgba8UnormSrgb,
        TextureFormat::Bgra8Unorm,
        TextureFormat::Bgra8UnormSrgb,
    ] {
        for executor in EXECUTORS {
            let picture = host_on(executor).sized(
                &mut load("Scene(background: \"#808080\")"),
                [32, 32],
                format,
            );
            assert!(
                picture
                    .pixels
                    .iter()
                    .all(|pixel| *pixel == [128.0, 128.0, 128.0, 255.0]),
                "{format:?}"
            );
        }
    }
    near(
        host()
            .sized(
                &mut load("Scene(background: \"#808080\")"),
                [4, 4],
                TextureFormat::Rgba16Float,
            )
            .pixel(0, 0)[0],
        decode(128.0 / 255.0),
        0.001,
    );
}

#[test]
fn a_plain_sprite_keeps_every_code() {
    let ramp = png(256, 8, |x, y| [x as u8, 255 - x as u8, (x * y) as u8, 255]);
    for (executor, space) in EXECUTORS
        .into_iter()
        .flat_map(|executor| [(executor, "Linear"), (executor, "Srgb")])
    {
        let picture = host_on(executor).codes(&mut load_with(
            &format!(
                "Scene(size: (256, 8), blending: {space}, nodes: [Sprite(texture: \"t.png\")])"
            ),
            &[("t.png", &ramp)],
        ));
        (0..256 * 8).for_each(|at| {
            assert_eq!(
                picture.pixels[at],
                [at % 256, 255 - at % 256, at % 256 * (at / 256) % 256, 255]
                    .map(|code| code as f32)
            )
        });
    }
}

#[test]
fn a_sheet_plays_and_no_cell_bleeds_into_another() {
    let sheet = png(48, 24, |x, y| {
        if (x / 12 + y / 12) % 2 == 0 {
            [255, 0, 0, 255]
        } else {
            [0, 255, 0, 255]
        }
    });
    for executor in EXECUTORS {
        for (scale, turn) in [(0.13, 0), (0.37, 31), (1.0, 45), (4.3, 200)] {
            let cells = "texture: \"t.png\", sheet: (columns: 4, rows: 2, fps: 1, start_frame: 2)";
            let particle = format!(
                "Emitter({cells}, rate: 0, burst_count: 1, looping: false, shape: Point, speed: 0, start_size: 12, end_color: \"white\","
            );
            for node in [format!("Sprite({cells},"), particle] {
                let mut player = load_with(
                    &small(&format!("{node} scale: {scale}, rotation: {turn})")),
                    &[("t.png", &sheet)],
                );
                let red = host_on(executor).light(&mut player);
                let green = host_on(executor).light(&mut at(player, 1.5));
                assert!(
                    red.sum(1) == 0.0 && green.sum(0) == 0.0,
                    "{node} at {scale}"
                );
                near(
                    red.sum(0),
                    144.0 * scale * scale,
                    144.0 * scale * scale * 0.06,
                );
            }
        }
    }
}

#[test]
fn an_enlarged_sprite_has_no_dark_fringe() {
    let dot = png(4, 4, |x, y| {
        if (1..3).contains(&x) && (1..3).contains(&y) {
            [255; 4]
        } else {
            [0; 4]
        }
    });
    let ron = "Scene(size: (64, 64), background: \"white\", nodes: [Sprite(texture: \"t.png\", scale: 11.3, rotation: 20)])";
    host()
        .codes(&mut load_with(ron, &[("t.png", &dot)]))
        .assert_every_pixel(|_, pixel| pixel == [255.0; 4]);
}

#[test]
fn a_dark_ramp_shows_no_bands() {
    let ron = "Scene(size: (256, 64), nodes: [Blob(radius: 4000, scale: (0.064, 1), position: (-128, 0), stops: [(0, (0.002, 0, 0)), (1, (0, 0, 0))])])";
    let exact = light(ron, 0.0);
    let shown = codes(ron, 0.0);
    for x in 0..200 {
        let mean = |picture: &Picture| (0..64).map(|y| picture.pixel(x, y)[0]).sum::<f32>() / 64.0;
        // Plain rounding would be half a code off at each band's edge.
        near(mean(&shown), 255.0 * encode(mean(&exact)), 0.25);
    }
}

#[test]
fn a_glyph_far_larger_than_the_picture_is_filled_like_a_part_of_a_small_one() {
    let shown = |size: f32, [x, y]: [f32; 2]| {
        light(
            &small(&format!(
                "Text(text: \"Q\", size: {size}, position: ({x}, {y}))"
            )),
            0.0,
        )
    };
    let whole = shown(60.0, [0.0; 2]);
    // A pixel that is wholly in or out stays so under any magnification.
    for cover in [0.0, 1.0] {
        for ([x, y], _) in whole
            .points()
            .filter(|(_, pixel)| pixel[0] == cover)
            .step_by(if cover == 0.0 { 400 } else { 40 })
        {
            for zoom in [1e2, 1e4, 1e6] {
                near(
                    shown(60.0 * zoom, [-x * zoom, -y * zoom]).sum(0),
                    4096.0 * cover,
                    20.0,
                );
            }
        }
    }
    assert2::assert!(
        light(&small("Text(text: \"a\", size: 9, scale: (1e30, 1))"), 0.0)
            .sum(0)
            .is_finite()
    );
}

#[test]
fn text_is_sharp_at_any_zoom_and_follows_its_alignment() {
    for zoom in [1.0, 40.0] {
        let picture = light(
            &format!(
                "Scene(size: (64, 64), camera: (zoom: {zoom}), nodes: [Text(text: \"l\", size: {}, font: Bold)])",
                100.0 / zoom
            ),
            0.0,
        );
        let row: Vec<_> = (0..64).map(|x| picture.pixel(x, 32)[0]).collect();
        assert!(
            row.iter().filter(|&&cover| cover > 0.99).count() >= 15
                && row
                    .iter()
                    .filter(|&&cover| cover > 0.01 && cover < 0.99)
                    .count()
                    <= 2,
            "{row:?}"
        );
    }
    let middle = |align: &str| {
        light(
            &small(&format!("Text(text: \"HéH\", size: 12, align: {align})")),
            0.0,
        )
        .centroid(0)[0]
    };
    assert2::assert!(
        middle("Left") > 10.0 && middle("Right") < -10.0 && middle("Center").abs() < 1.0
    );
}

#[test]
fn a_blob_turns_its_hue_with_position() {
    let picture = light(
        &small("Blob(radius: 60, position: (5, 0), stops: [(0, (1, 0, 0))], hue_shift: (8, 0))"),
        0.0,
    );
    near_all(
        [picture.at(14.5, 0.0), picture.at(-15.5, 0.0)].concat(),
        [4.0 / 60.0, 1.0, 0.0, 1.0, 0.0, 4.0 / 60.0, 1.0, 1.0],
        0.01,
    );
}

#[test]
fn pixel_art_is_enlarged_by_nearest_without_dither() {
    let ron = "Scene(size: (16, 16), pixel_art: true, nodes: [Blob(radius: 8)])";
    let own = codes(ron, 0.0);
    let large = host().sized(&mut load(ron), [64, 64], TextureFormat::Rgba8Unorm);
    (0..64 * 64).for_each(|at| {
        assert_eq!(
            large.pixel(at % 64, at / 64),
            own.pixel(at % 64 / 4, at / 64 / 4)
        )
    });
}

#[test]
fn an_emitter_keeps_its_blend_under_an_effect() {
    for executor in EXECUTORS {
        for blend in ["Normal", "Additive", "Multiply", "Screen"] {
            let middle = |effects: &str| {
                let ron = format!(
                    "Scene(size: (32, 32), background: (0.2, 0.5, 0.8), nodes: [Emitter(burst_count: 2, shape: Point, speed: 0, start_size: 20,
                    texture: Square, color_gradient: [(0, (0.9, 0.4, 0.1, 0.5))], blend: {blend}, effects: [{effects}])])"
                );
                host_on(executor)
                    .light(&mut at(load(&ron), 0.1))
                    .at(0.0, 0.0)
            };
            near_all(middle("Blur(radius: 0.5)"), middle(""), 0.004);
        }
    }
}
