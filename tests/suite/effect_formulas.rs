//! Effects that have no reference picture, against their formulas.

use std::f32::consts::PI;

use crate::support::*;

/// A flat colour of encoded values (0.8, 0.4, 0.2) under an effect.
fn graded(effect: &str) -> Vec<f32> {
    let picture = codes(
        &format!(
            "Scene(size: (8, 8), blending: Srgb, nodes: [Rect(color: (0.8, 0.4, 0.2), effects: [{effect}])])"
        ),
        0.0,
    );
    picture.pixel(4, 4)[..3]
        .iter()
        .map(|code| code / 255.0)
        .collect()
}

/// A 64×64 picture whose red and green say where each pixel came from.
fn warped(effect: &str, time: f64) -> impl Fn(f32, f32) -> [f32; 2] + use<> {
    let map = png(64, 64, |x, y| [4 * x as u8, 4 * y as u8, 255, 255]);
    let ron = format!(
        "Scene(size: (64, 64), blending: Srgb, nodes: [Sprite(texture: \"t.png\"), PostProcess(effects: [{effect}])])"
    );
    let picture = host().light(&mut at(load_with(&ron, &[("t.png", &map)]), time));
    move |x, y| {
        [
            encode(picture.at(x, y)[0]) * 255.0 / 4.0 - 31.5,
            31.5 - encode(picture.at(x, y)[1]) * 255.0 / 4.0,
        ]
    }
}

#[test]
fn colour_effects() {
    let luma = 0.299 * 0.8 + 0.587 * 0.4 + 0.114 * 0.2;
    for (effect, wanted) in [
        ("Grayscale()", [luma; 3]),
        ("ColorGrade(preset: Grayscale)", [luma; 3]),
        (
            "Overlay(color: (0, 0, 1), alpha: 0.5, intensity: 0.5)",
            [0.6, 0.3, 0.4],
        ),
        ("Transparency(alpha: 0.25)", [0.2, 0.1, 0.05]),
        ("Contrast(amount: 2)", [1.0, 0.3, 0.0]),
        ("Exposure(amount: 0.5)", [0.4, 0.2, 0.1]),
        ("Adjust(hue: 120)", [0.2, 0.8, 0.4]),
        (
            "Adjust(saturation: 0)",
            [0.2126 * 0.8 + 0.7152 * 0.4 + 0.0722 * 0.2; 3],
        ),
        (
            "Adjust(contrast: 0.5, gain: (1, 1, 0.9))",
            [0.8_f32, 0.4, 0.18].map(|c| 0.18 * (c / 0.18).sqrt()),
        ),
    ] {
        near_all(graded(effect), wanted, 0.004);
    }
    assert2::assert!(graded("Adjust(temperature: 0.3)")[0] > 0.82);
}

#[test]
fn display_effects_see_encoded_values_and_keep_light_above_one() {
    let shown = light(
        "Scene(size: (4, 4), display: (exposure: 0.1), background: (4, 0.2, 0.2), nodes: [PostProcess(effects: [Grayscale(layer: Scene)])])",
        0.0,
    );
    near(
        shown.pixel(0, 0)[0],
        0.1 * decode(0.299 * encode(4.0) + 0.701 * encode(0.2)),
        0.0005,
    );
}

#[test]
fn warps() {
    near_all(
        warped("Pixelate(size: 16, intensity: 0.5)", 0.0)(9.5, 2.5),
        [12.0, 4.0],
        0.1,
    );
    near_all(
        warped("Rotation(angle: 90)", 0.0)(0.5, 10.5),
        [10.5, -0.5],
        0.1,
    );
    near_all(
        warped("Scale(factor: 2)", 0.0)(10.5, -6.5),
        [5.5, -3.5],
        0.1,
    );
    let barrel = (1.0 + 0.5 * (20.5 * 20.5 + 0.25) / 2048.0) / 1.5;
    near_all(
        warped("Lens(distortion: 0.5)", 0.0)(20.5, 0.5),
        [20.5 * barrel, 0.5 * barrel],
        0.1,
    );
    let mirrored = warped("Kaleidoscope(wedges: 4)", 0.0);
    [(-10.5, 20.5), (10.5, -20.5), (-10.5, -20.5)]
        .into_iter()
        .for_each(|(x, y)| near_all(mirrored(x, y), [10.5, 20.5], 0.1));
    let six = warped("Kaleidoscope()", 0.0);
    assert_eq!(six(-9.5, 12.5), six(-9.5, -12.5));
    near(
        six(-9.5, 12.5)[1].atan2(six(-9.5, 12.5)[0]),
        12.5_f32.atan2(-9.5) - 2.0 * PI / 3.0,
        0.01,
    );
    let now = warped("Haze(wavelength: 12)", 0.0);
    let later = warped("Haze(wavelength: 12)", 0.1);
    let shifts: Vec<_> = (-20..20)
        .map(|at| at as f32 + 0.5)
        .map(|at| (now(at, at)[0] - at).hypot(now(at, at)[1] - at))
        .collect();
    assert!(
        shifts.iter().all(|&shift| shift <= 4.05)
            && shifts.iter().any(|&shift| shift > 2.0)
            && now(0.5, 0.5) != later(0.5, 0.5),
        "shifts: {shifts:?}"
    );
}

#[test]
fn a_wave_keeps_its_phase_when_its_speed_changes_and_after_a_week() {
    let sway = |effect: &str, time: f64| warped(effect, time)(0.5, 0.5)[0] - 0.5;
    let wanted = |cycles: f32| 6.0 * (2.0 * PI * (31.5 / 40.0 + cycles)).sin();
    near(
        sway("Wave(speed: Keys([(0, 1), (1.25, 3, Step)]))", 1.35),
        wanted(1.55),
        0.1,
    );
    near(sway("Wave(speed: 0.3)", 604_800.5), wanted(0.15), 0.1);
}

#[test]
fn blur_is_a_gaussian_at_any_radius() {
    for sigma in [0.8, 3.0, 7.0, 24.0_f32] {
        let picture = codes(
            &format!(
                "Scene(size: (192, 8), blending: Srgb, nodes: [Rect(position: (500, 0), size: 1000), PostProcess(effects: [Blur(radius: {sigma})])])"
            ),
            0.0,
        );
        let weight = |gap: i32| (-((gap * gap) as f32) / (2.0 * sigma * sigma)).exp();
        let edge = |x: f32| {
            (-200..=200)
                .filter(|&gap| x + gap as f32 > 0.0)
                .map(weight)
                .sum::<f32>()
                / (-200..=200).map(weight).sum::<f32>()
        };
        let exact = Picture {
            pixels: picture
                .points()
                .map(|([x, _], _)| opaque_grey(255.0 * edge(x)))
                .collect(),
            ..picture
        };
        assert!(
            picture.psnr(&exact) >= 45.0,
            "σ = {sigma}: {}",
            picture.psnr(&exact)
        );
    }
}

#[test]
fn bloom_scatters_the_same_light_further_and_its_knee_softens() {
    let halo = |values: &str| {
        light(
            &format!(
                "Scene(size: (256, 256), nodes: [Rect(size: 8, color: (0.45, 0.45, 0.45)), PostProcess(effects: [Bloom(brightness: 0, blur: 2, {values})])])"
            ),
            0.0,
        )
    };
    let tight = halo("threshold: 0");
    let scattered = halo("threshold: 0, scatter: 0.5");
    near_all([tight.sum(0), scattered.sum(0)], [28.8; 2], 0.6);
    assert2::assert!(
        tight.at(40.0, 0.0)[0] == 0.0
            && scattered.at(40.0, 0.0)[0] > 1e-5
            && halo("").sum(0) == 0.0
    );
    near(halo("knee: 0.1").sum(0), 28.8 * 0.15625, 0.2);
}

#[test]
fn blur_then_contrast_makes_metaballs() {
    let discs = "Ellipse(size: 90, position: (-48, 0)), Ellipse(size: 90, position: (48, 0))";
    let picture = light(
        &format!(
            "Scene(size: (256, 128), nodes: [Group(effects: [Blur(radius: 14), Contrast(amount: 28, channels: Alpha)], children: [{discs}])])"
        ),
        0.0,
    );
    near_all(
        [(0.0, 0.0), (48.0, 38.0), (48.0, 47.0), (0.0, 30.0)].map(|(x, y)| picture.at(x, y)[0]),
        [1.0, 1.0, 0.0, 0.0],
        0.01,
    );
}

#[test]
fn sprite_effects() {
    let cross = png(5, 5, |x, y| {
        if (x, y) == (2, 2) {
            [255, 0, 0, 255]
        } else {
            [0; 4]
        }
    });
    let ron = "Scene(size: (15, 15), nodes: [Sprite(texture: \"t.png\", effects: [Border(color: (0, 1, 0), width: 3)])])";
    for ([x, y], pixel) in host()
        .light(&mut load_with(ron, &[("t.png", &cross)]))
        .points()
    {
        near(
            pixel[1],
            f32::from((1.0..=3.0).contains(&(x.abs() + y.abs()))),
            0.002,
        );
    }
    let shadow = light(
        &small(
            "Rect(size: (40, 20), color: (0, 0, 0, 0), effects: [ContactShadow(color: (1, 1, 1), alpha: 0.5, offset: (3, -6))])",
        ),
        0.0,
    );
    near_all(
        [
            &shadow.centroid(0)[..],
            &[shadow.sum(0) / (0.5 * PI * 12.0 * 4.0)],
        ]
        .concat(),
        [3.0, -12.0, 1.0],
        0.02,
    );
    let turned = light(
        &small(
            "Rect(size: (40, 10), effects: [Rotation(angle: 30)]), Rect(size: 4, color: (0, 0, 0), effects: [Scale(factor: 1.5)])",
        ),
        0.0,
    );
    near(turned.sum(0), 400.0 - 36.0, 2.0);
}

#[test]
fn neon_stacks_halos_behind_the_picture() {
    let picture = light(
        &small(
            "Rect(size: (200, 200), position: (-100, 0), color: (0, 0, 1), effects: [Neon(layers: [(4, (1, 0, 0)), (20, (0, 1, 0))])])",
        ),
        0.0,
    );
    // The share of a half plane under Gaussians of σ = 2 and 10, 1.5 outside it.
    near_all(
        [picture.at(1.5, 0.0), picture.at(-5.0, 0.0)].concat(),
        [
            0.2266,
            0.4404 * (1.0 - 0.2266),
            0.0,
            1.0,
            0.0,
            0.0,
            1.0,
            1.0,
        ],
        0.01,
    );
}

#[test]
fn dissolve_removes_its_stated_share() {
    for (intensity, gone) in [(0.25, 0.06), (0.5, 0.5), (0.75, 0.94), (1.0, 1.0)] {
        let picture = light(
            &format!(
                "Scene(size: (256, 256), nodes: [Rect(size: 256, effects: [Dissolve(intensity: {intensity}, noise_scale: 4, edge_color: \"white\")])])"
            ),
            0.0,
        );
        near(
            1.0 - picture.sum(0) / 65536.0,
            gone,
            if intensity < 1.0 { 0.04 } else { 0.0 },
        );
    }
}

#[test]
fn grain_is_even_and_new_each_tick_and_scratches_are_upright() {
    let scene = |effect: &str| {
        format!(
            "Scene(size: (64, 64), blending: Srgb, background: (0.5, 0.5, 0.5), nodes: [PostProcess(effects: [{effect}])])"
        )
    };
    for effect in [
        "Crt(line_width: 0, vignetting: 0)",
        "OldFilm(sepia: 0, scratch: 0, vignetting: 0)",
    ] {
        let grain = codes(&scene(effect), 0.0);
        near(grain.sum(0) / 4096.0, 127.5, 1.0);
        near(
            (grain
                .pixels
                .iter()
                .map(|pixel| (pixel[0] - 127.5).powi(2))
                .sum::<f32>()
                / 4096.0)
                .sqrt(),
            0.3 * 255.0 / 12_f32.sqrt(),
            0.7,
        );
        assert!(
            grain != codes(&scene(effect), 1.0 / 60.0),
            "the grain stands still"
        );
    }
    let scratched = codes(
        &scene("OldFilm(sepia: 0, noise: 0, vignetting: 0, scratch_density: 1, scratch_width: 2)"),
        0.0,
    );
    near(
        scratched
            .pixels
            .iter()
            .map(|pixel| pixel[0])
            .fold(0.0, f32::max),
        127.5 * 1.6,
        1.0,
    );
    let bright = |y: u32| {
        (0..64)
            .filter(|&x| scratched.pixel(x, y)[0] > 150.0)
            .collect::<Vec<_>>()
    };
    assert2::assert!(
        !bright(31).is_empty()
            && bright(31).iter().filter(|x| bright(32).contains(x)).count() + 2 >= bright(31).len()
    );
}

#[test]
fn a_colour_table_agrees_with_ffmpeg() {
    let folder = Folder::with_scene("");
    let entry = |at: u32| {
        let [r, g, b] = [at % 5, at / 5 % 5, at / 25].map(|step| step as f32 / 4.0);
        format!("{} {} {}\r\n", g * b, (r * r + b) / 2.0, 1.0 - r * g * b)
    };
    folder.write(
        "t.cube",
        format!(
            "TITLE \"twisted\"\r\n# a comment\r\nLUT_3D_SIZE 5\r\n\r\n{}",
            (0..125).map(entry).collect::<String>()
        ),
    );
    folder.write(
        "in.png",
        png(64, 64, |x, y| {
            [4 * x as u8, 4 * y as u8, (x * y * 7) as u8, 255]
        }),
    );
    folder.run("apply --effect Lut(file:\"t.cube\") in.png -o ours.png");
    folder.tool(
        "ffmpeg",
        "-v error -i in.png -vf format=rgb24,lut3d=t.cube:interp=tetrahedral theirs.png",
    );
    assert2::assert!(
        folder
            .picture("ours.png")
            .largest_gap(&folder.picture("theirs.png"))
            <= 1.0
    );

    let shaped =
        b"LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\n0 0 0\n1 1 1\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";
    let ron = "Scene(size: (4, 4), blending: Srgb, background: (0.8, 0.4, 0.16), nodes: [PostProcess(effects: [Lut(file: \"t.cube\")])])";
    near_all(
        host()
            .codes(&mut load_with(ron, &[("t.cube", shaped)]))
            .pixel(0, 0),
        [20.4, 51.0, 102.0],
        1.0,
    );
}
