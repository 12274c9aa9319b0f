//! A list of textures, of which each particle takes one.

use super::*;

/// The light in the middle of each of 64 particles in a row.
fn middles(fields: &str, files: &[(&str, &[u8])], time: f64) -> Vec<[f32; 4]> {
    let row = "shape: Path(points: [(-256, 0), (256, 0)]), distribution: Even, speed: 0, start_size: 6, end_color: \"white\"";
    let ron = format!(
        "Scene(size: (512, 16), nodes: [{}])",
        burst(64, &format!("{row}, {fields}"))
    );
    let picture = host().light(&mut at(load_with(&ron, files), time));
    (0..64)
        .map(|index| picture.at(8.0 * index as f32 - 252.0, 0.0))
        .collect()
}

fn brightest(pixel: &[f32; 4]) -> usize {
    (0..3)
        .max_by(|&a, &b| pixel[a].total_cmp(&pixel[b]))
        .unwrap()
}

#[test]
fn each_takes_one_whatever_their_sizes_and_however_it_is_drawn() {
    let red = png(4, 4, |_, _| [255, 0, 0, 255]);
    let green = png(16, 6, |_, _| [0, 255, 0, 255]);
    let blue = png(1, 9, |_, _| [0, 0, 255, 255]);
    let files: [(&str, &[u8]); 3] = [("r.png", &red), ("g.png", &green), ("b.png", &blue)];
    let choices = |looks: &str| {
        let all = middles(
            &format!("texture: [\"r.png\", \"g.png\", \"b.png\"], {looks}"),
            &files,
            0.5,
        );
        for pixel in &all {
            near(
                pixel[0] + pixel[1] + pixel[2],
                pixel[brightest(pixel)],
                1e-3,
            );
            near(pixel[brightest(pixel)], 1.0, 0.01);
        }
        all.iter().map(brightest).collect::<Vec<_>>()
    };
    let plain = choices("");
    for channel in 0..3 {
        near(
            plain.iter().filter(|&&own| own == channel).count() as f32,
            21.0,
            10.0,
        );
    }
    for looks in [
        "surface: (lit: 0)",
        "model: Cube, surface: (lit: 0)",
        "filter: Nearest",
    ] {
        assert_eq!(choices(looks), plain, "{looks}");
    }
}

#[test]
fn each_plays_its_own_sheet() {
    // Four frames of rising brightness.
    let sheet = |channel: usize| {
        png(8, 8, move |x, y| {
            let mut texel = [0, 0, 0, 255];
            texel[channel] = (60 * (1 + x / 4 + y / 4 * 2)) as u8;
            texel
        })
    };
    let fields =
        "texture: [\"r.png\", \"g.png\"], sheet: (columns: 2, rows: 2, fps: 1, frames: (1, 2))";
    for (time, code) in [(0.5, 120.0), (1.5, 180.0), (2.5, 120.0)] {
        let all = middles(fields, &[("r.png", &sheet(0)), ("g.png", &sheet(1))], time);
        assert!(
            [0, 1]
                .iter()
                .all(|channel| all.iter().any(|pixel| brightest(pixel) == *channel))
        );
        for pixel in all {
            near(pixel[0] + pixel[1], decode(code / 255.0), 2e-3);
        }
    }
}

#[test]
fn built_in_textures_can_be_among_them() {
    let all = middles("texture: [Ring, Disc]", &[], 0.5);
    let filled = all.iter().filter(|pixel| pixel[0] > 0.9).count();
    let hollow = all.iter().filter(|pixel| pixel[0] < 0.2).count();
    assert2::assert!(filled + hollow == 64 && filled > 20 && hollow > 20);
}

#[test]
fn a_list_that_cannot_work_is_refused() {
    let wide = png(8192, 1, |_, _| [255; 4]);
    let tall = png(1, 8192, |_, _| [255; 4]);
    for (fields, cause) in [
        ("texture: []", "a list of 1 to 256"),
        ("texture: [Disc, Rnig]", "`Ring`"),
        ("texture: [Disc, Ring], ribbon: true", "one `texture`"),
        (
            "texture: [\"w.png\", Ring], sheet: (columns: 2)",
            "must be a file",
        ),
        ("texture: [\"w.png\", \"t.png\"]", "8192 pixels a side"),
    ] {
        mentions(
            &refusal(
                &format!("Emitter({fields})"),
                &[("w.png", &wide), ("t.png", &tall)],
            ),
            &[cause],
        );
    }
}
