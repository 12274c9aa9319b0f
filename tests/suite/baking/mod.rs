//! `fxrun render` and `fxrun compare`, and what `fxrun apply` makes of video and animations.

mod animations;
mod overwriting;
mod stills;
mod video_color;
mod video_shape;

use std::{fs, os::unix::fs::PermissionsExt};

use image::AnimationDecoder;
use serde_json::{Value, json};

use crate::support::*;

/// Red grows from 0 to 1 in a second, so a frame's colour says its time.
const CLOCK: &str = "Scene(size: (16, 12), blending: Srgb, background: Keys([(0, (0, 0.4, 0.8)), (1, (1, 0.4, 0.8))]))";
/// Half-clear orange on the left, added blue light on the right.
const GLOW: &str = "Scene(size: (33, 17), background: \"transparent\", nodes: [
    Rect(size: (10, 40), position: (-11.5, 0), color: \"#ff880080\"), Rect(size: (10, 40), position: (11.5, 0), color: \"#0060c0\", blend: Additive)])";

#[test]
fn any_width_exports_unskewed() {
    let folder = Folder::with_scene(
        "Scene(size: (1, 8), background: \"#808080\", nodes: [Rect(size: (9999, 1), position: (0, 0.5), color: \"red\")])",
    );
    for width in [1, 63, 65, 1001] {
        folder.run(&format!("render scene.ron --size {width}x8 -o out.png"));
        let picture = folder.picture("out.png");
        assert_eq!((picture.width, picture.height), (width, 8));
        picture.assert_every_pixel(|[_, y], pixel| {
            pixel
                == if y == 0.5 {
                    [255.0, 0.0, 0.0, 255.0]
                } else {
                    [128.0, 128.0, 128.0, 255.0]
                }
        });
    }
    mentions(
        &folder.refusal("render scene.ron --size 99999x8 -o big.png"),
        &["99999×8", "limit"],
    );
    mentions(
        &folder.refusal("render scene.ron --size 8000x8 --supersample 8 -o big.png"),
        &["64000×64", "limit"],
    );
}

#[test]
fn transparency_keeps_coverage_and_light_in_all_three_modes() {
    let folder = Folder::with_scene(GLOW);
    let sides = |name: &str| {
        [
            folder.picture(name).pixel(2, 8),
            folder.picture(name).pixel(30, 8),
            folder.picture(name).pixel(16, 8),
        ]
        .concat()
    };
    for alpha in ["straight", "premultiplied", "split"] {
        folder.run(&format!("render scene.ron --alpha {alpha} -o {alpha}.png"));
    }
    near_all(
        &sides("straight.png")[..8],
        [255.0, 136.0, 0.0, 128.0, 0.0, 127.5, 255.0, 192.0],
        0.6,
    );
    assert_eq!(sides("straight.png")[11], 0.0);
    near_all(
        sides("premultiplied.png"),
        [
            128.0, 68.0, 0.0, 128.0, 0.0, 96.0, 192.0, 0.0, 0.0, 0.0, 0.0, 0.0,
        ],
        1.0,
    );
    near_all(
        &sides("split.png")[..8],
        [255.0, 136.0, 0.0, 128.0, 255.0, 136.0, 0.0, 0.0],
        0.0,
    );
    near_all(
        &sides("split.add.png")[..8],
        [0.0, 0.0, 0.0, 255.0, 0.0, 96.0, 192.0, 255.0],
        0.0,
    );

    // Laid over black in an editor, bloom and added light look as they do on black.
    folder.write("scene.ron", small("Blob(color: (6, 2, 1), radius: 14), PostProcess(display: (curve: Aces), effects: [Bloom()])"));
    folder.run("render scene.ron -o black.png");
    folder.run("render scene.ron --set background=\"transparent\" -o clear.png");
    let clear = folder.picture("clear.png");
    let laid = Picture {
        pixels: clear
            .pixels
            .iter()
            .map(|&[r, g, b, a]| [r * a / 255.0, g * a / 255.0, b * a / 255.0, 255.0])
            .collect(),
        ..clear
    };
    assert2::assert!(
        laid.largest_gap(&folder.picture("black.png")) <= 1.5 && laid.at(20.0, 0.0)[0] > 9.0
    );
}

#[test]
fn deep_formats_hold_what_eight_bits_cannot() {
    let folder = Folder::with_scene(
        "Scene(size: (4, 4), background: (8, 0.25, 0.001), display: (curve: Reinhard))",
    );
    folder.run("render scene.ron -o a.exr");
    near_all(
        image::open(folder.path("a.exr"))
            .unwrap()
            .into_rgba32f()
            .get_pixel(1, 1)
            .0,
        [8.0, 0.25, 0.001, 1.0],
        1e-5,
    );
    folder.run("render scene.ron --depth 16 -o a.png");
    let deep = image::open(folder.path("a.png")).unwrap();
    let [red, green, ..] = deep.as_rgba16().unwrap().get_pixel(1, 1).0.map(f32::from);
    near_all(
        [red, green],
        [8.0 / 9.0, 0.2].map(|light| 65535.0 * encode(light)),
        1.0,
    );
    // Supersampling averages light, not codes.
    folder.write(
        "scene.ron",
        "Scene(size: (4, 4), nodes: [Rect(size: (0.5, 9), position: (0.25, 0), color: (9, 9, 9))])",
    );
    folder.run("render scene.ron --supersample 4 -o a.png");
    near(
        folder.picture("a.png").pixel(2, 1)[0],
        255.0 * encode(0.5),
        1.0,
    );
}

#[test]
fn parts_rendered_by_gnu_parallel_equal_one_whole_run() {
    let folder = Folder::with_scene(&small(
        "Emitter(rate: 90, lifetime: 1, speed: 30, start_size: 6, noise: (strength: 30), floor: (y: -9)), PostProcess(effects: [Crt()])",
    ));
    folder.run("render scene.ron --fps 10 --duration 1.2 -o whole/f_%04d.png");
    folder.tool(
        "parallel",
        &format!("--will-cite -j 2 -q {FXRUN} render scene.ron --fps 10 --frames {{}} -o parts/f_%04d.png ::: 7..12 0..3 3..7"),
    );
    assert_eq!(fs::read_dir(folder.path("parts")).unwrap().count(), 12);
    (0..12).for_each(|frame| {
        assert!(
            fs::read(folder.path(&format!("whole/f_{frame:04}.png"))).unwrap()
                == fs::read(folder.path(&format!("parts/f_{frame:04}.png"))).unwrap(),
            "frame {frame} differs"
        )
    });
    folder.run("render scene.ron --fps 10 --start 0.5 --duration 0.1 -o late_%d.png");
    assert_eq!(
        folder.picture("late_5.png"),
        folder.picture("whole/f_0005.png")
    );
}

#[test]
fn a_flipbook_has_its_cells_its_json_and_its_godot_resource() {
    let folder = Folder::with_scene(CLOCK);
    folder.run("render scene.ron --sheet 4x2 --padding 2 --godot -o a\"b.png");
    let sheet = folder.picture("a\"b.png");
    let atlas = serde_json::from_str::<Value>(&folder.text("a\"b.json")).unwrap();
    assert_eq!(
        (
            sheet.width,
            sheet.height,
            &atlas["meta"]["size"],
            &atlas["meta"]["image"]
        ),
        (70, 26, &json!({"w": 70, "h": 26}), &json!("a\"b.png"))
    );
    for (cell, index) in atlas["frames"].as_object().unwrap().values().zip(0..8) {
        let [x, y] = [index % 4 * 18, index / 4 * 14];
        assert_eq!(cell["frame"], json!({"x": x, "y": y, "w": 16, "h": 12}));
        near(
            sheet.pixel(x + 15, y + 11)[0],
            255.0 * index as f32 / 8.0,
            1.0,
        );
    }
    mentions(
        &folder.text("a\"b.tres"),
        &[
            "type=\"SpriteFrames\"",
            r#"path="a\"b.png""#,
            "Rect2(54, 14, 16, 12)",
            "\"speed\": 8.0",
        ],
    );
}

#[test]
fn fit_frames_the_effect_and_clear_pixels_take_its_colour() {
    let folder = Folder::with_scene(
        "Scene(size: (64, 64), background: \"transparent\", nodes: [Ellipse(size: 20, color: \"orange\", position: (Keys([(0, 20), (1, 140)]), 90))])",
    );
    mentions(
        &folder.run("render scene.ron --sheet 2x1 -o a.png").err,
        &["nothing is visible"],
    );
    mentions(
        &folder
            .run("render scene.ron --sheet 2x1 --set camera.position=(45,90) -o a.png")
            .err,
        &["cut off"],
    );
    let printed = folder
        .run("render scene.ron --sheet 2x1 --fit -o a.png")
        .err;
    assert!(!printed.contains("warning"), "{printed}");
    let sheet = folder.picture("a.png");
    // The two discs span 80 units, which now fill most of a cell.
    near(
        sheet.sum(3) / 255.0 / 2.0,
        std::f32::consts::PI * 60.0,
        12.0,
    );
    sheet.assert_every_pixel(|_, pixel| pixel[0] > 250.0 && (pixel[1] - 165.0).abs() < 3.0);
}

#[test]
fn gif_and_apng_hold_every_frame_at_its_time() {
    let folder = Folder::with_scene(CLOCK);
    folder.run("render scene.ron --fps 8 -o a.gif");
    folder.run("render scene.ron --fps 8 -o a.apng");
    let open = |name: &str| std::io::BufReader::new(fs::File::open(folder.path(name)).unwrap());
    let gif = image::codecs::gif::GifDecoder::new(open("a.gif"))
        .unwrap()
        .into_frames();
    for frames in [
        gif,
        image::codecs::png::PngDecoder::new(open("a.apng"))
            .unwrap()
            .apng()
            .unwrap()
            .into_frames(),
    ] {
        let frames = frames.collect_frames().unwrap();
        assert_eq!(
            (
                frames.len(),
                frames
                    .iter()
                    .map(|frame| std::time::Duration::from(frame.delay()).as_millis())
                    .sum::<u128>()
            ),
            (8, 1000)
        );
        frames.iter().zip(0..).for_each(|(frame, index)| {
            near_all(
                frame.buffer().get_pixel(9, 9).0.map(f32::from),
                [255.0 * index as f32 / 8.0, 102.0, 204.0, 255.0],
                2.0,
            )
        });
    }
}

pub fn probe(folder: &Folder, name: &str) -> Value {
    serde_json::from_str::<Value>(
        &folder
            .tool(
                "ffprobe",
                &format!("-v error -count_frames -show_streams -of json file:{name}"),
            )
            .out,
    )
    .unwrap()["streams"]
        .take()
}

/// Runs `ffmpeg` to make or to read a test's own file.
fn ffmpeg(folder: &Folder, arguments: &str) {
    folder.tool("ffmpeg", &format!("-v error -y {arguments}"));
}

#[test]
fn videos_have_their_frames_rate_tags_colour_and_alpha() {
    let folder = Folder::with_scene(GLOW);
    for (name, decoder, size) in [
        ("-a:b.mp4", "", [34, 18]),
        ("a.webm", "-c:v libvpx-vp9", [33, 17]),
        ("a.mov", "", [33, 17]),
    ] {
        folder.run(&format!(
            "render scene.ron --fps 12 --duration 0.5 -o {name}"
        ));
        let stream = &probe(&folder, name)[0];
        let tags = [
            "nb_read_frames",
            "r_frame_rate",
            "color_space",
            "color_primaries",
            "color_transfer",
            "color_range",
        ]
        .map(|key| stream[key].as_str().unwrap_or(key));
        assert_eq!(
            (
                tags,
                [&stream["width"], &stream["height"]].map(Value::clone)
            ),
            (
                ["6", "12/1", "bt709", "bt709", "iec61966-2-1", "tv"],
                size.map(Value::from)
            ),
            "{name}"
        );
        folder.tool(
            "ffmpeg",
            &format!("-v error -y {decoder} -i file:{name} -frames:v 1 -vf scale=flags=accurate_rnd+full_chroma_int,format=rgba frame.png"),
        );
        near_all(
            folder.picture("frame.png").pixel(2, 8),
            if name.ends_with("mp4") {
                [128.0, 68.0, 0.0, 255.0]
            } else {
                [255.0, 136.0, 0.0, 128.0]
            },
            2.0,
        );
    }
}

#[test]
fn a_failure_leaves_no_half_file_and_harms_no_earlier_one() {
    let folder = Folder::with_scene(&small(
        "Emitter(start_size: 9, speed: 20), PostProcess(effects: [Crt()])",
    ));
    let earlier = ["a.apng", "a.gif", "a.mp4", "a.png"];
    earlier
        .iter()
        .for_each(|name| folder.write(name, "earlier"));
    let with_path = |path: &str| {
        finished(
            folder
                .command(FXRUN, "render scene.ron -o a.mp4")
                .env("PATH", folder.path(path)),
        )
    };
    mentions(&with_path("nowhere").err, &["`ffmpeg`", "not on the PATH"]);
    folder.write("bin/ffmpeg", "#!/bin/sh\nfor last; do :; done\necho half > \"${last#file:}\"\necho 'Unknown encoder' >&2\nexit 3\n");
    fs::set_permissions(folder.path("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    mentions(&with_path("bin").err, &["ffmpeg failed", "Unknown encoder"]);

    // A cap on the size of files stands in for a full disk.
    for name in ["a.apng", "a.gif", "a.png"] {
        let mut capped = folder.command("sh", "-c");
        let ran = finished(
            capped
                .args([
                    &format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" render scene.ron -o {name}"),
                    FXRUN,
                ])
                .env("MESA_SHADER_CACHE_DISABLE", "true"),
        );
        assert!(
            ran.status == 1 && ran.err.contains(&format!("cannot write {name}")),
            "{}",
            ran.err
        );
    }
    let mut long = Running(
        folder
            .command(FXRUN, "render scene.ron --duration 9999 -o a.mp4")
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap(),
    );
    eventually("the job to begin", || {
        folder.names().iter().any(|name| name.starts_with(".fxrun"))
    });
    folder.tool("sh", &format!("-c kill~-INT~{}", long.0.id()));
    assert_eq!(long.0.wait().unwrap().code(), Some(130));
    assert_eq!(
        folder.names(),
        [&earlier[..], &["bin", "scene.ron"]].concat()
    );
    earlier
        .iter()
        .for_each(|name| assert_eq!(folder.text(name), "earlier"));

    folder.write("art.png", png(1, 1, |_, _| [9; 4]));
    folder.write("scene.ron", small("Sprite(texture: \"art.png\")"));
    mentions(
        &folder.refusal("render scene.ron -o ./art.png"),
        &["one of the inputs"],
    );
}

#[test]
fn compare_measures_and_fails_past_its_tolerance() {
    let folder = Folder::with_scene("");
    folder.write("a.png", png(4, 4, |_, _| [100, 100, 100, 255]));
    folder.write(
        "b.png",
        png(4, 4, |x, y| {
            [100 + 12 * u8::from((x, y) == (1, 2)), 100, 100, 255]
        }),
    );
    folder.write("c.png", png(4, 5, |_, _| [0; 4]));
    let figures = folder.json("compare a.png b.png --tolerance 12 --json");
    assert_eq!(
        [&figures["max_difference"], &figures["pixels"]],
        [&json!(12.0), &json!(16)]
    );
    near(
        figures["psnr"].as_f64().unwrap() as f32,
        10.0 * (65025.0_f32 / 3.0).log10(),
        0.01,
    );
    assert_eq!(
        ["", "--max-pixels 1", "--min-psnr 43", "--min-psnr 44"].map(|options| folder
            .try_run(&format!("compare a.png b.png --diff d.png {options}"))
            .status),
        [1, 0, 0, 1]
    );
    assert2::assert!(
        folder.picture("d.png").pixel(1, 2)[0] > 150.0
            && folder.picture("d.png").pixel(0, 0)[0] < 50.0
    );
    mentions(&folder.refusal("compare a.png c.png"), &["4×4", "4×5"]);
}
