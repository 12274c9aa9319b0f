//! A GIF's colours, and animated pictures through `fxrun apply`.

use std::{fs, io::Cursor, time::Duration};

use image::{
    AnimationDecoder, ImageFormat, RgbaImage,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
};

use super::ffmpeg;
use crate::support::*;

const NEGATIVE: &str = "--effect ColorGrade(preset:Negative)";

/// Each frame as it is shown, with its milliseconds.
fn frames(folder: &Folder, name: &str) -> Vec<(RgbaImage, u128)> {
    let file = Cursor::new(fs::read(folder.path(name)).unwrap());
    let frames = match image::guess_format(file.get_ref()).unwrap() {
        ImageFormat::Gif => GifDecoder::new(file).unwrap().into_frames(),
        ImageFormat::WebP => WebPDecoder::new(file).unwrap().into_frames(),
        _ => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
    };
    frames
        .map(Result::unwrap)
        .map(|frame| {
            (
                frame.buffer().clone(),
                Duration::from(frame.delay()).as_millis(),
            )
        })
        .collect()
}

fn corners(folder: &Folder, name: &str) -> Vec<([u8; 4], u128)> {
    frames(folder, name)
        .into_iter()
        .map(|(picture, milliseconds)| (picture.get_pixel(0, 0).0, milliseconds))
        .collect()
}

/// Red, green and blue for 30, 500 and 120 ms.
fn traffic_light(repeat: gif::Repeat) -> Vec<u8> {
    let mut encoder =
        gif::Encoder::new(Vec::new(), 16, 16, &[255, 0, 0, 0, 255, 0, 0, 0, 255]).unwrap();
    encoder.set_repeat(repeat).unwrap();
    for (entry, delay) in [(0, 3), (1, 50), (2, 12)] {
        encoder
            .write_frame(&gif::Frame {
                width: 16,
                height: 16,
                delay,
                buffer: vec![entry; 256].into(),
                ..Default::default()
            })
            .unwrap();
    }
    encoder.into_inner().unwrap()
}

#[test]
fn a_gif_keeps_up_to_256_colours_in_each_frame_exactly() {
    let folder = Folder::with_scene(
        r#"Scene(size: (16, 16), pixel_art: true, nodes: [Sprite(texture: "art.png", position: (Keys([(0, 8), (1, -8)]), 0))])"#,
    );
    // Shades one code apart. The two halves together have 512.
    let shade = |x: u32, y: u32| [20 + x as u8, 30 + y as u8, 40, 255];
    folder.write("art.png", png(32, 16, shade));
    for count in [1, 2] {
        folder.run(&format!(
            "render scene.ron --fps 1 --duration {count} -o a.gif"
        ));
        let halves = (0..count).map(|half| {
            (
                RgbaImage::from_fn(16, 16, |x, y| shade(x + 16 * half, y).into()),
                1000,
            )
        });
        assert!(
            frames(&folder, "a.gif") == halves.collect::<Vec<_>>(),
            "the GIF's frames are not the halves"
        );
    }
}

#[test]
fn a_gif_of_many_colours_keeps_a_brief_flash_and_a_flat_fill() {
    let folder = Folder::with_scene(
        r##"Scene(size: (64, 64), duration: 2, background: "#15171b", nodes: [Sprite(texture: "art.png"),
            Rect(size: 2, color: "#ff00ff", opacity: Keys([(0.52, 0), (0.55, 1), (0.57, 1), (0.6, 0)]))])"##,
    );
    folder.write(
        "art.png",
        png(48, 48, |x, y| [5 * x as u8, 5 * y as u8, 0, 255]),
    );
    folder.run("render scene.ron -o a.gif");
    let frames = frames(&folder, "a.gif");
    near_all(
        frames[14].0.get_pixel(32, 32).0.map(f32::from),
        [255.0, 0.0, 255.0],
        2.0,
    );
    assert!(
        (0..64).all(|x| frames[14].0.get_pixel(x, 2).0 == [0x15, 0x17, 0x1b, 255]),
        "the top row is not the background"
    );
    assert!(
        frames[13].0 == frames[15].0,
        "the frames around the flash differ"
    );
    assert2::assert!(frames[15].0.get_pixel(32, 32).0[2] < 20);
}

#[test]
fn an_animation_keeps_its_frames_delays_and_repeats_in_every_format() {
    let folder = Folder::with_scene("");
    folder.write("in.gif", traffic_light(gif::Repeat::Finite(2)));
    let original = corners(&folder, "in.gif");
    let negative = [
        ([0, 255, 255, 255], 30),
        ([255, 0, 255, 255], 500),
        ([255, 255, 0, 255], 120),
    ];
    for name in ["a.gif", "a.apng", "a.png", "a.webp"] {
        folder.run(&format!("apply {NEGATIVE} in.gif -o {name}"));
        assert_eq!(corners(&folder, name), negative, "{name}");
        folder.run(&format!("apply {NEGATIVE} {name} -o back.gif"));
        assert_eq!(corners(&folder, "back.gif"), original, "{name}");
        assert_eq!(
            gif::Decoder::new(fs::File::open(folder.path("back.gif")).unwrap())
                .unwrap()
                .repeat(),
            gif::Repeat::Finite(2)
        );
    }
    folder.run(&format!("apply {NEGATIVE} in.gif a.png -o out"));
    assert_eq!(
        (
            corners(&folder, "out/in.gif"),
            corners(&folder, "out/a.png")
        ),
        (negative.to_vec(), original)
    );
    folder.run(&format!("apply {NEGATIVE} in.gif -o f_%d.png"));
    assert_eq!(
        folder.picture("f_2.png").pixel(0, 0),
        [255.0, 255.0, 0.0, 255.0]
    );
    mentions(
        &folder.refusal(&format!("apply {NEGATIVE} in.gif -o a.jpg")),
        &["many frames"],
    );
}

#[test]
fn each_frame_of_an_animation_meets_the_scene_at_its_own_time() {
    let folder = Folder::with_scene(
        "Scene(nodes: [PostProcess(effects: [Exposure(amount: Keys([(0, 0), (1, 1)]))])])",
    );
    folder.write("in.gif", traffic_light(gif::Repeat::Infinite));
    folder.run("apply scene.ron in.gif -o out.apng");
    near(
        corners(&folder, "out.apng")[2].0[2].into(),
        255.0 * encode(0.53),
        1.0,
    );

    folder.run("apply scene.ron in.gif -o out.mp4");
    let times = folder
        .tool(
            "ffprobe",
            "-v error -show_entries packet=pts_time:format=duration -of csv=p=0 out.mp4",
        )
        .out;
    assert_eq!(
        times.split_whitespace().collect::<Vec<_>>(),
        ["0.000000", "0.030000", "0.530000", "0.650000"]
    );
}

#[test]
fn a_border_grows_an_animation() {
    let folder = Folder::with_scene("");
    folder.write("in.gif", traffic_light(gif::Repeat::Infinite));
    folder.run("apply --effect Border(color:\"white\",width:2) in.gif -o out.gif");
    let (green, _) = &frames(&folder, "out.gif")[1];
    assert_eq!(
        (
            green.dimensions(),
            green.get_pixel(1, 9).0,
            green.get_pixel(2, 9).0
        ),
        ((20, 20), [255; 4], [0, 255, 0, 255])
    );
}

/// ffmpeg's encoders store only the part of a frame that changed.
#[test]
fn frames_that_are_patches_are_laid_together() {
    let folder = Folder::with_scene("Scene()");
    ffmpeg(
        &folder,
        "-f lavfi -i testsrc=s=48x32:r=4:d=1 -pix_fmt rgb24 -start_number 0 wanted_%d.png",
    );
    for (name, options) in [
        ("a.apng", "-pix_fmt rgba"),
        ("deep.apng", "-pix_fmt rgb48be"),
        ("a.webp", "-c:v libwebp_anim -lossless 1 -pix_fmt bgra"),
    ] {
        ffmpeg(&folder, &format!("-i wanted_%d.png {options} {name}"));
        folder.run(&format!("apply scene.ron {name} -o {name}_%d.png"));
        for frame in 0..4 {
            let gap = folder
                .picture(&format!("{name}_{frame}.png"))
                .largest_gap(&folder.picture(&format!("wanted_{frame}.png")));
            assert!(
                gap <= if name == "deep.apng" { 1.0 } else { 0.0 },
                "frame {frame} of {name} is off by {gap}"
            );
        }
    }
}

#[test]
fn an_animation_is_converted_from_its_colour_space() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 1, 1);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    encoder.set_animated(2, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    [51, 102]
        .into_iter()
        .for_each(|grey| writer.write_image_data(&[grey]).unwrap());
    writer.finish().unwrap();
    let folder = Folder::with_scene("Scene()");
    folder.write("linear.png", file);
    folder.run("apply scene.ron linear.png -o out.png");
    let greys: Vec<f32> = corners(&folder, "out.png")
        .into_iter()
        .map(|(pixel, _)| pixel[1].into())
        .collect();
    near_all(
        [greys[0], greys[1]],
        [0.2, 0.4].map(|light| 255.0 * encode(light)),
        1.0,
    );
}

#[test]
fn a_cut_off_animation_is_refused() {
    let folder = Folder::with_scene("Scene()");
    let whole = traffic_light(gif::Repeat::Infinite);
    folder.write("in.gif", &whole[..whole.len() - 10]);
    mentions(
        &folder.refusal("apply scene.ron in.gif -o out.gif"),
        &["in.gif is cut off", "frame 3"],
    );
}
