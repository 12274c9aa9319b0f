//! What would take too much memory is refused first, with the figure and the field, and what need
//! not be taken is not.

use fxrun::{Error, Executor, Memory, Player, Target, wgpu::TextureFormat};

use crate::support::*;

const MIB: u64 = 1 << 20;
const MOVING: &str = "position: Sine(amplitude: (20, 0))";

fn within(mebibytes: u64, files: Memory) -> Result<Player, Error> {
    let mut player = Player::unloaded(files, "scene.ron");
    player.set_memory_budget(Some(mebibytes * MIB));
    player.reload().map(|()| player)
}

fn text_within(mebibytes: u64, ron: &str) -> Result<Player, Error> {
    within(mebibytes, Memory::default().with("scene.ron", ron))
}

/// The report in full, and the text that it points at.
#[track_caller]
fn refusal<T>(outcome: Result<T, Error>) -> (String, String) {
    let Err(Error::Scene(found)) = outcome else {
        panic!("it was not refused with a report")
    };
    let place = found
        .iter()
        .next()
        .unwrap()
        .span
        .as_ref()
        .map_or("", |span| span.text());
    (found.render(false), place.to_owned())
}

fn try_draw(host: &mut Host, player: &mut Player, size: [u32; 2]) -> Result<(), Error> {
    let view = host.texture(size, TextureFormat::Rgba8Unorm);
    let mut encoder = host.device.create_command_encoder(&Default::default());
    let drawn = player.draw(&mut host.renderer, &mut encoder, &Target::new(&view));
    host.queue.submit([encoder.finish()]);
    drawn
}

/// A PNG that says that it is this large, but has no pixels to decode.
fn hollow_png(side: u32, mark: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = ::png::Encoder::new(&mut bytes, side, side)
        .write_header()
        .unwrap();
    writer.write_chunk(::png::chunk::IDAT, &[mark]).unwrap();
    drop(writer);
    bytes
}

#[test]
fn each_way_to_take_memory_is_refused_at_the_field_that_causes_it() {
    let burst = "looping: false, burst_count";
    let cases = [
        // 200 million states of 32 bytes, with 16 for each of 64 points: 196.7 GiB.
        (
            format!("Emitter({burst}: 200000000, trail: (points: 64))"),
            "200000000",
            &["197 GiB", "`burst_count` or `trail`"][..],
        ),
        // Ten million states of 32 bytes: 305.2 MiB.
        (
            "Emitter(rate: 2000000, lifetime: 5, noise: (strength: 9))".into(),
            "2000000",
            &["305 MiB", "`rate` or `lifetime`"],
        ),
        (
            format!("Emitter({burst}: 10000000), ForceField()"),
            "10000000",
            &["305 MiB"],
        ),
        (
            format!("Emitter({burst}: 10000000, start: 600, floor: ())"),
            "10000000",
            &["305 MiB"],
        ),
        (
            format!("Group(copies: 5000, children: [Emitter({burst}: 2000, floor: ())])"),
            "5000",
            &["305 MiB", "`copies` or `burst_count`"],
        ),
        (
            format!(
                r#"Emitter({burst}: 1000, sub_emitters: [(emitter: "b")]), Emitter(name: "b", {burst}: 10000, floor: ())"#
            ),
            "10000",
            &["`b` takes 306 MiB"],
        ),
        (
            format!("Emitter(lifetime: 3600, rate: 60, copies: 9, {MOVING})"),
            "3600",
            &["sampled motion"],
        ),
        (
            format!("Trail(seconds: 60, copies: 90000, {MOVING})"),
            "90000",
            &["ribbon", "`copies` or `seconds`"],
        ),
        (
            "Line(wave: (wavelength: 0.001), copies: 50000)".into(),
            "50000",
            &["ribbon", "`copies` or `wave`"],
        ),
        (
            r#"Text(text: "O", size: 90, copies: 9000)"#.into(),
            "9000",
            &["letters"],
        ),
        (
            "Rect(size: 9, copies: 9000, rotation: Random(0, 90), effects: [Blur()])".into(),
            "9000",
            &["GiB for the passes", "`copies` or `effects`"],
        ),
    ];
    for (nodes, value, words) in cases {
        let (said, place) = refusal(text_within(100, &small(&nodes)));
        mentions(&said, &["the budget is 100 MiB", "scene.ron:1:"]);
        mentions(&said, words);
        assert_eq!(place, value, "{said}");
    }
}

#[test]
fn what_is_never_there_at_once_is_not_summed() {
    // Each of these takes 30.5 MiB for a second.
    let puff = "burst_count: 1000000, looping: false, lifetime: 1, floor: ()";
    let in_turn: Vec<_> = (0..9)
        .map(|start| format!("Emitter(start: {start}, {puff})"))
        .collect();
    let fitting = [
        in_turn.join(", "),
        format!("Emitter(copies: 9, stagger: 2, {puff})"),
        format!("Emitter(copies: 9, play_on_start: false, {puff})"),
        format!("Emitter(copies: 9, enabled: false, {puff})"),
        // These have no state at all.
        "Emitter(burst_count: 200000000, looping: false)".into(),
        "Emitter(burst_count: 200000000, looping: false, space: Local), ForceField()".into(),
        "Trail(seconds: 60, copies: 9000)".into(),
    ];
    for nodes in fitting {
        text_within(50, &small(&nodes)).unwrap_or_else(|error| panic!("{error}"));
    }
    refusal(text_within(
        50,
        &small(&format!("Emitter(copies: 9, stagger: 0.1, {puff})")),
    ));
}

#[test]
fn pictures_are_refused_before_any_is_decoded() {
    let sprites: Vec<_> = (0..4)
        .map(|number| format!(r#"Sprite(texture: "{number}.png")"#))
        .collect();
    let scene = Memory::default().with("scene.ron", small(&sprites.join(", ")));
    let sides = [2048, 2048, 4096, 2048];
    let files = (0..).zip(sides).fold(scene, |files, (number, side)| {
        files.with(format!("{number}.png"), hollow_png(side, number))
    });
    // 28 Mi pixels of 8 bytes, a third more for the smaller levels, and all that three times.
    let (said, place) = refusal(within(800, files.clone()));
    mentions(&said, &["896 MiB", "the largest of 4"]);
    assert_eq!(place, r#""2.png""#);
    mentions(
        &refusal(within(2000, files)).0,
        &["cannot read the picture"],
    );
}

#[test]
fn a_trimmed_sheet_weighs_what_its_frames_do_untrimmed() {
    let frame = serde_json::json!({
        "frame": {"x": 0, "y": 0, "w": 1, "h": 1},
        "trimmed": true,
        "spriteSourceSize": {"x": 0, "y": 0, "w": 1, "h": 1},
        "sourceSize": {"w": 2048, "h": 2048},
    });
    let sheet = serde_json::json!({"frames": vec![frame; 4], "meta": {"image": "a.png"}});
    let files = Memory::default()
        .with("scene.ron", small(r#"Sprite(sheet: (file: "a.json"))"#))
        .with("a.json", sheet.to_string())
        .with("a.png", png(1, 1, |_, _| [255; 4]));
    // 16 Mi pixels of 48 bytes while they are made.
    mentions(&refusal(within(500, files)).0, &["768 MiB"]);
}

#[test]
fn a_picture_that_had_to_wait_for_the_weighing_is_drawn() {
    let red = png(1024, 1024, |_, _| [255, 0, 0, 255]);
    let files = Memory::default()
        .with("scene.ron", small(r#"Sprite(texture: "a.png", size: 64)"#))
        .with("a.png", red);
    near_all(
        host().codes(&mut within(100, files).unwrap()).at(0.0, 0.0),
        [255.0, 0.0, 0.0],
        1.0,
    );
}

#[test]
fn a_file_is_refused_before_it_is_read() {
    let folder = Folder::with_scene(&small(r#"Sprite(texture: "a.png")"#));
    std::fs::File::create(folder.path("a.png"))
        .unwrap()
        .set_len(900 * MIB)
        .unwrap();
    mentions(
        &folder.refusal("check scene.ron --memory 100"),
        &["a.png", "900 MiB", "scene.ron:1:"],
    );
}

#[test]
fn spawns_triggers_and_edits_share_one_budget() {
    // 30.5 MiB each.
    let puff = r#"Emitter(name: "puff", burst_count: 1000000, looping: false, lifetime: 1, floor: (), play_on_start: false)"#;
    let mut player = text_within(100, &small(puff)).unwrap();
    player.spawn("puff", [0.0, 0.0]).unwrap();
    player.play("puff").unwrap();
    player.trigger("puff", None).unwrap();
    near(player.memory_forecast() as f32, 96e6, 0.1e6);
    for (said, place) in [
        refusal(player.spawn("puff", [0.0, 0.0])),
        refusal(player.trigger("puff", None)),
    ] {
        mentions(&said, &["one more `puff`", "122 MiB"]);
        assert_eq!(place, "1000000");
    }
    mentions(
        &refusal(player.set("puff.burst_count", "2000000")).0,
        &["spawned", "183 MiB"],
    );
    assert_eq!(player.get("puff.burst_count").unwrap(), "1000000");

    player.advance(2.0);
    player.set("puff.burst_count", "2000000").unwrap();
    player.spawn("puff", [0.0, 0.0]).unwrap();
}

#[test]
fn a_frame_that_is_too_large_takes_nothing_and_the_next_is_drawn() {
    let ron = r#"Scene(size: (2000, 2000), background: "red", nodes: [PostProcess(effects: [Blur(radius: 1)])])"#;
    for executor in EXECUTORS {
        let mut host = host_on(executor);
        let mut player = text_within(40, ron).unwrap();
        let created = host.renderer.usage().created;
        let (said, place) = refusal(try_draw(&mut host, &mut player, [2000, 2000]));
        mentions(
            &said,
            &["2000×2000", "the budget is 40.0 MiB", "reduce `size`"],
        );
        assert_eq!(
            (place.as_str(), host.renderer.usage().created),
            ("(2000, 2000)", created)
        );
        near_all(
            host.sized(&mut player, [8, 8], TextureFormat::Rgba8Unorm)
                .at(0.0, 0.0),
            [255.0, 0.0, 0.0],
            1.0,
        );
    }
}

#[test]
fn a_frame_counts_what_the_forecast_cannot_know() {
    // How many particles a journey leaves depends on the host. These five million get a ring of 2²³
    // states.
    let ron = small(r#"Emitter(name: "dust", rate_over_distance: 1000, floor: ())"#);
    let mut host = host();
    let mut player = text_within(50, &ron).unwrap();
    player.move_node("dust", [0.0, 0.0]).unwrap();
    player.advance(1.0);
    player.move_node("dust", [5000.0, 0.0]).unwrap();
    let (said, _) = refusal(try_draw(&mut host, &mut player, [8, 8]));
    mentions(
        &said,
        &["`dust` takes 256 MiB", "reduce `rate_over_distance`"],
    );
}

#[test]
fn layers_take_turns_with_their_textures() {
    // Each layer is 8 MiB, so all at once would be 320 MiB.
    let layer = "Rect(size: 1024, color: (1, 1, 1, 0.05), copies: 40, rotation: Random(0, 0.01), effects: [Exposure(amount: 1)])";
    let mut player =
        text_within(250, &format!("Scene(size: (1024, 1024), nodes: [{layer}])")).unwrap();
    let mut host = Host::new();
    host.renderer.executor = Some(Executor::Raster);
    host.renderer.compile = fxrun::Compile::OnDemand;
    near(
        host.light(&mut player).at(0.0, 0.0)[0],
        1.0 - 0.95_f32.powi(40),
        0.01,
    );
}

/// What the device's allocator has handed out. Metal has no such figure.
#[cfg(not(target_vendor = "apple"))]
fn gpu_bytes(host: &Host) -> u64 {
    host.device
        .generate_allocator_report()
        .unwrap()
        .total_allocated_bytes
}

#[cfg(not(target_vendor = "apple"))]
#[test]
fn uploads_that_grow_and_states_that_shrink_leave_nothing_behind() {
    let trail = r#"Trail(seconds: 60, width: 1, copies: 2, position: Sine(amplitude: (20, 0)))"#;
    let mut player = load(&small(&format!(
        r#"{trail}, Emitter(name: "e", rate: 1, start_size: 1, floor: ())"#
    )));
    let mut host = Host::new();
    host.renderer.compile = fxrun::Compile::OnDemand;
    let view = host.texture([64, 64], TextureFormat::Rgba8Unorm);
    let mut draw = |player: &mut Player, frames: u32, step: f64| {
        for _ in 0..frames {
            player.advance(step);
            host.submit(player, &Target::new(&view));
        }
        gpu_bytes(&host)
    };
    let at_first = draw(&mut player, 1, 1.0);
    // The trails grow to 1.1 MiB of quads; a buffer for each frame would be 23 MiB.
    assert2::assert!(draw(&mut player, 40, 1.5) < at_first + 6 * MIB);

    // Few are alive yet, but the ring has room for a million.
    player.restart();
    player.set_all(&["e.rate=1000", "e.lifetime=1000"]).unwrap();
    assert2::assert!(draw(&mut player, 1, 0.1) > at_first + 30 * MIB);
    player.revert().unwrap();
    player.seek(1.0);
    assert2::assert!(draw(&mut player, 125, 0.0) < at_first + 6 * MIB);
}

#[test]
fn a_path_is_sampled_only_where_something_was_born() {
    // One birth a second, each left where the emitter was: at x = 20·sin(2π·t/4) for t = 0.5, 1.5,
    // …
    let dots = "Emitter(lifetime: 600, rate: 1, shape: Point, speed: 0, start_size: 4, texture: Square, \
                start_color: (1, 1, 1, 0.002), end_color: (1, 1, 1, 0.002), \
                position: Sine(amplitude: (20, 0), period: 4))";
    let picture = host().light(&mut at(text_within(2, &small(dots)).unwrap(), 600.0));
    near(
        picture.mean_of(0, |x, _| x.abs()),
        20.0 * std::f32::consts::FRAC_1_SQRT_2,
        0.3,
    );
    near(picture.centroid(0)[0], 0.0, 0.3);
}

#[test]
fn a_live_session_outlives_a_set_a_save_a_spawn_and_a_screenshot_that_are_too_large() {
    let scene = |count: u32| {
        let sparks = format!(
            r#"Emitter(name: "e", burst_count: {count}, looping: false, shape: Point, start_size: 2, speed: 9, trail: ())"#
        );
        small(&format!(
            r#"{sparks}, Emitter(name: "big", burst_count: 9000000, floor: (), play_on_start: false)"#
        ))
    };
    let folder = Folder::with_scene(&scene(9));
    let _running =
        folder.start(folder.command(FXRUN, "scene.ron --headless --paused --time 1 --memory 100"));
    folder.run("ctl scene.ron screenshot before.png");
    for command in [
        "set e.burst_count=9000000",
        "spawn big",
        "play big",
        "screenshot huge.png --size 4000x4000",
    ] {
        mentions(
            &folder.refusal(&format!("ctl scene.ron {command}")),
            &["the budget is 100 MiB"],
        );
    }
    folder.write("scene.ron", scene(9_000_000));
    eventually("the save to be refused", || {
        folder.text("log").contains("the budget is 100 MiB")
    });
    folder.run("ctl scene.ron screenshot after.png");
    assert_eq!(folder.picture("before.png"), folder.picture("after.png"));
    assert2::assert!(folder.picture("after.png").sum(0) > 0.0);
}

/// The limit is the shell's, so the machine's own memory does not matter.
#[cfg(target_os = "linux")]
#[test]
fn without_a_budget_the_systems_limits_hold() {
    let folder = Folder::with_scene(&small(
        "Emitter(burst_count: 200000000, looping: false, floor: ())",
    ));
    let mut command = folder.command("sh", "-c");
    let ran = finished(command.args([r#"ulimit -v 2000000; exec "$0" check scene.ron"#, FXRUN]));
    assert_eq!(ran.status, 1, "{}", ran.err);
    mentions(
        &ran.err,
        &[
            "6.0 GiB of memory, but this machine can spare",
            "scene.ron:1:",
        ],
    );
}
