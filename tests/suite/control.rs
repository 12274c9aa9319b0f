//! `fxrun ctl` and its socket, against a headless instance.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::{fs::MetadataExt, net::UnixStream},
    path::PathBuf,
};

use serde_json::{Value, json};

use crate::support::*;

const SCENE: &str = r#"Scene(size: (64, 64), params: {"tint": "red"}, nodes: [
    Emitter(name: "e", rate: 100, lifetime: 1, start_size: 2), // the fire
    Rect(name: "spark", size: 8, color: Param("tint"), play_on_start: false),
    PostProcess(name: "day", display: ()), PostProcess(name: "night", display: (curve: Linear), effects: [Exposure(amount: 0.5)]),
])"#;

fn started() -> (Folder, Running) {
    let folder = Folder::with_scene(SCENE);
    let running = folder.start(folder.command(FXRUN, "scene.ron --headless --paused --time 2"));
    (folder, running)
}

pub fn socket(folder: &Folder) -> PathBuf {
    eventually("the socket's path", || {
        folder.text("log").contains(".sock\n")
    });
    folder
        .text("log")
        .split_once("control socket is ")
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap()
        .into()
}

#[test]
fn every_verb_takes_effect() {
    let (folder, mut running) = started();
    let ctl = |line: &str| folder.run(&format!("ctl ./scene.ron {line}")).out;
    let state = |pointer: &str| {
        folder
            .json("ctl scene.ron inspect --json")
            .pointer(pointer)
            .cloned()
            .unwrap_or_default()
    };
    ctl("set e.rate=40 night.display.exposure=2");
    assert_eq!(
        [ctl("get e.rate"), ctl("get e.blend"), ctl("get tint")],
        ["40\n", "Additive\n", "\"red\"\n"]
    );
    assert_eq!(
        [
            state("/emitters/0/alive"),
            state("/display/exposure"),
            state("/edits")
        ],
        [json!(40), json!(2.0), json!(2)]
    );
    ctl("screenshot live.png");
    folder.run(
        "render scene.ron --time 2 --set e.rate=40 --set night.display.exposure=2 -o baked.png",
    );
    assert_eq!(folder.picture("live.png"), folder.picture("baked.png"));

    _ = [
        "disable day",
        "enable day",
        "add scene Vignette()",
        "add night Grayscale()",
        "remove night.effects.grayscale",
        "fade night.effects.exposure 0 1",
        "stop e",
        "seek 2.5",
    ]
    .map(ctl);
    assert_eq!(
        [
            state("/display/ledger"),
            state("/stack/0/intensity"),
            state("/stack/1/name"),
            state("/emitters/0/alive")
        ],
        [
            json!(["night", "day"]),
            json!(0.5),
            json!("vignette"),
            json!(20)
        ]
    );
    _ = [
        "reset e",
        "play e",
        "trigger e -5,5",
        "seek 3",
        "spawn spark -20,10 --set tint=\"lime\"",
        "screenshot live.png",
    ]
    .map(ctl);
    assert_eq!(state("/emitters/0/alive"), 40);
    assert2::assert!(folder.picture("live.png").at(-20.0, 10.0)[1] > 200.0);
    ctl("drive tint=\"blue\"");
    _ = ["spawn spark 20,-20", "screenshot live.png"].map(ctl);
    assert2::assert!(folder.picture("live.png").at(20.0, -20.0)[2] > 150.0);
    assert_eq!(ctl("get tint"), "\"red\"\n");
    ctl("play");
    eventually("the clock to run", || state("/time").as_f64() > Some(3.05));
    ctl("pause");
    assert_eq!(state("/time"), state("/time"));

    ctl("freeze");
    mentions(
        &folder.text("scene.ron"),
        &[
            "rate: 40, lifetime: 1, start_size: 2), // the fire",
            "PostProcess(name: \"live\", effects: [Vignette])",
        ],
    );
    _ = ["set e.rate=1", "revert"].map(ctl);
    assert_eq!(ctl("get e.rate"), "40\n");
    ctl("quit");
    assert2::assert!(running.0.wait().unwrap().success());
    mentions(
        &folder.refusal("ctl scene.ron pause"),
        &["no fxrun is running scene.ron"],
    );
}

#[test]
fn a_refused_command_changes_nothing() {
    let (folder, _running) = started();
    for (line, cause) in [
        ("set e.rate=5 e.lifetime=-1", "`lifetime` of `Emitter`"),
        ("add scene Blom()", "`Bloom`"),
        ("add e Shader(source:\"fn~effect(\")", "expected"),
        ("remove nobody", "`nobody`"),
        ("trigger night.effects.bloom", "no effect `bloom`"),
        ("fade night 2 1", "from 0 to 1"),
        ("spawn spark 0,0 --set tint=7", "colour"),
        ("screenshot scene.ron", "cannot tell a format"),
    ] {
        mentions(&folder.refusal(&format!("ctl scene.ron {line}")), &[cause]);
    }
    let found = folder.json("ctl scene.ron inspect --json");
    assert_eq!(
        [
            &found["edits"],
            &found["instances"],
            &found["emitters"][0]["alive"]
        ],
        [0, 0, 100]
    );
}

#[test]
fn a_script_keeps_one_private_connection() {
    let (folder, _running) = started();
    let path = socket(&folder);
    assert_eq!(
        path.parent().unwrap().metadata().unwrap().mode() & 0o777,
        0o700
    );
    let mut stream = UnixStream::connect(path).unwrap();
    let mut replies = BufReader::new(stream.try_clone().unwrap()).lines();
    let mut ask = |line: &str| {
        writeln!(stream, "{line}").unwrap();
        serde_json::from_str::<Value>(&replies.next().unwrap().unwrap()).unwrap()
    };
    assert_eq!(
        ask(r#"{"verb": "set", "values": ["e.rate=3"]}"#),
        json!({"ok": true, "result": null})
    );
    assert_eq!(
        ask(r#"{"verb": "set", "values": ["e.rate=x"]}"#)["diagnostics"][0]["column"],
        8
    );
    [
        "{",
        r#"{"verb": "dance"}"#,
        r#"{"verb": "seek", "time": -1}"#,
    ]
    .into_iter()
    .for_each(|line| assert_eq!(ask(line)["ok"], false));
    mentions(
        &ask(&"x".repeat(9 << 20))["error"].to_string(),
        &["limit of 8 MiB"],
    );
    assert_eq!(
        ask(r#"{"verb": "spawn", "node": "spark", "at": [1, 2]}"#)["ok"],
        true
    );
    assert_eq!(ask(r#"{"verb": "get", "path": "e.rate"}"#)["result"], "3");
}

#[test]
fn a_second_instance_is_told_and_a_killed_one_blocks_nothing_and_loses_nothing() {
    let (folder, running) = started();
    mentions(
        &folder.refusal("scene.ron --headless"),
        &["already running"],
    );
    folder.run("ctl scene.ron set e.rate=77");
    // A shader that never ends leaves killing the program as the only way out.
    folder.run("ctl scene.ron add e Shader(source:\"fn~effect(p:~vec2f)~->~vec4f~{~var~c~=~source(p);~while~c.a~>=~0.0~{~c.r~+=~1.0;~}~return~c;~}\")");
    drop(running);
    let second = folder.start(folder.command(FXRUN, "scene.ron --headless"));
    eventually("the note", || {
        folder.text("log").contains("2 unfrozen edits")
    });
    assert_eq!(folder.run("ctl scene.ron get e.rate").out, "100\n");
    drop(second);
    let _third = folder.start(folder.command(FXRUN, "scene.ron --headless --restore"));
    assert_eq!(folder.run("ctl scene.ron get e.rate").out, "77\n");
    mentions(
        &folder.run("ctl scene.ron get e.effects").out,
        &["shader.wgsl"],
    );
    folder.run("ctl scene.ron quit");
}
