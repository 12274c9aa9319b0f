//! Past each limit, fxrun refuses and names it.

use crate::support::*;

/// Each runs under a cap of 2 GB and 60 s of processor time, which a refusal stays far below.
#[test]
fn every_limit_refuses_by_name() {
    let folder = Folder::with_scene("");
    let chain = |name: &str, length: usize, uses: usize| {
        (0..length).for_each(|level| {
            folder.write(
                &format!("{name}{level}.ron"),
                small(&format!("Include(file: \"{name}{}.ron\"),", level + 1).repeat(uses)),
            )
        });
        folder.write(&format!("{name}{length}.ron"), small("Rect()"));
        small(&format!("Include(file: \"{name}0.ron\")"))
    };
    let listed = |entry: &str, count: usize| entry.repeat(count);
    let shader = |name: &str, header: String| {
        folder.write(
            name,
            header + "fn effect(p: vec2f) -> vec4f { return source(p); }",
        );
        small(&format!("Rect(effects: [Shader(file: \"{name}\")])"))
    };
    folder.write("long.cube", "LUT_1D_SIZE 65537");
    folder.write("wide.cube", "LUT_3D_SIZE 130");
    let textures = |count: usize| {
        (0..count)
            .map(|n| format!("//! params.t{n} = {{ type = \"texture\" }}\n"))
            .collect::<String>()
    };
    folder.write(
        "material.wgsl",
        textures(5) + "fn material(particle: Particle) -> vec4f { return particle.color; }",
    );
    folder.write("wide.png", png(8193, 1, |_, _| [0; 4]));
    std::fs::File::create(folder.path("huge.png"))
        .unwrap()
        .set_len(2 << 30)
        .unwrap();
    let subs: String = (0..20)
        .map(|n| {
            format!(
                "Emitter(name: \"e{n}\", burst_count: 1, sub_emitters: [(emitter: \"e{}\")]),",
                n + 1
            )
        })
        .collect();
    let doubling: String = (0..40)
        .map(|n| format!("\"p{n}\": Random(Param(\"p{0}\"), Param(\"p{0}\")),", n + 1))
        .collect();
    let fires = |parent: &str, child: &str| {
        small(&format!(
            "Emitter({parent}, sub_emitters: [(emitter: \"b\")]), Emitter(name: \"b\", burst_count: 1, {child})"
        ))
    };
    for (ron, limit) in [
        (listed("(", 100_000), "64 brackets"),
        (listed(" ", 9 << 20), "8 MiB"),
        (small("Include(file: \"scene.ron\")"), "include cycle"),
        (chain("deep", 20, 1), "limit of 16"),
        (chain("wide", 10, 10), "100000 nodes"),
        (
            small("Group(copies: 1000, children: [Rect(copies: 1000)])"),
            "100000 nodes",
        ),
        (
            format!("Scene(params: {{{doubling} \"p40\": 1}}, camera: (zoom: Param(\"p0\")))"),
            "5000000 values",
        ),
        (
            small("Emitter(name: \"a\", burst_count: 1, sub_emitters: [(emitter: \"a\")])"),
            "cycle: a → a",
        ),
        (
            small(&(subs + "Emitter(name: \"e20\", burst_count: 1)")),
            "limit of 16",
        ),
        (
            small("Emitter(rate: 100000000, lifetime: 10)"),
            "268435456 living particles",
        ),
        (fires("rate: 1000000", ""), "2097152 particles that fire"),
        (fires("rate: 10000", "max_particles: 9"), "32768 firings"),
        (
            "Scene(camera: (fov: 45), nodes: [Emitter(rate: 10000000, blend: Normal)])".into(),
            "16777216 particles of one emitter sorted",
        ),
        (
            small("Emitter(burst_count: 1, burst_interval: 0.000001)"),
            "100000 bursts",
        ),
        (small("Emitter(lifetime: 4000)"), "3600"),
        (small("Emitter(trail: (points: 65))"), "64"),
        (
            small(&format!("Emitter(tints: [{}])", listed("\"red\",", 257))),
            "256 entries",
        ),
        (
            small("Rect(effects: [Lut(file: \"long.cube\")])"),
            "limit of 65536",
        ),
        (
            small("Rect(effects: [Lut(file: \"wide.cube\")])"),
            "limit of 129",
        ),
        (
            shader(
                "formula.wgsl",
                format!("//! reach = \"{}1\"\n", listed("1+", 500)),
            ),
            "1000 characters",
        ),
        (
            small("Emitter(material: (file: \"material.wgsl\"))"),
            "at most 4 textures",
        ),
        (
            small(&(listed("ForceField(),", 257) + "Emitter()")),
            "256 force fields",
        ),
        (
            small(&format!(
                "Emitter(size_curve: [{}])",
                listed("(0, 1),", 257)
            )),
            "256 entries",
        ),
        (
            small(&format!(
                "Rect(effects: [Neon(layers: [{}])])",
                listed("(1, \"red\"),", 9)
            )),
            "at most 8",
        ),
        (
            small(&format!("Text(text: \"{}\")", listed("a", 100_001))),
            "100000 characters",
        ),
        (small("Sprite(texture: \"wide.png\")"), "8192 pixels"),
        (small("Sprite(texture: \"huge.png\")"), "1024 MiB"),
        (
            shader(
                "many.wgsl",
                (0..129)
                    .map(|n| format!("//! params.p{n} = {{}}\n"))
                    .collect(),
            ),
            "128 entries",
        ),
        (shader("textures.wgsl", textures(13)), "12 textures"),
    ] {
        folder.write("scene.ron", &ron);
        refuses_under_a_cap(&folder, "check scene.ron", limit);
    }
}

#[track_caller]
fn refuses_under_a_cap(folder: &Folder, arguments: &str, limit: &str) {
    let ran = finished(
        folder
            .command("sh", "-c")
            .arg(format!(
                "ulimit -d 2000000; ulimit -t 60; exec \"$0\" {arguments}"
            ))
            .arg(FXRUN),
    );
    assert!(
        matches!(ran.status, 1 | 2) && ran.err.contains(limit),
        "`{limit}` is missing from: {:.600}",
        ran.err
    );
}

#[test]
fn every_limit_of_a_running_scene_or_an_output_refuses_by_name() {
    let restless = "Emitter(copies: 40, rate: 1, lifetime: 3600, gravity: (Sine(), 0))";
    let folder = Folder::with_scene(&small(restless));
    for (arguments, limit) in [
        ("-o a.png --time 3600", "128 MiB of sampled motion"),
        ("-o a.png --time 2e9", "1000000000"),
        ("-o a.png --size 99999x8", "limit"),
        ("-o a.png --supersample 9", "1..=8"),
        ("-o a.png --sheet 40x1 --size 1000x8", "32768 a side"),
        (
            "-o a.png --sheet 20x20 --size 1000x1000",
            "268435456 in all",
        ),
        ("-o a_%d.png --frames 0..10000001", "limit of 10000000"),
        ("-o a.gif --fps 51", "at most 50"),
    ] {
        refuses_under_a_cap(&folder, &format!("render scene.ron {arguments}"), limit);
    }
    assert_eq!(folder.names(), ["scene.ron"]);
    let mut player = load(&small("Rect(name: \"a\", play_on_start: false)"));
    let refusal = (0..=100_000).find_map(|_| player.spawn("a", [0.0, 0.0]).err());
    mentions(&refusal.unwrap().to_string(), &["100000"]);
}
