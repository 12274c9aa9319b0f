//! Regions: their weights, their stacks, the display transform and its ledger.

use fxrun::Player;

use crate::support::*;

fn ledger(player: &Player) -> Vec<String> {
    player.inspect().display.ledger
}

fn grey(settings: &str, nodes: &str) -> String {
    format!("Scene(size: (64, 64), background: (0.5, 0.5, 0.5), {settings} nodes: [{nodes}])")
}

#[test]
fn tone_curves_match_the_published_definitions() {
    let table: Vec<serde_json::Value> = serde_json::from_slice(
        &std::fs::read(repository("tests/reference/tone_curves.json")).unwrap(),
    )
    .unwrap();
    let numbers =
        |list: &serde_json::Value| [0, 1, 2].map(|channel| list[channel].as_f64().unwrap() as f32);
    for (curve, key) in [
        ("Reinhard", "reinhard"),
        ("Aces", "aces"),
        ("Neutral", "pbr_neutral"),
        ("Linear", "input"),
    ] {
        for row in &table {
            // An effect that paints in full precision, since the canvas holds half floats.
            let shader = b"//! params.c = { type = \"color\" }\nfn effect(p: vec2f) -> vec4f { return params.c; }";
            let [r, g, b] = numbers(&row["input"]).map(|light| light / 2.0);
            let nodes = format!(
                "PostProcess(display: (curve: {curve}, exposure: 2), effects: [Shader(file: \"c.wgsl\", values: {{\"c\": ({r}, {g}, {b})}})])"
            );
            let shown = host().light(&mut load_with(
                &format!("Scene(size: (1, 1), nodes: [{nodes}])"),
                &[("c.wgsl", shader)],
            ));
            near_all(
                shown.pixel(0, 0),
                numbers(&row[key]).map(|light| light.min(1.0)),
                1e-5,
            );
        }
    }
}

#[test]
fn the_last_to_register_owns_the_display_whoever_leaves() {
    let regions = r#"PostProcess(name: "a", display: (curve: Aces), priority: 9), PostProcess(name: "b", display: (curve: 1, exposure: 2)),
        PostProcess(name: "plain"), PostProcess(name: "c", sets_display: true), PostProcess(name: "late", start: 5, display: ())"#;
    let mut player = load(&grey("display: (exposure: 0.5),", regions));
    let mut step = |name: &str, enabled: bool, claims: &[&str], wanted: f32| {
        player.set_enabled(name, enabled).unwrap();
        assert_eq!(ledger(&player), claims);
        near(host().light(&mut player).pixel(0, 0)[0], wanted, 0.001);
    };
    step("a", true, &["a", "b", "c"], 0.46);
    step("b", false, &["a", "c"], 0.46);
    step("b", true, &["a", "c", "b"], 0.5);
    step("c", false, &["a", "b"], 0.5);
    step("b", false, &["a"], 0.3743);
    step("a", false, &[], 0.25);
    player.revert().unwrap();
    assert_eq!(ledger(&at(player, 5.0)), ["a", "b", "c", "late"]);
    assert_eq!(
        ledger(&load(&small(
            r#"PostProcess(name: "a", display: (), display_order: 1), PostProcess(name: "b", display: ())"#
        ))),
        ["b", "a"]
    );
}

#[test]
fn a_region_weighs_by_the_cameras_distance_outside_it() {
    for (region, camera, distance) in [
        ("shape: Sphere, radius: 10", "(0, 0, 0)", 0.0),
        (
            "shape: Sphere, radius: 10, position: (5, 0)",
            "(20, 0, 20)",
            15.0,
        ),
        ("shape: Sphere, radius: 10, scale: 2", "(0, 25, 0)", 5.0),
        ("shape: Box, extents: (10, 5)", "(13, 9, 900)", 5.0),
        (
            "shape: Box, extents: (10, 5, 1), rotation: 90",
            "(13, 9, 0)",
            8.0,
        ),
        ("shape: Box", "(0, 0, 30)", 25.0),
    ] {
        let share = f32::min(distance / 20.0, 1.0);
        let weight = 1.0 - share * share * (3.0 - 2.0 * share);
        let mut player = load(&grey(
            &format!("camera: (position: {camera}),"),
            &format!("PostProcess({region}, falloff: 20, effects: [Exposure(amount: 2)])"),
        ));
        near(player.inspect().regions[0].weight, weight, 1e-5);
        near(
            host().light(&mut player).pixel(0, 0)[0],
            0.5 + 0.5 * weight,
            0.001,
        );
    }
    let in_3d = grey(
        "camera: (position: (0, 0, 50), look_at: (0, 0, 0)),",
        "PostProcess(shape: Sphere, position: (0, 0, 48)), PostProcess(shape: Box)",
    );
    assert_eq!(
        load(&in_3d)
            .inspect()
            .regions
            .iter()
            .map(|region| region.weight)
            .collect::<Vec<_>>(),
        [1.0, 0.0]
    );
}

#[test]
fn a_region_can_weigh_each_pixel() {
    for camera in [
        "(zoom: 2, position: (5, 0))",
        "(position: (5, 0, 16), fov: 90)",
    ] {
        let nodes = "PostProcess(shape: Sphere, radius: 4, falloff: 8, position: (5, 2), applies_to: Pixels, effects: [Exposure(amount: 2)])";
        for ([x, y], pixel) in light(&grey(&format!("camera: {camera},"), nodes), 0.0).points() {
            let share = (((x / 2.0).hypot(y / 2.0 - 2.0) - 4.0) / 8.0).clamp(0.0, 1.0);
            near(
                pixel[0],
                1.0 - 0.5 * share * share * (3.0 - 2.0 * share),
                0.002,
            );
        }
    }
}

#[test]
fn crossing_a_falloff_never_pops_and_never_compiles() {
    let effects = "Bloom(threshold: 0.1, brightness: 0.6, bloom_scale: 0.1), Grayscale(), Vignette(), Pixelate()";
    let ron = format!(
        "Scene(size: (32, 32), background: \"#c06030\", camera: (position: (Keys([(0, 270), (256, 0)]), 0)), nodes: [PostProcess(shape: Sphere, radius: 7, falloff: 256, effects: [{effects}])])"
    );
    let mut player = load(&ron);
    let mut host = Host::new();
    let first = host.codes(&mut player).at(0.0, 0.0);
    let compiled = host.renderer.usage().compiled;
    let mut before = first;
    for _ in 0..256 {
        player.advance(1.0);
        let now = host.codes(&mut player).at(0.0, 0.0);
        near_all(now, before, 2.0);
        before = now;
    }
    assert2::assert!(first[0] - before[0] > 50.0 && host.renderer.usage().compiled == compiled);
}

#[test]
fn stacks_run_by_summed_priority_around_the_display_and_the_ui() {
    let player = load(&small(
        r#"PostProcess(name: "a", priority: 10, effects: [Vignette(), Exposure(), Blur(priority: 50), Glow(enabled: false)]),
           PostProcess(name: "b", effects: [Grayscale(layer: Scene, priority: 110), Bloom(layer: All)])"#,
    ));
    let stack: Vec<_> = player
        .inspect()
        .stack
        .iter()
        .map(|effect| {
            format!(
                "{} {:?} {}",
                effect.name,
                effect.layer.unwrap(),
                effect.priority
            )
        })
        .collect();
    assert_eq!(
        stack,
        [
            "blur Scene 60",
            "exposure Scene 110",
            "grayscale Scene 110",
            "bloom All 100",
            "vignette All 110"
        ]
    );

    let nodes = "Rect(size: 8, position: (-16, 0), ui: true, color: (0.8, 0, 0)), Rect(size: 8, position: (16, 0), above_effects: true, color: (0.8, 0, 0)),
        PostProcess(display: (curve: Reinhard), effects: [Exposure(amount: 2), Exposure(amount: 0.5, layer: All)])";
    let picture = light(&grey("", nodes), 0.0);
    near_all(
        [-16.0, 0.0, 16.0].map(|x| picture.at(x, 0.0)[0]),
        [0.4, 0.25, 0.4],
        0.002,
    );
}

#[test]
fn targets_take_a_regions_effects_instead_of_the_picture() {
    let nodes = r#"Rect(name: "a", size: 8, position: (-16, 0)), Group(name: "g", children: [Rect(size: 8)]), Rect(size: 8, position: (16, 0)),
        PostProcess(targets: ["a", "g"], effects: [Exposure(amount: 0.25)])"#;
    let picture = light(&grey("", nodes), 0.0);
    near_all(
        [-16.0, 0.0, 16.0, 28.0].map(|x| picture.at(x, 0.0)[0]),
        [0.25, 0.25, 1.0, 0.5],
        0.002,
    );
}

#[test]
fn merged_effects_run_once_with_blended_values() {
    let nodes = r#"PostProcess(effects: [Adjust(merge: "look", gain: (0.4, 1, 1), saturation: 1)]),
        PostProcess(shape: Sphere, radius: 0, falloff: 20, position: (10, 0), priority: 1, effects: [Adjust(merge: "look", gain: (0.8, 1, 0))])"#;
    let mut player = load(&grey("", nodes));
    assert_eq!(player.inspect().stack.len(), 1);
    near_all(
        host().light(&mut player).pixel(0, 0),
        [0.3, 0.5, 0.25],
        0.002,
    );
}

#[test]
fn auto_exposure_meters_adapts_and_leaves_the_curve_to_the_owner() {
    let ron = r#"Scene(size: (32, 32), background: Keys([(0, (0.05, 0.05, 0.05)), (3, (0.9, 0.9, 0.9), Step), (9, (90, 90, 90), Step)]), auto_exposure: (),
        nodes: [PostProcess(name: "look", display: (curve: Reinhard, exposure: 7)), Emitter(rate: 9, start_size: 1, noise: (strength: 5), speed: 3)])"#;
    let exposure = |time: f64| host().inspect(&mut at(load(ron), time)).display.exposure;
    near_all(
        [exposure(0.0), exposure(8.0), exposure(20.0)],
        [3.6, 0.2, 0.1],
        0.05,
    );
    assert2::assert!(
        exposure(3.0) > exposure(3.3) && exposure(3.3) > exposure(3.8) && exposure(3.8) > 0.25
    );
    near(light(ron, 8.0).pixel(0, 31)[0], 0.18 / 1.18, 0.002);
    let mut played = at(load(ron), 2.5);
    let mut host = host();
    host.play(&mut played, 30, 1.0);
    assert_eq!(host.light(&mut played), light(ron, 3.5));
}

#[test]
fn inspect_reports_what_is_live() {
    let folder = Folder::with_scene(&small(
        r#"Emitter(name: "embers", rate: 120, lifetime: 2), Rect(name: "hero", effects: [Outline()]), PostProcess(name: "day", display: ()),
        PostProcess(name: "night", display: (curve: Aces, exposure: 1.5), effects: [Bloom(), Vignette()]), PostProcess(name: "cave", shape: Sphere, position: (10, 0), falloff: 10)"#,
    ));
    let found = folder.json("inspect scene.ron --time 1 --json");
    assert_eq!(
        found["display"],
        serde_json::json!({"curve": "Aces", "exposure": 1.5, "owner": "night", "ledger": ["day", "night"]})
    );
    let bounds = &found["emitters"][0]["bounds"];
    assert_eq!(bounds.as_array().unwrap().len(), 4);
    assert_eq!(
        found["emitters"],
        serde_json::json!([{"name": "embers", "alive": 120, "capacity": 240, "replaced": 0, "bounds": bounds}])
    );
    assert_eq!(
        [
            &found["regions"][2]["weight"],
            &found["stack"][0]["region"],
            &found["node_effects"][0]["node"]
        ],
        [
            &0.5.into(),
            &"night".into(),
            &serde_json::Value::from("hero")
        ]
    );
    assert_eq!(
        found["passes"].as_array().unwrap().last().unwrap()["label"],
        "bloom+display+vignette"
    );
    mentions(
        &folder.run("inspect scene.ron").out,
        &["day → night", "embers"],
    );
    let timed = folder.json("bench scene.ron --warmup 1 --frames 2 --bake --json");
    assert!(
        ["drawing_ms", "encoding_ms", "together_ms"]
            .iter()
            .all(|part| timed["bake"][part].as_f64() > Some(0.0)),
        "{timed}"
    );
    assert!(
        timed["ms_per_frame"].as_f64() > Some(0.0)
            && timed["first_frame_ms"].is_number()
            && timed["adapter"].is_string()
            && timed["passes"][0]["label"].is_string(),
        "{timed}"
    );
}
