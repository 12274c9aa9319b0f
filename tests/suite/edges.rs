//! What happens at the edges of sprites, silhouettes and the whole picture.

use crate::support::*;

const WHITE: [u8; 4] = [255; 4];

#[test]
fn tiles_leave_no_seam_wherever_the_camera_is() {
    let tile = png(16, 16, |_, _| WHITE);
    // Half clear, so that a pixel which two tiles share would show as well.
    let tiles: String = [(-16, 0), (0, 90), (16, 180)]
        .map(|(x, turn)| {
            format!(
                "Sprite(texture: \"t.png\", position: ({x}, 0), rotation: {turn}, opacity: 0.5),"
            )
        })
        .concat();
    for executor in EXECUTORS {
        for settings in [
            "camera: (position: (0.5, 0))",
            "camera: (position: (0.3, 0.2), zoom: 0.77)",
            "pixel_art: true, camera: (position: (0.5, 0.5))",
        ] {
            let ron = format!("Scene(size: (32, 8), {settings}, nodes: [{tiles}])");
            let picture = host_on(executor).light(&mut load_with(&ron, &[("t.png", &tile)]));
            picture.assert_every_pixel(|_, pixel| (pixel[0] - 0.5).abs() < 0.002);
        }
    }
}

#[test]
fn pixel_art_shows_a_sprite_texel_for_pixel_at_any_position() {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255]];
    for (side, scale, position) in [
        (7, 1, "(0, 0)"),
        (8, 1, "(0.3, 0.3)"),
        (5, 3, "(-0.5, 1.7)"),
    ] {
        let art = png(side, side, |x, y| colors[((x + y) % 2) as usize]);
        let ron = format!(
            "Scene(size: (24, 24), pixel_art: true, nodes: [Sprite(texture: \"t.png\", scale: {scale}, position: {position})])"
        );
        let picture = host().codes(&mut load_with(&ron, &[("t.png", &art)]));
        picture
            .assert_every_pixel(|_, pixel| pixel.iter().all(|&code| code == 0.0 || code == 255.0));
        let red_texels = (side * side).div_ceil(2);
        let green_texels = side * side / 2;
        let areas = [red_texels, green_texels].map(|texels| (texels * scale * scale) as f32);
        assert_eq!([picture.sum(0) / 255.0, picture.sum(1) / 255.0], areas);
    }
}

#[test]
fn a_shrunk_texture_blends_its_two_nearest_levels_whether_or_not_it_is_a_sheet() {
    // Stripes of two texels are sharp at level 1, and an even grey at level 2.
    let stripes = |x: u32, _| [(x / 2 % 2 * 255) as u8, 0, 0, 255];
    let single = png(64, 64, stripes);
    let sheet = png(128, 64, stripes);
    let files = [("single.png", &single[..]), ("sheet.png", &sheet[..])];
    let textures = [
        r#"texture: "single.png""#,
        r#"texture: "sheet.png", sheet: (columns: 2, rows: 1)"#,
    ];
    for executor in EXECUTORS {
        for texture in textures {
            for level in [1.0_f32, 1.25, 1.75, 2.0] {
                let texels_per_pixel = level.exp2();
                let size = 64.0 / texels_per_pixel;
                let ron = format!("Scene(size: 8, nodes: [Sprite({texture}, size: {size})])");
                let picture = host_on(executor).light(&mut load_with(&ron, &files));
                picture.assert_every_pixel(|[x, _], pixel| {
                    let from_a_dark_middle = (32.0 + x * texels_per_pixel - 1.0) / 2.0;
                    let finer = 1.0 - (from_a_dark_middle % 2.0 - 1.0).abs();
                    let wanted = finer + (0.5 - finer) * (level - 1.0);
                    (pixel[0] - wanted).abs() < 0.01
                });
            }
        }
    }
}

#[test]
fn a_squeezed_texture_stays_sharp_across_and_is_averaged_along() {
    // Red has wide upright stripes, and green has level ones of one texel.
    let stripes = png(128, 128, |x, y| {
        [(x / 4 % 2 * 255) as u8, (y % 2 * 255) as u8, 0, 255]
    });
    for executor in EXECUTORS {
        for squeeze in [0.5, 0.25, 0.125] {
            let ron = format!(
                "Scene(size: (128, 8), nodes: [Sprite(texture: \"t.png\", scale: (1, {squeeze}))])"
            );
            let picture = host_on(executor).light(&mut load_with(&ron, &[("t.png", &stripes)]));
            picture.assert_every_pixel(|[x, _], pixel| {
                let stripe = ((x + 64.0) / 4.0).floor() % 2.0;
                (pixel[0] - stripe).abs() < 0.01 && (pixel[1] - 0.5).abs() < 0.01
            });
        }
    }
}

#[test]
fn an_outline_is_solid_however_small_its_shape_is() {
    for executor in EXECUTORS {
        for side in [2.0, 10.0] {
            let ron = format!(
                "Scene(size: (128, 128), nodes: [Rect(size: {side}, effects: [Outline(color: (1, 0, 0), thickness: 40)])])"
            );
            let picture = host_on(executor).light(&mut load(&ron));
            picture.assert_every_pixel(|point, pixel| {
                let [x, y] = point.map(|along| (along.abs() - side / 2.0).max(0.0));
                match x.hypot(y) {
                    ..38.0 => pixel[0] > 0.98,
                    42.0.. => pixel[0] == 0.0,
                    _ => true,
                }
            });
        }
    }
}

#[test]
fn an_outline_has_the_peak_alpha_of_a_soft_shape_all_around_it() {
    let blob = "Blob(radius: 12, blend: Normal, color: (0, 0, 0, 0.8)";
    let ron = format!(
        "Scene(size: (96, 96), nodes: [{blob}, effects: [Outline(color: (1, 0, 0), thickness: 30)])])"
    );
    let picture = light(&ron, 0.0);
    let peak = picture.at(28.5, 0.5)[0];
    assert2::assert!(peak > 0.7);
    picture.assert_every_pixel(|[x, y], pixel| {
        !(14.0..28.0).contains(&x.hypot(y)) || (pixel[0] - peak).abs() < 0.04
    });
}

const SHIFTING_EFFECTS: [&str; 7] = [
    "AxisBlur",
    "Blur",
    "ChromaticAberration",
    "Haze",
    "MotionBlur",
    "Wave",
    "ZoomBlur",
];

#[test]
fn an_effect_brings_no_dark_edge_into_the_view() {
    for effect in SHIFTING_EFFECTS {
        let picture = light(
            &small(&format!(
                "Rect(size: 500), PostProcess(effects: [{effect}])"
            )),
            0.1,
        );
        let darkest = picture
            .pixels
            .as_flattened()
            .iter()
            .copied()
            .fold(1.0, f32::min);
        assert!(darkest > 0.995, "{effect} leaves {darkest}");
    }
}

#[test]
fn a_photograph_keeps_its_edge_and_a_sprite_has_nothing_beyond_its_own() {
    let folder = Folder::with_scene("Scene()");
    folder.write("photo.png", png(48, 48, |_, _| WHITE));
    folder.write(
        "sprite.png",
        png(48, 48, |x, y| if x + y == 0 { [0; 4] } else { WHITE }),
    );
    for effect in ["AxisBlur", "ChromaticAberration", "MotionBlur", "Wave"] {
        folder.run(&format!("apply --effect {effect} photo.png -o a.png"));
        folder
            .picture("a.png")
            .assert_every_pixel(|_, pixel| pixel.iter().all(|&code| code >= 254.0));
    }
    folder.run("apply --effect MotionBlur sprite.png -o b.png");
    assert2::assert!(folder.picture("b.png").pixel(47, 24)[3] < 200.0);
}
