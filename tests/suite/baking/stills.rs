//! Still files as other programs will read them.

use std::fs;

use image::ImageFormat;

use crate::support::*;

#[test]
fn stills_and_sequences_spread_colour_under_clear_pixels() {
    let folder = Folder::with_scene(
        r#"Scene(size: (32, 32), background: "transparent", nodes: [Rect(size: 16, color: "orange")])"#,
    );
    for (options, written) in [
        ("-o a.png", "a.png"),
        ("-o a.tga", "a.tga"),
        ("-o a.webp", "a.webp"),
        ("--depth 16 -o deep.png", "deep.png"),
        ("--frames 0..1 -o f%d.png", "f0.png"),
    ] {
        folder.run(&format!("render scene.ron {options}"));
        near_all(
            folder.picture(written).pixel(7, 16),
            [255.0, 165.0, 0.0, 0.0],
            1.0,
        );
    }
    folder.run("apply --effect Exposure a.png -o applied.png");
    near_all(
        folder.picture("applied.png").pixel(7, 16),
        [255.0, 165.0, 0.0, 0.0],
        1.0,
    );

    // Here colour under a clear pixel would be seen.
    folder.run("render scene.ron --alpha premultiplied -o b.png");
    folder.run("render scene.ron -o b.jpg");
    assert_eq!(folder.picture("b.png").pixel(7, 16), [0.0; 4]);
    near_all(folder.picture("b.jpg").pixel(1, 1), [0.0, 0.0, 0.0], 2.0);
}

#[test]
fn each_clear_pixel_takes_the_colour_of_the_nearest_one_that_is_not() {
    let dots = [
        ([2, 9], [255, 0, 0, 255]),
        ([12, 1], [0, 255, 0, 255]),
        ([9, 7], [0, 0, 255, 255]),
    ];
    let folder = Folder::with_scene("");
    folder.write(
        "in.png",
        png(15, 11, |x, y| {
            dots.iter()
                .find(|(place, _)| *place == [x, y])
                .map_or([0; 4], |(_, color)| *color)
        }),
    );
    folder.run("apply --effect Exposure in.png -o out.png");
    let picture = folder.picture("out.png");
    for (x, y) in (0..15 * 11).map(|at: u32| (at % 15, at / 15)) {
        let steps = dots.map(|([dot_x, dot_y], _)| dot_x.abs_diff(x) + dot_y.abs_diff(y));
        let taken = picture
            .pixel(x, y)
            .iter()
            .position(|&channel| channel == 255.0)
            .unwrap();
        assert_eq!(Some(&steps[taken]), steps.iter().min(), "at {x}, {y}");
    }
}

/// Pillow refuses runs that cross from one row to the next, and plain rows have none.
#[test]
fn a_tga_holds_plain_rows() {
    const HEADER: usize = 18;
    const UNCOMPRESSED_TRUE_COLOR: u8 = 2;
    let folder = Folder::with_scene(r##"Scene(size: (5, 3), background: "#102030")"##);
    folder.run("render scene.ron -o a.tga");
    let file = fs::read(folder.path("a.tga")).unwrap();
    assert_eq!(file[2], UNCOMPRESSED_TRUE_COLOR);
    assert_eq!(file[HEADER..], [0x30, 0x20, 0x10, 0xff].repeat(15));
}

#[test]
fn with_no_effect_a_jpeg_keeps_its_bytes() {
    let folder = Folder::with_scene("Scene()");
    let noise = image::RgbImage::from_fn(16, 16, |x, y| {
        [(x * 97 + y * 31) as u8, (x * y * 13) as u8, (y * 59) as u8].into()
    });
    let jpeg = encoded(&noise.into(), ImageFormat::Jpeg);
    folder.write("in.JPEG", &jpeg);
    folder.run("apply scene.ron in.JPEG -o out.jpg");
    assert!(
        fs::read(folder.path("out.jpg")).unwrap() == jpeg,
        "the file was encoded again"
    );

    folder.write("misnamed.png", &jpeg);
    folder.run("apply scene.ron misnamed.png -o out.png");
    assert_eq!(
        image::guess_format(&fs::read(folder.path("out.png")).unwrap()).unwrap(),
        ImageFormat::Png
    );
}
