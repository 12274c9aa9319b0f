//! The effect mechanism, the reference pictures, and what must hold for every effect.

use std::{fs, sync::LazyLock};

use fxrun::{Executor, Player, wgpu::TextureFormat};
use serde_json::Value;

use crate::support::*;

fn camel(snake: &str) -> String {
    snake
        .split('_')
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect()
}

fn ron_of(value: &Value) -> String {
    match value {
        Value::Array(items) => format!(
            "({})",
            items.iter().map(ron_of).collect::<Vec<_>>().join(", ")
        ),
        Value::String(word) if !word.starts_with('#') => camel(word),
        other => other.to_string(),
    }
}

fn reference_cases(executor: Executor) {
    let read = |name: &str| fs::read(repository("tests/reference/effects").join(name)).unwrap();
    for case in serde_json::from_slice::<Vec<Value>>(&read("cases.json")).unwrap() {
        let Some(least) = case["min_psnr"].as_f64() else {
            continue;
        };
        let text = |key: &str| case[key].as_str().unwrap();
        let values: Vec<_> = case["params"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, value)| format!("{name}: {}", ron_of(value)))
            .collect();
        let sprite = format!(
            "Sprite(texture: \"in.png\", effects: [{}({})])",
            camel(text("effect")),
            values.join(", ")
        );
        let ron = format!(
            "Scene(size: (256, 256), blending: Srgb, background: {}, nodes: [{sprite}])",
            case["background"]
        );
        let drawn = host_on(executor).codes(&mut at(
            load_with(&ron, &[("in.png", &read(text("input")))]),
            case["time"].as_f64().unwrap(),
        ));
        let psnr = drawn.psnr(&Picture::open(
            repository("tests/reference/effects").join(text("expected")),
        ));
        assert!(
            psnr >= least,
            "{} scores {psnr:.1} dB, under {least}",
            text("name")
        );
    }
}

#[test]
fn reference_pictures_match_by_raster() {
    reference_cases(Executor::Raster);
}

#[test]
fn reference_pictures_match_by_compute() {
    reference_cases(Executor::Compute);
}

/// Each built-in effect's kind and its parameters' declarations, read from its file.
static EFFECTS: LazyLock<Vec<(String, Value)>> = LazyLock::new(|| {
    let header = |path: std::path::PathBuf| {
        let lines: Vec<_> = fs::read_to_string(&path)
            .unwrap()
            .lines()
            .filter_map(|line| Some(line.strip_prefix("//!")?.to_owned()))
            .collect();
        (
            camel(path.file_stem().unwrap().to_str().unwrap()),
            toml::from_str::<Value>(&lines.join("\n")).unwrap()["params"].clone(),
        )
    };
    fs::read_dir(repository("shaders/effects"))
        .unwrap()
        .map(|entry| header(entry.unwrap().path()))
        .collect()
});

/// Values under which an effect, and each of its parameters, has something to do in [`staged`].
fn lively(kind: &str) -> &'static str {
    match kind {
        "HitFlash" => "duration: 1",
        "Colorize" => "color: \"gold\"",
        "ColorGrade" => "preset: Sepia",
        "Lut" => "file: \"t.cube\"",
        "Shockwave" => "speed: 40, wavelength: 20, amplitude: 4, radius: 30",
        "Dissolve" => "intensity: 0.5",
        "Rotation" => "angle: 30",
        "Scale" => "factor: 1.5",
        "Exposure" => "amount: 0.5",
        "Adjust" => "hue: 40",
        "ContactShadow" => "offset: (0, -6)",
        "BulgePinch" => "radius: 20",
        "Implosion" => "radius: 20, intensity: 0.6",
        "ZoomBlur" => "strength: 0.6, radius: 24, intensity: 0.6",
        "OldFilm" => "scratch_density: 1, vignetting_blur: 0.5",
        "Glitch" => "offset: 12, min_size: 30",
        "Mask" => "node: \"disc\"",
        "Palette" => "colors: [\"navy\", \"gold\"]",
        "AxisBlur" => "strength: 2",
        _ => "",
    }
}

/// A sprite with soft and clear parts, under one effect named `fx`.
fn staged(kind: &str, settings: &str, sprite: &str) -> Player {
    let art = png(40, 40, |x, y| {
        [
            6 * x as u8,
            6 * y as u8,
            if (x / 5 + y / 5) % 2 == 0 { 240 } else { 30 },
            if x.abs_diff(20) + y.abs_diff(24) < 8 {
                0
            } else if x < 4 {
                120
            } else {
                255
            },
        ]
    });
    let masks = match kind {
        "Mask" => "Ellipse(name: \"disc\", size: 30), Rect(name: \"clear\", opacity: 0)",
        _ => "",
    };
    let ron = format!(
        "Scene(size: (64, 64), {settings} nodes: [Sprite(name: \"s\", texture: \"t.png\", {sprite} effects: [{kind}(name: \"fx\", {})]), {masks}])",
        lively(kind)
    );
    at(
        load_with(
            &ron,
            &[
                ("t.png", &art),
                ("t.cube", b"LUT_1D_SIZE 2\n0 0.2 0\n0.5 1 1\n"),
                ("u.hex", b"ff0000\n00ffff\n"),
                ("u.cube", b"LUT_1D_SIZE 2\n0 0 0\n1 0.5 1\n"),
            ],
        ),
        0.3,
    )
}

const GREY: &str = "background: (0.1, 0.2, 0.1),";

#[test]
fn every_effect_does_something_and_nothing_at_intensity_zero() {
    assert_eq!(EFFECTS.len(), 41);
    let mut host = host();
    let mut without = staged("Blur", GREY, "");
    without.remove("s.effects.fx").unwrap();
    let plain = host.codes(&mut without);
    for (kind, _) in EFFECTS.iter() {
        let mut player = staged(kind, GREY, "");
        assert!(host.codes(&mut player).largest_gap(&plain) > 8.0, "{kind}");
        player.set("s.effects.fx.intensity", "0").unwrap();
        assert_eq!(host.codes(&mut player), plain, "{kind}");
    }
}

#[test]
fn every_effect_is_the_same_fused_and_unfused() {
    for (kind, _) in EFFECTS.iter() {
        let mut player = staged(kind, GREY, "");
        let mut host = host();
        player.add("s", "Vignette(priority: 1)").unwrap();
        player.add("s", "Exposure(amount: 1.2)").unwrap();
        let fused = host.codes(&mut player);
        // A reload of the same values would find the layer in the cache.
        let mut oracle = Host {
            renderer: fxrun::Renderer::new(&host.device, &host.queue),
            device: host.device.clone(),
            queue: host.queue.clone(),
        };
        oracle.renderer.fuses = false;
        oracle.renderer.compile = fxrun::Compile::OnDemand;
        assert!(oracle.codes(&mut player).psnr(&fused) >= 45.0, "{kind}");
    }
}

#[test]
fn every_parameter_changes_the_picture_and_keeps_it_finite() {
    for (kind, params) in EFFECTS.iter() {
        let mut host = host();
        let base = host.light(&mut staged(kind, GREY, ""));
        for (name, param) in params.as_object().into_iter().flatten() {
            let default = param["default"].as_f64().unwrap_or(0.0);
            let low = param["min"]
                .as_f64()
                .or(param["above"].as_f64().map(|above| above + 1e-3));
            let high = param["max"].as_f64();
            let tried: Vec<String> = match param["type"].as_str().unwrap_or("float") {
                "bool" => vec!["true".into()],
                "color" => vec!["\"#0a6\"".into(), "(60000, 0, 0, 0.5)".into()],
                "vec2" | "point" => vec!["(7, -5)".into(), "(-1e6, 1e6)".into()],
                "keyword" => param["values"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|word| word.as_str().unwrap().into())
                    .collect(),
                "stops" => vec!["[(9, \"lime\")]".into(), "[]".into()],
                "lut" => vec!["\"u.cube\"".into()],
                "palette" => vec!["\"u.hex\"".into()],
                "colors" => vec!["[\"red\"]".into(), "[]".into()],
                "node" => vec!["\"clear\"".into()],
                "int" => [
                    low.unwrap_or(0.0),
                    default + 4.0,
                    high.unwrap_or(default + 400.0).min(400.0 + default),
                ]
                .map(|n| n.to_string())
                .into(),
                _ => [
                    low.unwrap_or(-1e6),
                    high.unwrap_or(1e6),
                    (default * 0.5 + 0.1).clamp(low.unwrap_or(-1e6), high.unwrap_or(1e6)),
                ]
                .map(|n| n.to_string())
                .into(),
            };
            let mut changes = false;
            for value in tried {
                let mut player = staged(kind, GREY, "");
                player
                    .set(&format!("s.effects.fx.{name}"), &value)
                    .unwrap_or_else(|error| panic!("{error}"));
                let picture = host.light(&mut player);
                assert!(
                    picture
                        .pixels
                        .as_flattened()
                        .iter()
                        .all(|value| value.is_finite()),
                    "{kind}.{name} = {value}"
                );
                changes |= picture != base;
            }
            assert!(
                changes
                    || param["doc"]
                        .as_str()
                        .unwrap()
                        .starts_with("Changes nothing"),
                "{kind}.{name} changes nothing"
            );
        }
    }
}

#[test]
fn added_light_on_a_transparent_background_survives_every_effect() {
    for (kind, _) in EFFECTS.iter() {
        let mut player = staged(
            kind,
            "background: \"transparent\",",
            "blend: Additive, children: [Group()],",
        );
        let picture = host().codes(&mut player);
        let lit = picture
            .pixels
            .iter()
            .filter(|pixel| pixel[3] * pixel[..3].iter().sum::<f32>() > 255.0 * 40.0)
            .count();
        assert!(lit > 200, "{kind} leaves {lit} pixels lit");
    }
}

#[test]
fn pointwise_effects_add_no_pass() {
    let scene = |effects: &str| {
        load(&small(&format!(
            "Blob(radius: 40, color: (4, 2, 1)), PostProcess(display: (curve: Aces), effects: [{effects}])"
        )))
    };
    let six = "Vignette(layer: Scene), Grayscale(layer: Scene, intensity: 0.3), Vignette(radius: 0.1), Grayscale(intensity: 0.2), Vignette(alpha: 0.2), Grayscale(intensity: 0.1)";
    for executor in EXECUTORS {
        let mut host = host_on(executor);
        let plain = host.inspect(&mut scene("")).passes.len();
        let fused = host.codes(&mut scene(six));
        assert_eq!(host.inspect(&mut scene(six)).passes.len(), plain);
        host.renderer.fuses = false;
        assert_eq!(host.inspect(&mut scene(six)).passes.len(), plain + 6);
        assert2::assert!(host.codes(&mut scene(six)).largest_gap(&fused) <= 1.0);
    }
}

#[test]
fn a_users_shader_has_parameters_textures_blurs_and_distances() {
    let shader = br##"//! space = "display"
//! reach = "8"
//! params.tint = { type = "color", default = "#ff8800" }
//! params.amount = { default = 0.5 }
//! params.mask = { type = "texture" }
//! params.unbound = { type = "texture" }
//! blurs.soft = { sigma = "2" }
//! distance = { within = "8" }
fn hash(x: f32) -> f32 { return x; }
fn effect(p: vec2f) -> vec4f {
    let k = hash(params.amount) * sample_mask(p / fx.size + 0.5).r * sample_unbound(vec2f()).r;
    return vec4f(params.tint.g * k, soft(p).a, silhouette_distance(p) / 10.0, 1.0);
}"##;
    let mask = png(2, 64, |_, y| if y < 32 { [255; 4] } else { [0, 0, 0, 255] });
    let effect = r#"Shader(file: "a.wgsl", values: {"amount": 1}, textures: {"mask": "m.png"})"#;
    for executor in EXECUTORS {
        let ron = small(&format!(
            "Rect(size: 20, effects: [{effect}]), Rect(size: 0.1, position: (30, 30), effects: [{effect}, {effect}])"
        ));
        let picture = host_on(executor).codes(&mut load_with(
            &ron,
            &[("a.wgsl", shader), ("m.png", &mask)],
        ));
        near_all(
            [picture.at(0.0, 4.0), picture.at(-14.5, -4.0)].concat(),
            [136.0, 255.0, 0.0, 255.0, 0.0, 3.0, 127.5, 255.0],
            2.0,
        );
    }
}

#[test]
fn a_pixel_that_is_not_finite_spreads_nowhere() {
    let shader = b"fn effect(p: vec2f) -> vec4f { let bad = bitcast<f32>(select(0x7fc00000u, 0x7f800000u, p.x > 0.0)); return select(source(p), vec4f(bad), length(p) < 1.0 && fx.time < 1.0); }";
    let scene = |effect: &str| {
        load_with(
            &small(&format!(
                "Blob(), PostProcess(effects: [{effect} Bloom(threshold: 0), Blur()])"
            )),
            &[("bad.wgsl", shader)],
        )
    };
    for executor in EXECUTORS {
        let mut host = host_on(executor);
        let mut player = scene("Shader(file: \"bad.wgsl\"),");
        let clean = host.codes(&mut scene(""));
        assert2::assert!(
            host.codes(&mut player).largest_gap(&clean) <= 1.0
                && host.codes(&mut at(player, 2.0)).largest_gap(&clean) <= 1.0
        );
    }
}

#[test]
fn a_halo_is_as_wide_at_every_resolution() {
    let mut player = load(
        "Scene(size: (640, 360), nodes: [Rect(size: 8, color: (0.9, 0.9, 0.9)), PostProcess(effects: [Bloom(brightness: 0)])])",
    );
    let widths = [360, 1080, 2160].map(|height| {
        let picture = host().sized(
            &mut player,
            [height * 16 / 9, height],
            TextureFormat::Rgba16Float,
        );
        picture.mean_of(0, |x, _| x * x).sqrt() / height as f32
    });
    widths
        .iter()
        .for_each(|width| near(*width, widths[0], 0.05 * widths[0]));
    near(widths[0] * 360.0, (141.0_f32 + 64.0 / 12.0).sqrt(), 0.4);
}

#[test]
fn an_effect_lives_by_its_start_ttl_every_and_fades() {
    let ron = small(
        "Rect(name: \"r\", effects: [Transparency(alpha: 0, start: 1, ttl: 2, every: 4, fade_in: 0.5, fade_out: 1, intensity: 0.8)])",
    );
    for (time, intensity) in [
        (0.9, 0.0),
        (1.25, 0.4),
        (1.75, 0.8),
        (2.75, 0.2),
        (3.5, 0.0),
        (5.25, 0.4),
    ] {
        near(light(&ron, time).at(0.0, 0.0)[0], 1.0 - intensity, 0.002);
    }
    let mut player = at(
        load(&small(
            "Rect(name: \"r\", color: (0, 0, 0), effects: [HitFlash(play_on_start: false, duration: 1), Transparency(alpha: 0, intensity: 0)])",
        )),
        0.5,
    );
    assert_eq!(host().codes(&mut player).at(0.0, 0.0)[0], 0.0);
    player.trigger("r.effects.hit_flash", None).unwrap();
    player.advance(0.25);
    near(host().codes(&mut player).at(0.0, 0.0)[0], 127.5, 1.0);
    player.fade("r.effects.1", 1.0, 0.5).unwrap();
    player.advance(0.25);
    near(host().light(&mut player).at(0.0, 0.0)[0], 0.5, 0.002);
    near(
        light(
            &small(&format!(
                "Rect(effects: [{}])",
                "Exposure(amount: 0.98),".repeat(80)
            )),
            0.0,
        )
        .at(0.0, 0.0)[0],
        0.98_f32.powi(80),
        0.002,
    );
}

#[test]
fn reach_follows_zoom_and_adds_up_through_nesting() {
    let ron = "Scene(size: (96, 96), camera: (zoom: 2), nodes: [Group(effects: [Outline(thickness: 3, color: (0, 0, 1))], children: [
        Rect(size: 4, scale: 2, color: (1, 0, 0), effects: [Outline(thickness: 1, color: (0, 1, 0)), Outline(thickness: 2, color: (1, 1, 1))])])])";
    let picture = light(ron, 0.0);
    let across = [7.0, 10.0, 19.0, 25.0, 27.0]
        .map(|x| picture.at(x, 0.0)[..3].to_vec())
        .concat();
    near_all(
        across,
        [
            1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0,
        ],
        0.02,
    );
    // A halo keeps all its light, and comes in from a node that is out of view.
    near(light(&small("Group(effects: [Blur(radius: 4)], children: [Rect(size: 4, effects: [Blur(radius: 5)])])"), 0.0).sum(0), 16.0, 0.2);
    assert2::assert!(
        light(
            &small("Rect(size: 10, position: (40, 0), effects: [Blur(radius: 5)])"),
            0.0
        )
        .at(31.0, 0.0)[0]
            > 0.1
    );
}

#[test]
fn a_nodes_effects_cost_its_bounds_and_are_kept_while_it_is_still() {
    let sheet = png(32, 16, |x, _| [x as u8 * 8, 0, 0, 255]);
    let sprite = "Sprite(texture: \"t.png\", sheet: (columns: 2, fps: 1), position: (Keys([(0, 0), (10, 600)]), 0), effects: [Outline()])";
    let mut player = load_with(
        &format!("Scene(size: (512, 256), nodes: [{sprite}])"),
        &[("t.png", &sheet)],
    );
    let mut host = Host::new();
    let outlines = |host: &mut Host, player: &mut Player| {
        host.inspect(player)
            .passes
            .iter()
            .filter(|pass| pass.label == "outline")
            .map(|pass| pass.size)
            .collect::<Vec<_>>()
    };
    assert_eq!(outlines(&mut host, &mut player), [[22, 22]]);
    for _ in 0..8 {
        player.advance(0.25);
        host.codes(&mut player);
    }
    for _ in 0..8 {
        player.advance(0.25);
        assert2::assert!(outlines(&mut host, &mut player).is_empty());
    }
    assert_eq!(host.codes(&mut player), Host::new().codes(&mut player));
}
