//! `Mask`, `Palette` and pixel art.

use std::collections::BTreeSet;

use fxrun::{Examples, Player};

use super::*;

#[test]
fn a_mask_keeps_the_picture_where_its_node_is_and_that_is_not_drawn() {
    let wipe = "Rect(name: \"wipe\", position: (16, 0), size: (32, 99), color: (0, 1, 0, 0.75))";
    for (invert, left, right) in [(false, 0.0, 0.75), (true, 1.0, 0.25)] {
        let mask = format!("effects: [Mask(node: \"wipe\", invert: {invert})]");
        for nodes in [
            format!("Rect(size: 40, color: (1, 0, 0), {mask})"),
            format!("Group({mask}, children: [Rect(size: 40, color: (1, 0, 0))])"),
            format!("Rect(size: 40, color: (1, 0, 0)), PostProcess({mask})"),
        ] {
            for executor in EXECUTORS {
                let picture =
                    host_on(executor).light(&mut load(&small(&format!("{nodes}, {wipe}"))));
                near(picture.at(-0.5, 0.0)[0], left, 0.002);
                near(picture.at(0.5, 0.0)[0], right, 0.002);
                assert_eq!(picture.sum(1), 0.0);
            }
        }
    }
}

#[test]
fn each_copy_has_its_own_mask_and_follows_it() {
    let hole = "Ellipse(name: \"hole\", size: Keys([(0, 0), (4, 40)]))";
    let copies = format!(
        "Group(copies: 2, stagger: 1, position: Keys([(0, (-48, 0)), (2, (16, 0))]), children: [Rect(size: 60, effects: [Mask(node: \"hole\")]), {hole}])"
    );
    let mut player = load(&small(&copies));
    let mut host = host();
    host.play(&mut player, 10, 2.0);
    near(
        host.light(&mut player).sum(0),
        TAU / 2.0 * (100.0 + 25.0),
        2.0,
    );
}

#[test]
fn a_mask_of_nothing_or_of_itself_is_refused() {
    for (nodes, cause) in [
        (
            "Rect(effects: [Mask(node: \"wpie\")]), Rect(name: \"wipe\")",
            "`wipe`",
        ),
        ("Rect(effects: [Mask()])", "needs `node`"),
        (
            "Group(name: \"a\", children: [Rect(effects: [Mask(node: \"a\")])])",
            "no effect within it",
        ),
    ] {
        let Err(error) = with_files(&small(nodes), &[]) else {
            panic!("{nodes} loads");
        };
        mentions(&error.to_string(), &[cause]);
    }
}

#[test]
fn a_users_shader_can_read_a_node() {
    let code = b"//! params.other = { type = \"node\" }\nfn effect(p: vec2f) -> vec4f { return sample_other(p + vec2f(20.0, 0.0)); }";
    let nodes = "Rect(name: \"dot\", position: (20, 9), size: 6), PostProcess(effects: [Shader(file: \"e.wgsl\", values: {\"other\": \"dot\"})])";
    let picture = host().light(&mut load_with(&small(nodes), &[("e.wgsl", code)]));
    near_all(picture.centroid(0), [0.0, 9.0], 0.01);
}

fn colors_in(picture: &Picture) -> BTreeSet<[u8; 4]> {
    let shown = picture.pixels.iter().filter(|pixel| pixel[3] > 0.0);
    shown.map(|pixel| pixel.map(|code| code as u8)).collect()
}

#[test]
fn a_palette_leaves_only_its_colours_from_a_list_or_a_file() {
    let wanted = [[16, 32, 48, 255], [200, 100, 7, 255], [250, 240, 230, 255]];
    let strip = png(6, 1, |x, _| wanted[x as usize / 2]);
    let files = [
        ("p.png", &strip[..]),
        (
            "p.HEX",
            "\u{feff}102030\r\n#C86407\r\nfaf0e6\r\n".as_bytes(),
        ),
        (
            "p.gpl",
            b"GIMP Palette\nName: Three\n#\n 16  32  48 Night\n200 100 7\n250\t240\t230\n",
        ),
    ];
    for source in [
        "colors: [\"#102030\", \"#c86407\", \"#faf0e6\"]",
        "colors: [\"#102030\", Keys([(0, \"#c86407\"), (1, \"red\")]), \"#faf0e6\"], dither: 1",
        "file: \"p.png\"",
        "file: \"p.HEX\"",
        "file: \"p.gpl\"",
    ] {
        let blob = "Blob(radius: 40, blend: Normal, stops: [(0, \"white\"), (0.3, \"orange\"), (0.6, \"navy\"), (1, \"#0000\")])";
        let ron = format!(
            "Scene(size: (64, 64), background: \"transparent\", nodes: [{blob}, PostProcess(effects: [Palette({source})])])"
        );
        let picture = host().codes(&mut load_with(&ron, &files));
        assert_eq!(colors_in(&picture), wanted.into(), "{source}");
        // Its alpha is a half at 0.8 of its radius.
        near(picture.sum(3) / 255.0, TAU / 2.0 * 32.0 * 32.0, 30.0);
    }
}

#[test]
fn a_palettes_dither_keeps_the_mean() {
    let nodes = "Rect(color: \"#404040\"), PostProcess(effects: [Palette(colors: [\"black\", \"white\"], dither: 1)])";
    near(codes(&small(nodes), 0.0).sum(0) / 4096.0, 64.0, 0.5);
}

#[test]
fn a_bad_palette_names_its_line() {
    let ron = small("PostProcess(effects: [Palette(file: \"p.hex\")])");
    let Err(error) = with_files(&ron, &[("p.hex", b"102030\nred\n")]) else {
        panic!("it loads");
    };
    mentions(
        &error.to_string(),
        &["line 2 of p.hex", "six hexadecimal digits"],
    );
}

#[test]
fn the_pixel_explosion_is_48_pixels_in_exactly_eight_colours() {
    let mut player = Player::from_source(Examples, "pixel_explosion.ron").unwrap();
    player.set("preview", "false").unwrap();
    assert_eq!(player.size(), [48.0, 48.0]);
    let mut colors = BTreeSet::new();
    for frame in 0..12 {
        player.seek(f64::from(frame) / 15.0);
        colors.extend(colors_in(&host().codes(&mut player)));
    }
    assert2::assert!(colors.len() == 8 && colors.iter().all(|color| color[3] == 255));
}

#[test]
fn in_pixel_art_every_edge_is_hard() {
    let particles = "rate: 20, speed: 25, shape: Point, start_size: (0.6, 9), blend: Normal, end_color: \"white\"";
    for node in [
        "Rect(size: 21.3, rotation: 17)",
        "Rect(size: 30, corner_radius: 6, stroke: 0.7)",
        "Ellipse(size: (33, 17), rotation: (40, 0, 9))",
        "Text(text: \"fx\")",
        "Line(points: [(-20, -9), (0, 9), (25, 0)], width: 0.6)",
        "Arc(radius: 20, width: 5, sweep: (10, 200), surface: (erode: ()))",
        "Cylinder(height: 20, radii: (9, 14), rotation: (30, 0, 0))",
        "Mesh(model: Rock, size: 40, surface: (lit: 0))",
        &format!("Emitter({particles}, texture: Disc)"),
        &format!("Emitter({particles}, texture: Square, angular_velocity: 50, surface: ())"),
    ] {
        let ron = format!("Scene(size: (64, 64), pixel_art: true, nodes: [{node}])");
        for executor in EXECUTORS {
            let picture = host_on(executor).codes(&mut at(load(&ron), 1.0));
            assert_eq!(
                colors_in(&picture),
                [[0, 0, 0, 255], [255; 4]].into(),
                "{node}"
            );
        }
    }
}

#[test]
fn in_pixel_art_a_moving_particle_keeps_its_shape() {
    let disc = "Emitter(burst_count: 1, shape: Point, angle: 20, speed: 9, start_size: 5.2, texture: Disc, end_color: \"white\")";
    let ron = format!("Scene(size: (64, 64), pixel_art: true, nodes: [{disc}])");
    for time in [0.0, 0.13, 0.31, 0.77] {
        assert_eq!(light(&ron, time).sum(0), 21.0);
    }
}
