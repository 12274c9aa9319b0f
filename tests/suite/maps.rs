//! The maps beside a flipbook, read as an engine reads them.

use std::fs;

use image::{AnimationDecoder, codecs::webp::WebPDecoder};

use crate::support::*;

fn clear_scene(nodes: &str) -> Folder {
    Folder::with_scene(&format!(
        "Scene(size: (64, 64), duration: 1, background: \"transparent\", nodes: [{nodes}])"
    ))
}

/// A sheet of one row of cells that are 64 pixels a side, with its motion.
struct Flipbook {
    color: Picture,
    motion: Picture,
    scale: f32,
}

impl Flipbook {
    fn bake(folder: &Folder, arguments: &str) -> Self {
        folder.run(&format!(
            "render {arguments} --size 64x64 --alpha premultiplied --maps motion -o a.png"
        ));
        let json: serde_json::Value = serde_json::from_str(&folder.text("a.json")).unwrap();
        Self {
            color: folder.picture("a.png"),
            motion: folder.picture(json["meta"]["motionImage"].as_str().unwrap()),
            scale: json["meta"]["motionScale"].as_f64().unwrap() as f32,
        }
    }

    /// In pixels, with y down.
    fn way(&self, cell: u32, x: u32, y: u32) -> [f32; 2] {
        let [red, green, ..] = self.motion.pixel(64 * cell + x, y);
        let [right, up] = [red, green].map(|code| (code / 127.5 - 1.0) * self.scale * 64.0);
        [right, -up]
    }

    /// Bilinear, at a pixel less `share` of its way.
    fn warped(&self, cell: u32, x: u32, y: u32, share: f32) -> [f32; 4] {
        let [right, down] = self.way(cell, x, y);
        let x = (x as f32 - share * right).clamp(0.0, 62.999);
        let y = (y as f32 - share * down).clamp(0.0, 62.999);
        let texel = |dx: u32, dy: u32| self.color.pixel(64 * cell + x as u32 + dx, y as u32 + dy);
        let row = |dy: u32| mix(texel(0, dy), texel(1, dy), x.fract());
        mix(row(0), row(1), y.fract())
    }
}

fn mix(from: [f32; 4], to: [f32; 4], share: f32) -> [f32; 4] {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

fn square_gap(one: [f32; 4], other: [f32; 4]) -> f32 {
    (0..4)
        .map(|channel| (one[channel] - other[channel]).powi(2))
        .sum()
}

#[test]
fn motion_is_each_pixels_way_with_red_right_and_green_up() {
    let folder = clear_scene(
        "Sprite(texture: Puff, size: 36, position: Keys([(0, (-8, -4)), (1, (8, 4))]))",
    );
    let book = Flipbook::bake(&folder, "scene.ron --sheet 4x1");
    for cell in 0..4 {
        near_all(
            book.way(cell, 24 + 4 * cell, 36 - 2 * cell),
            [4.0, -2.0],
            0.2,
        );
    }
    let still = Flipbook::bake(&clear_scene("Blob(radius: 20)"), "scene.ron --sheet 2x1");
    still
        .motion
        .assert_every_pixel(|_, [red, green, ..]| [red, green] == [128.0; 2]);
}

/// Both frames are warped to the instant between them, as Unity's flipbook blending does.
#[test]
fn warping_by_motion_comes_nearer_to_the_truth_than_a_cross_fade() {
    let folder = Folder::with_scene("");
    folder.run("new boom --from explosion");
    let scene = "boom.ron --set preview=false --set background=\"transparent\" --start 0.08 --duration 0.48";
    folder.run(&format!(
        "render {scene} --sheet 12x1 --size 64x64 --alpha premultiplied -o fine.png"
    ));
    let fine = folder.picture("fine.png");
    let book = Flipbook::bake(&folder, &format!("{scene} --sheet 6x1"));
    let [mut warped, mut faded, mut carried, mut held] = [0.0; 4];
    for (cell, index) in (0..5).flat_map(|cell| (0..64 * 64).map(move |index| (cell, index))) {
        let (x, y) = (index % 64, index / 64);
        let between = fine.pixel(64 * (2 * cell + 1) + x, y);
        let [own, next] = [cell, cell + 1].map(|cell| book.color.pixel(64 * cell + x, y));
        let both = mix(
            book.warped(cell, x, y, 0.5),
            book.warped(cell + 1, x, y, -0.5),
            0.5,
        );
        warped += square_gap(both, between);
        faded += square_gap(mix(own, next, 0.5), between);
        carried += square_gap(book.warped(cell, x, y, 1.0), next);
        held += square_gap(own, next);
    }
    assert2::assert!(warped < 0.8 * faded);
    assert2::assert!(carried < 0.6 * held);
}

#[test]
fn a_discs_normals_lean_outward_with_green_up() {
    let folder = clear_scene("Ellipse(size: 48)");
    folder.run("render scene.ron --sheet 2x1 --padding 2 --maps normal --depth 16 -o a.png");
    let map = image::open(folder.path("a.normal.png")).unwrap();
    assert_eq!(map.color(), image::ColorType::Rgb16);
    let map = map.into_rgb32f();
    let normal = |x: u32, y: u32| map.get_pixel(x, y).0.map(|code| 2.0 * code - 1.0);
    near_all(normal(64, 9), [0.0, 0.0, 1.0], 1e-3);
    near_all(normal(32, 32), [0.0, 0.0, 1.0], 0.05);
    for (x, y) in [(52, 32), (32, 12), (18, 46), (26, 20)] {
        let [right, up, out] = normal(66 + x, y);
        near(right.hypot(up).hypot(out), 1.0, 1e-3);
        let outward = [x as f32 - 31.5, 31.5 - y as f32];
        let distance = outward[0].hypot(outward[1]);
        // A ball leans by its distance from the middle over its radius.
        near_all([right, up], outward.map(|part| part / 24.0), 0.2);
        near(
            right * outward[1] / distance,
            up * outward[0] / distance,
            0.03,
        );
    }
}

#[test]
fn emission_is_the_light_that_outshines_coverage() {
    let nodes = [
        "Rect(position: (-20, 0), size: 16, color: (0.5, 0.25, 0), blend: Additive)",
        "Rect(size: 16, color: \"white\")",
        "Rect(position: (20, 0), size: 16, color: (4, 0.4, 0))",
    ];
    let folder = clear_scene(&nodes.join(","));
    folder.run("render scene.ron --sheet 1x1 --maps emission -o a.png");
    let map = folder.picture("a.emission.png");
    for (x, light) in [
        (-20.0, [0.5, 0.25, 0.0]),
        (0.0, [0.0; 3]),
        (20.0, [0.75, 0.3, 0.0]),
    ] {
        near_all(
            &map.at(x, 0.0)[..3],
            light.map(|own| 255.0 * encode(own)),
            1.5,
        );
    }
}

#[test]
fn maps_need_a_clear_background_and_replace_no_other_kind_of_file() {
    let folder = Folder::with_scene("Scene(size: (16, 16))");
    mentions(
        &folder.refusal("render scene.ron --sheet 1x1 --maps normal -o a.png"),
        &["transparent"],
    );
    folder.write("a.motion.png", "notes");
    mentions(
        &folder.refusal("render scene.ron --sheet 1x1 --maps motion -o a.png"),
        &["a.motion.png"],
    );
    assert_eq!(folder.names(), ["a.motion.png", "scene.ron"]);
}

#[test]
fn a_webp_moves_when_it_is_given_a_rate() {
    let folder = clear_scene("Rect(size: 16, position: Keys([(0, (-20, 0)), (1, (20, 0))]))");
    folder.run("render scene.ron --fps 4 -o a.webp");
    folder.run("render scene.ron --time 0.5 -o half.png");
    let file = std::io::Cursor::new(fs::read(folder.path("a.webp")).unwrap());
    let frames = WebPDecoder::new(file)
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert_eq!(frames.len(), 4);
    assert_eq!(frames[2].delay().numer_denom_ms(), (250, 1));
    let still = image::open(folder.path("half.png")).unwrap().into_rgba8();
    let mut pairs = frames[2].buffer().pixels().zip(still.pixels());
    assert2::assert!(pairs.all(|(own, wanted)| own == wanted || own[3] | wanted[3] == 0));
}
