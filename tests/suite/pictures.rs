//! Picture files as cameras and paint programs save them, and `fxrun apply`.

mod color_spaces;
mod fonts;
mod formats;
mod sheets;
mod tables;

use image::{DynamicImage, ImageFormat};

use crate::support::*;

/// The codes at the middle of a sprite of this file, over black.
fn shown(name: &str, bytes: &[u8]) -> [f32; 4] {
    host()
        .codes(&mut load_with(
            &small(&format!("Sprite(texture: {name:?})")),
            &[(name, bytes)],
        ))
        .at(0.0, 0.0)
}

/// Why a scene does not load.
fn refusal(nodes: &str, files: &[(&str, &[u8])]) -> String {
    with_files(&small(nodes), files)
        .expect_err("the scene is refused")
        .to_string()
}

#[test]
fn every_kind_of_picture_looks_right() {
    let colour = DynamicImage::from(image::RgbImage::from_pixel(8, 8, [200, 128, 40].into()));
    let grey = DynamicImage::from(image::GrayImage::from_pixel(8, 8, [128].into()));
    let mut paletted = Vec::new();
    let mut encoder = png::Encoder::new(&mut paletted, 8, 8);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![0, 0, 0, 200, 128, 40]);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[1; 64])
        .unwrap();
    let hdr = DynamicImage::from(image::Rgb32FImage::from_pixel(
        8,
        8,
        [200.0, 128.0, 40.0].map(|code| decode(code / 255.0)).into(),
    ));
    let orange = [200.0, 128.0, 40.0];
    let mid = [128.0; 3];
    for (name, bytes, wanted) in [
        (
            "deep.png",
            encoded(&colour.to_rgb16().into(), ImageFormat::Png),
            orange,
        ),
        ("grey.png", encoded(&grey, ImageFormat::Png), mid),
        (
            "deep grey.png",
            encoded(&grey.to_luma_alpha16().into(), ImageFormat::Png),
            mid,
        ),
        ("paletted.png", paletted, orange),
        ("photo.JPG", encoded(&colour, ImageFormat::Jpeg), orange),
        ("misnamed.png", encoded(&colour, ImageFormat::WebP), orange),
        ("a.tga", encoded(&colour, ImageFormat::Tga), orange),
        ("a.exr", encoded(&hdr, ImageFormat::OpenExr), orange),
    ] {
        near_all(shown(name, &bytes), wanted, 1.0);
    }
}

#[test]
fn a_photo_is_turned_as_its_exif_says() {
    let lying = DynamicImage::from(image::RgbImage::from_fn(32, 16, |x, _| {
        [if x < 16 { 255 } else { 0 }, 0, 0].into()
    }));
    let jpeg = encoded(&lying, ImageFormat::Jpeg);
    // An APP1 segment with one entry: orientation 6, a quarter turn clockwise.
    let exif =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let folder = Folder::with_scene(&small(""));
    folder.write("IMG.JPG", [&jpeg[..2], exif, &jpeg[2..]].concat());
    folder.run("apply scene.ron IMG.JPG -o out.png");
    let upright = folder.picture("out.png");
    assert2::assert!(
        (upright.width, upright.height) == (16, 32)
            && upright.pixel(8, 4)[0] > 240.0
            && upright.pixel(8, 28)[0] < 15.0
    );
}

#[test]
fn with_no_effect_a_picture_comes_back_unchanged() {
    let folder = Folder::with_scene(&small("PostProcess(effects: [Blur(intensity: 0)])"));
    let deep = DynamicImage::from(image::ImageBuffer::from_fn(9, 7, |x, y| {
        image::Rgba([7001 * x as u16, 9001 * y as u16, 12345, 8000 * x as u16])
    }));
    for picture in [deep.clone(), deep.to_rgba8().into(), deep.to_luma8().into()] {
        folder.write("in.png", encoded(&picture, ImageFormat::Png));
        folder.run("apply scene.ron in.png -o out.png");
        assert!(
            image::open(folder.path("out.png")).unwrap() == picture,
            "the picture was changed"
        );
    }
    folder.write("in.png", encoded(&deep, ImageFormat::Png));
    folder.run("apply --effect Exposure() in.png -o out.png");
    near_all(
        image::open(folder.path("out.png"))
            .unwrap()
            .as_rgba16()
            .unwrap()
            .get_pixel(5, 3)
            .0
            .map(f32::from),
        [35005.0, 27003.0, 12345.0, 40000.0],
        1.0,
    );
}

#[test]
fn effects_that_grow_a_picture_grow_the_file() {
    let folder = Folder::with_scene("");
    folder.write(
        "in.png",
        png(5, 3, |x, y| [50 * x as u8, 100 * y as u8, 0, 255]),
    );
    let applied = |effects: &str| {
        folder.run(&format!("apply --effect {effects} in.png -o out.png"));
        folder.picture("out.png")
    };
    let original = folder.picture("in.png");
    let doubled = applied("Scale(factor:2)");
    let turned = applied("Rotation(angle:90)");
    let bordered = applied("Border(color:\"blue\",width:2)");
    assert_eq!(
        [
            &doubled,
            &turned,
            &bordered,
            &applied("Scale(factor:0.5)"),
            &applied("Blur")
        ]
        .map(|picture| (picture.width, picture.height)),
        [(10, 6), (3, 5), (9, 7), (3, 2), (5, 3)]
    );
    for (x, y) in (0..15).map(|at| (at % 5, at / 5)) {
        assert_eq!(
            [
                doubled.pixel(2 * x, 2 * y),
                doubled.pixel(2 * x + 1, 2 * y + 1),
                turned.pixel(y, 4 - x),
                bordered.pixel(x + 2, y + 2)
            ],
            [original.pixel(x, y); 4]
        );
    }
    assert_eq!(
        [bordered.pixel(0, 3), bordered.pixel(0, 0)],
        [[0.0, 0.0, 255.0, 255.0], [0.0, 0.0, 255.0, 0.0]]
    );
    assert2::assert!(applied("DropShadow").width > 20);
    // They run in the order given, whatever their spaces.
    assert_eq!(
        applied("Grayscale --effect Border(color:\"blue\")").pixel(0, 2),
        [0.0, 0.0, 255.0, 255.0]
    );
}

#[test]
fn a_batch_goes_to_a_folder_and_spares_its_inputs() {
    let folder = Folder::with_scene(&small(
        "PostProcess(effects: [ColorGrade(preset: Negative)])",
    ));
    [("a.png", 3), ("b.png", 70), ("more/a.png", 2)]
        .into_iter()
        .for_each(|(name, side)| folder.write(name, png(side, side, |_, _| [10, 20, 30, 255])));
    folder.write("broken.png", "not a picture");
    mentions(
        &folder.refusal("apply scene.ron a.png broken.png b.png -o out"),
        &["broken.png"],
    );
    assert_eq!(
        (
            folder.picture("out/a.png").pixel(0, 0),
            folder.picture("out/b.png").width
        ),
        ([245.0, 235.0, 225.0, 255.0], 70)
    );
    mentions(
        &folder.refusal("apply scene.ron a.png more/a.png -o out"),
        &["both"],
    );
    mentions(
        &folder.refusal("apply scene.ron a.png b.png -o ."),
        &["one of the inputs"],
    );
    folder.run("apply scene.ron a.png -o a.png --overwrite");
    assert_eq!(folder.picture("a.png"), folder.picture("out/a.png"));
}

#[test]
fn a_video_keeps_its_frame_rate_and_its_sound() {
    let folder = Folder::with_scene(&small(
        "PostProcess(effects: [ColorGrade(preset: Negative)])",
    ));
    folder
        .tool("ffmpeg", "-v error -f lavfi -i color=0x3060c0:32x24:r=30000/1001 -f lavfi -i sine -t 0.5 -pix_fmt yuv420p file:in:put.MP4");
    let frames = crate::baking::probe(&folder, "in:put.MP4")[0]["nb_read_frames"].clone();
    for name in ["out.mp4", "out.webm"] {
        folder.run(&format!("apply scene.ron in:put.MP4 -o {name}"));
        let streams = crate::baking::probe(&folder, name);
        assert_eq!(
            [
                &streams[0]["r_frame_rate"],
                &streams[0]["nb_read_frames"],
                &streams[1]["codec_type"]
            ],
            [&"30000/1001".into(), &frames, &"audio".into()]
        );
        folder.tool(
            "ffmpeg",
            &format!("-v error -y -i {name} -frames:v 1 -vf scale=flags=accurate_rnd+full_chroma_int,format=rgb24 frame.png"),
        );
        near_all(
            folder.picture("frame.png").pixel(9, 9),
            [207.0, 159.0, 63.0],
            3.0,
        );
    }
    folder.write("broken.mp4", "not a video");
    mentions(
        &folder.refusal("apply scene.ron broken.mp4 -o never.mp4"),
        &["ffprobe failed", "Invalid data"],
    );
}
