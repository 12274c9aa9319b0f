//! Mutated inputs for every parser of our own: none may panic or hang.
//!
//! `FXRUN_FUZZ=100000 cargo test --release fuzzing` runs far more of them.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::net::UnixStream,
};

use fxrun::{AssetSource, Examples, wgpu::TextureFormat};
use proptest::prelude::*;

use crate::support::*;

fn texts(lines: &[&str]) -> Vec<String> {
    lines.iter().map(ToString::to_string).collect()
}

fn scenes() -> Vec<String> {
    Examples::list()
        .iter()
        .map(|(name, _)| {
            String::from_utf8(Examples.read(format!("{name}.ron").as_ref()).unwrap()).unwrap()
        })
        .collect()
}

#[test]
fn scene_files() {
    fuzz(1, mutated(scenes()), |ron| match with_files(&ron, &[]) {
        Ok(player) => drop(at(player, 0.7).inspect()),
        Err(error) => assert!(error.to_string().contains("scene.ron"), "{error}"),
    });
}

#[test]
fn odd_values_are_drawn_or_refused() {
    let seeds = [
        "Emitter(rate: 9, burst_count: 2, burst_interval: 1, duration: 2, max_particles: 50, lifetime: 1, speed: 9, damping: 1, start_size: 5, aspect: 1, stretch: 1, scale: 1, start: 0)",
        "Emitter(rate_over_distance: 1, max_particles: 50, position: (Sine(amplitude: 9, period: 1), 0), lifetime: 1, trail: (width: 1, min_distance: 1), noise: (strength: 1, frequency: 1), floor: (y: 0))",
        "Text(text: \"a\", size: 9, scale: (1, 1), rotation: 0, position: (0, 0, 0), effects: [Blur(radius: 2), Scale(factor: 1), Bloom(blur: 1, scatter: 1)])",
        "Line(points: [(0, 0), (9, 9), (1, 0)], width: 2, scale: 1, wave: (amplitude: 1, wavelength: 9, speed: 1)), Trail(seconds: 1, position: (Noise(amplitude: 9, frequency: 1), 0))",
        "Rect(size: (9, 1), stroke: 1, corner_radius: 1, position: (1, 1), effects: [DropShadow(offset: (1, 1), blur: 1, every: 1, ttl: 1), Border(width: 1)]), PostProcess(shape: Box, extents: 1, applies_to: Pixels, effects: [Blur(radius: 1)])",
        "Emitter(rate: 9, lifetime: 1, shape: Sphere(radius: 9), scale: 1, sub_emitters: [(emitter: \"b\", chance: 1, inherit_velocity: 1)]), Emitter(name: \"b\", burst_count: 2, lifetime: 1, blend: Normal), ForceField(kind: Vortex, strength: 1, radius: 9, kill_radius: 1)",
        "Emitter(burst_count: 600, shape: Circle(radius: 9), speed: 1, start_size: 2, position: (1, 1)), Emitter(burst_count: 9, speed: 1, start_size: 60, start_color: (1, 1, 1, 0.1), scale: 1, position: (1, 1))",
        "Blob(radius: 9, hue_shift: (1, 1), scale: 1, copies: 2, stagger: 0.1), Ellipse(size: (9, 1), stroke: 1, rotation: Loop([(0, 0), (1, 9)]), start: 0), Group(ui: true, anchor: (1, 1), opacity: 1, scale: 1, children: [Rect(size: 9)], effects: [Outline(thickness: 1), Rotation(angle: 1)])",
    ];
    draw_or_refuse(&seeds);
}

#[test]
fn odd_geometry_and_surfaces_are_drawn_or_refused() {
    draw_or_refuse(&[
        "Arc(radius: 9, width: 4, sweep: (1, 200), width_curve: [(0, 0), (0.7, 1), (1, 0)], scale: (1, 1), surface: (warp: (tile: 1, amount: 0.1), layers: [(polar: true, scroll: (1, 0))], fade: (u: 0.1), erode: (amount: 0.5, softness: 0.1, edge_width: 0.1), ramp: [(0, (1, 1, 1)), (1, (9, 1, 0))]))",
        "Cylinder(height: 9, radii: (4, 9), twist: 90, radius_curve: [(0, 0.2), (1, 1)], rotation: (9, 9, 0), soft: 1, surface: (rim: (power: 2), edge_fade: 1)), Mesh(model: Cube, size: 9, position: (1, 1, 1), scale: 1, surface: (normals: (tile: 1))), Light(kind: Point, position: (1, 1, 9), radius: 99, intensity: 1)",
        "Rect(size: 9), Ellipse(size: 20, blend: Refract, refraction: 9, scale: 1), Line(points: [(0, 0), (9, 9), (1, 9)], width: 2, span: (0, 1), width_curve: [(0, 1), (1, 0)], texture: Streaks), Blob(radius: 9, blend: Subtract)",
        "Emitter(rate: 9, lifetime: 1, speed: 9, model: Rock, tumble: 90, start_size: 4), Emitter(rate: 9, lifetime: 1, start_size: 9, texture: Smoke, blend: Normal, soft: 1, surface: (erode: (amount: Life([(0, 0), (1, 1)]), tile: Vary(1, 2)), lit: 1), trail: (width: 2, points: 4, texture: Streaks))",
        "Rect(name: \"m\", size: 9, position: (1, 1)), Ellipse(size: 20, effects: [Mask(node: \"m\"), Palette(colors: [(1, 0, 0), (0, 1, 0)], dither: 0.5, alpha_cut: 0.5), Outline(thickness: 4), Glow(distance: 9), Neon(layers: [(4, (1, 1, 1))])]), PostProcess(effects: [ZoomBlur(strength: 0.2, center: (1, 1), radius: 9), MotionBlur(velocity: (9, 1), offset: 1), GodRay(lacunarity: 2, gain: 0.5)])",
    ]);
}

#[test]
fn odd_motion_is_drawn_or_refused() {
    draw_or_refuse(&[
        "Emitter(rate: 9, lifetime: 1, speed: Vary(1, 9), speed_scale: Life([(0, 1), (1, 0)]), steer: Life([(0, 0), (1, 90)]), drift: (1, Life([(0, 0), (1, 9)])), deceleration: 1, radial_acceleration: 1, tangential_acceleration: 1, max_speed: 9, size_scale: Life([(0, 1), (1, 2)]), roll: Vary(0, 9), color: Life([(0, (1, 1, 1)), (1, (0, 1, 0))]))",
        "Emitter(rate: 9, lifetime: 1, speed: 9, inherit_velocity: 1, position: (Sine(amplitude: 9, period: 1), 0), orbit: (), seek: (node: \"g\", arrive: (0.5, 1))), Rect(name: \"g\", size: 2, position: (9, 1))",
        "Emitter(rate: 9, lifetime: 1, speed: 30, gravity: (0, -9)), Collider(shape: Rect(size: (9, 1)), position: (0, -4), rotation: 9, bounce: 0.6, friction: 0.1), Collider(shape: Circle(radius: 14), inside: true, scale: 1), Collider(shape: Sphere(radius: 2), position: (1, 4, 1))",
        "Text(name: \"t\", text: \"a\", size: 20, scale: 1, position: (1, 1)), Emitter(rate: 9, lifetime: 1, speed: 9, shape: From(node: \"t\", colors: true)), Collider(shape: From(node: \"t\"), bounce: 0.5)",
        "Emitter(rate: 2, lifetime: 1, speed: 9, start_size: 4, sub_emitters: [(emitter: \"b\", trigger: Alive, follow: true, inherit_size: true, chance: 1)]), Emitter(name: \"b\", rate: 9, lifetime: 1, start_size: 2, trail: (width: 1, seconds: 0.2))",
    ]);
}

/// Each seed is a list of nodes.
fn draw_or_refuse(seeds: &[&str]) {
    let scenes = seeds.iter().flat_map(|nodes| {
        [
            "camera: (zoom: 1)",
            "seamless: true, duration: 1, camera: (fov: 45)",
            "pixel_art: true, auto_exposure: (target: 1, speed: 1)",
        ]
        .map(|settings| format!("Scene(size: (32, 32), {settings}, nodes: [{nodes}])"))
    });
    // A seed that is refused would test nothing.
    scenes.clone().for_each(|ron| drop(load(&ron)));
    fuzz(4, mutated(scenes.collect()), |ron| {
        let (Ok(player), mut host) = (with_files(&ron, &[]), host()) else {
            return;
        };
        let view = host.texture([32, 32], TextureFormat::Rgba32Float);
        let mut encoder = host.device.create_command_encoder(&Default::default());
        if at(player, 0.7)
            .draw(&mut host.renderer, &mut encoder, &fxrun::Target::new(&view))
            .is_ok()
        {
            host.queue.submit([encoder.finish()]);
            host.read(&view)
                .assert_every_pixel(|_, pixel| pixel.iter().all(|value| value.is_finite()));
        }
    });
}

#[test]
fn effect_headers() {
    let mut paths: Vec<_> = fs::read_dir(repository("shaders/effects"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let header = |path| {
        let text = fs::read_to_string(path).unwrap();
        let mut wgsl = String::new();
        for line in text.lines().take_while(|line| !line.is_empty()) {
            wgsl += &line.replace("of = ", "# ");
            wgsl += "\n";
            if line.contains("[stages.") {
                wgsl += "//! of = \"staged\"\n";
            }
        }
        wgsl + "fn staged(p: vec2f) -> vec4f { return vec4f(); }
            fn effect(p: vec2f) -> vec4f { return source(p); }"
    };
    fuzz(2, mutated(paths.iter().map(header).collect()), |wgsl| {
        let loaded = with_files(
            &small("PostProcess(effects: [Shader(file: \"a.wgsl\")])"),
            &[("a.wgsl", wgsl.as_bytes())],
        );
        assert!(
            loaded.map_or_else(
                |error| error.to_string().contains("error"),
                |player| player.inspect().stack.len() <= 1
            ),
            "it is neither refused nor at most one effect"
        );
    });
}

#[test]
fn colour_tables_and_settings() {
    let table = "TITLE \"t\"\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 1\n".to_owned()
        + &"0 0.5 1\n".repeat(10);
    fuzz(
        1,
        (
            mutated(vec![table]),
            mutated(texts(&[
                "asset_dirs = [\"a\"]\n[window]\nsize = [1, 2]\n[export]\nfps = 1\n",
            ])),
        ),
        |(table, settings)| {
            let loaded = with_files(
                &small("Rect(effects: [Lut(file: \"t.cube\")])"),
                &[
                    ("t.cube", table.as_bytes()),
                    ("fxrun.toml", settings.as_bytes()),
                ],
            );
            assert!(
                loaded.is_ok()
                    || loaded.is_err_and(|error| ["t.cube", "fxrun.toml"]
                        .iter()
                        .any(|name| error.to_string().contains(name))),
                "the error names neither file"
            );
        },
    );
}

#[test]
fn models_and_palettes() {
    let obj = "o a\nv 0 0 0\nv 1 0 0 1 0 0\nv 0 1 0\nv 1 1 1\nvt 0 0\nvt 1 1\nvn 0 0 1\nf 1/1/1 2/2/1 3/1/1\nf -1 -2 -3 -4\n";
    let gltf = r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1], "scale": [1, 2, 1]}, {"mesh": 0, "rotation": [0, 0, 0, 1], "translation": [1, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 4}]}],
        "accessors": [{"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12}, {"buffer": 0, "byteOffset": 36, "byteLength": 6}],
        "buffers": [{"byteLength": 42, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAABAAIA"}]}"#;
    let palette = "GIMP Palette\nName: p\nColumns: 2\n# c\n255 0 0 red\n0 16 255\n";
    for (name, node, text) in [
        ("a.obj", r#"Mesh(model: "a.obj")"#, obj),
        ("a.gltf", r#"Mesh(model: "a.gltf")"#, gltf),
        (
            "a.gpl",
            r#"Rect(effects: [Palette(file: "a.gpl")])"#,
            palette,
        ),
    ] {
        let open = |text: &str| with_files(&small(node), &[(name, text.as_bytes())]);
        open(text).unwrap();
        fuzz(2, mutated(texts(&[text])), |text| {
            if let Err(error) = open(&text) {
                mentions(&error.to_string(), &[name]);
            }
        });
    }
}

#[test]
fn paths_and_write_back() {
    let ron = "Scene(params: {\"a\": 1 /* p */}, nodes: [ // n\n  Emitter(name: \"e\", speed: (1, /* é */ 2), noise: Some((strength: 1)), shape: Point, size_curve: [(0, 1)],\n    effects: [Blur, Glow(distance: 2) /* g */ ,],\n  ),\n  Group(children: [Rect()])\n])";
    let paths = [
        "e.speed.min",
        "e.effects.1.distance",
        "e.effects.blur.radius",
        "nodes.1.children.0.size.x",
        "e.size_curve.0.1",
        "a",
        "camera.position.z",
        "e.noise.octaves",
        "e.shape",
        "e.effects",
        "e",
        "scene",
        "nodes.0",
        "e.speed",
    ];
    let values = [
        "1",
        "(1, 2)",
        "Circle(radius: 3)",
        "[Blur(radius: 1)]",
        "Glow()",
        "Rect(size: 2)",
        "Sine(period: 2)",
    ];
    let plain_or_not =
        |all: &[&str]| prop_oneof![3 => prop::sample::select(texts(all)), 1 => mutated(texts(all))];
    let edits = prop::collection::vec((0..4, plain_or_not(&paths), plain_or_not(&values)), 1..8);
    fuzz(
        1,
        (
            prop_oneof![Just(ron.to_owned()), mutated(texts(&[ron]))],
            edits,
        ),
        |(ron, edits)| {
            let Ok(mut player) = with_files(&ron, &[]) else {
                return;
            };
            for (verb, path, value) in edits {
                let _ = match verb {
                    0 => player.add(&path, &value),
                    1 => player.remove(&path),
                    _ => player.set(&path, &value),
                };
                let _ = (player.get(&path), player.trigger(&path, None));
            }
            // A field that was removed and set again keeps its place in the file, so only the fields'
            // order may differ.
            let mut frozen = load(&player.frozen_text().unwrap());
            let written = frozen.get("nodes").unwrap();
            let live = player.get("nodes").unwrap();
            frozen.set("nodes", &live).unwrap();
            assert_eq!(
                (frozen.pending_edits(), written.len()),
                (0, live.len()),
                "{written}\n{live}"
            );
        },
    );
}

#[test]
fn the_control_protocol() {
    let folder = Folder::with_scene(
        r#"Scene(size: (64, 64), params: {"a": 1}, nodes: [Emitter(name: "e", speed: Param("a"), effects: [Blur()])])"#,
    );
    let _running = folder.start(folder.command(FXRUN, "scene.ron --headless"));
    let stream = UnixStream::connect(crate::control::socket(&folder)).unwrap();
    let lines = [
        r#"{"verb":"set","values":["e.rate=1"]}"#,
        r#"{"verb":"spawn","node":"e","at":[1,2,3],"rotation":4,"values":["seed=1"]}"#,
        r#"{"verb":"fade","path":"e.effects.0","to":1,"seconds":2}"#,
        r#"{"verb":"trigger","path":"e","at":[1,2]}"#,
        r#"{"verb":"seek","time":1}"#,
        r#"{"verb":"get","path":"e.shape.radius"}"#,
        r#"{"verb":"drive","values":["a=1"]}"#,
        r#"{"verb":"duplicate","path":"nodes.0"}"#,
        r#"{"verb":"rename","path":"nodes.1","name":"f1"}"#,
        r#"{"verb":"move","path":"nodes.1","parent":"scene","before":"nodes.0"}"#,
        r#"{"verb":"paste","parent":"nodes.0","ron":"Rect(size: 1)"}"#,
        r#"{"verb":"copy","path":"nodes.0"}"#,
        r#"{"verb":"undo"}"#,
        r#"{"verb":"redo"}"#,
        r#"{"verb":"revert"}"#,
    ];
    fuzz(1, mutated(texts(&lines)), |line| {
        // A blank line is no command, and gets no answer.
        if line.trim().is_empty() {
            return;
        }
        writeln!(&stream, "{}", line.replace('\n', " ")).unwrap();
        assert2::assert!(
            BufReader::new(&stream)
                .lines()
                .next()
                .unwrap()
                .unwrap()
                .starts_with("{\"ok\":")
        );
    });
    folder.run("ctl scene.ron quit");
}

#[test]
fn half_typed_files_in_the_language_server() {
    let folder = Folder::with_scene("");
    let mut server = folder.start_language_server();
    let pipes = std::cell::RefCell::new((
        server.0.stdin.take().unwrap(),
        BufReader::new(server.0.stdout.take().unwrap()),
    ));
    let send = |method: &str, params: serde_json::Value, is_request: bool| {
        let (input, output) = &mut *pipes.borrow_mut();
        let message: lsp_server::Message = if is_request {
            lsp_server::Request::new(1.into(), method.into(), params).into()
        } else {
            lsp_server::Notification::new(method.into(), params).into()
        };
        message.write(input).unwrap();
        while is_request
            && !matches!(
                lsp_server::Message::read(output)
                    .unwrap()
                    .expect("the server has died"),
                lsp_server::Message::Response(_)
            )
        {}
    };
    send("initialize", serde_json::json!({}), true);
    send("initialized", serde_json::json!({}), false);
    fuzz(
        4,
        (mutated(scenes()), 0..30, 0..100),
        |(text, line, character)| {
            let params = serde_json::json!({"textDocument": {"uri": format!("file://{}", folder.path("a.ron").display()), "text": text}, "position": {"line": line, "character": character}});
            ["didOpen", "completion", "hover", "documentColor"]
                .into_iter()
                .for_each(|method| {
                    send(
                        &format!("textDocument/{method}"),
                        params.clone(),
                        method != "didOpen",
                    )
                });
        },
    );
    assert2::assert!(server.0.try_wait().unwrap().is_none());
}
