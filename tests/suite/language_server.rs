//! The language server, message by message. `editor.rs` tries it with a real editor.

use std::{
    collections::HashMap,
    io::BufReader,
    process::ChildStdin,
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::*;

const GOOD_SHADER: &str = "fn effect(p: vec2f) -> vec4f {\n    return source(p);\n}";
const BAD_SHADER: &str = "fn effect(p: vec2f) -> vec4f {\n    return sorce(p);\n}";

struct Client {
    folder: Folder,
    server: Running,
    input: ChildStdin,
    output: Receiver<Message>,
    /// The latest reports for each URI, as an editor shows them.
    shown: HashMap<String, Vec<Value>>,
}

impl Client {
    fn start() -> Self {
        let folder = Folder::with_scene("");
        let mut server = folder.start_language_server();
        let mut reader = BufReader::new(server.0.stdout.take().unwrap());
        let (sender, output) = channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut reader) {
                let _ = sender.send(message);
            }
        });
        Self {
            folder,
            input: server.0.stdin.take().unwrap(),
            server,
            output,
            shown: HashMap::new(),
        }
    }

    fn ready() -> Self {
        let mut client = Self::start();
        client
            .ask("initialize", json!({"capabilities": {}}))
            .unwrap();
        client.tell("initialized", json!({}));
        client
    }

    fn uri(&self, name: &str) -> String {
        format!(
            "file://{}/{name}",
            self.folder.path("").canonicalize().unwrap().display()
        )
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(&mut self.input)
            .unwrap();
    }

    fn receive(&mut self) -> Message {
        let message = self
            .output
            .recv_timeout(Duration::from_secs(90))
            .unwrap_or_else(|_| panic!("no more came after {:#?}", self.shown));
        if let Message::Notification(news) = &message {
            self.shown.insert(
                news.params["uri"].as_str().unwrap().into(),
                news.params["diagnostics"].as_array().unwrap().clone(),
            );
        }
        message
    }

    /// The result, or the error's code.
    fn ask(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(&mut self.input)
            .unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.code);
            }
        }
    }

    fn open(&mut self, uri: &str, text: &str) {
        self.tell(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": "ron", "version": 1, "text": text}}),
        );
    }

    /// Waits until the file shows so many reports.
    fn reports(&mut self, uri: &str, count: usize) -> Vec<Value> {
        while self.shown.get(uri).map(Vec::len) != Some(count) {
            self.receive();
        }
        self.shown[uri].clone()
    }

    /// Opens a scene with `|` as the cursor, and asks there.
    fn ask_at_cursor(&mut self, method: &str, marked: &str) -> Value {
        self.ask_for_name(method, marked, "").unwrap()
    }

    fn ask_for_name(&mut self, method: &str, marked: &str, new_name: &str) -> Result<Value, i32> {
        let uri = self.uri("scene.ron");
        self.open(&uri, &marked.replace('|', ""));
        let before = marked.split('|').next().unwrap();
        let position = json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count()});
        self.ask(
            &format!("textDocument/{method}"),
            json!({"textDocument": {"uri": uri}, "position": position, "newName": new_name}),
        )
    }

    /// A scene of one line, after the changes that a rename asks for.
    fn renamed(&mut self, marked: &str, new_name: &str) -> Result<String, i32> {
        let answer = self.ask_for_name("rename", marked, new_name)?;
        let mut changes = answer["changes"][self.uri("scene.ron")]
            .as_array()
            .unwrap()
            .clone();
        let at = |change: &Value, end: &str| {
            change["range"][end]["character"].as_u64().unwrap() as usize
        };
        changes.sort_by_key(|change| at(change, "start"));
        let mut text = marked.replace('|', "");
        for change in changes.iter().rev() {
            text.replace_range(
                at(change, "start")..at(change, "end"),
                change["newText"].as_str().unwrap(),
            );
        }
        Ok(text)
    }

    fn labels(&mut self, marked: &str) -> Vec<String> {
        let items = self.ask_at_cursor("completion", marked);
        items
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["label"].as_str().unwrap().into())
            .collect()
    }

    fn exit_status(mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.0.wait().unwrap().code()
    }
}

fn range(line: usize, start: usize, end: usize) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn strings_and_comments_hide_their_brackets() {
    let mut client = Client::ready();
    for tricky in [
        "Text(text: \"one ) ]\ntwo (\"),",
        r###"Text(text: r#"a " ( \"#),"###,
        "/* a /* b */ Rect( \" */",
        "// Rect( \"\n",
    ] {
        let labels = client.labels(&format!("Scene(nodes: [{tricky} Emitter(li|"));
        assert!(labels.contains(&"lifetime".into()), "{tricky}: {labels:?}");
        let hover = client.ask_at_cursor(
            "hover",
            &format!("Scene(nodes: [{tricky} Emitter(dam|ping: 1)])"),
        );
        mentions(
            hover["contents"]["value"].as_str().unwrap(),
            &["**damping**"],
        );
        let swatches = client.ask_at_cursor(
            "documentColor",
            &format!("Scene(nodes: [{tricky} Rect(color: r\"red\")])|"),
        );
        assert_eq!(swatches.as_array().unwrap().len(), 1, "{tricky}");
    }
    for inside in [
        "/* a /* b */ | */",
        "// |",
        "Text(text: \"one\n|\")",
        "Text(text: r#\"a \" |\"#)",
        "Rect(size: 1|)",
    ] {
        assert_eq!(client.labels(&small(inside)), [""; 0], "{inside}");
    }
}

#[test]
fn completion_works_in_the_middle_of_a_half_typed_file() {
    let mut client = Client::ready();
    for (marked, wanted) in [
        ("|", "Scene"),
        ("// A fire.\nSce|", "Scene"),
        ("Scene(|)", "nodes"),
        (
            "Scene(nodes: [Emitter(\n  blend: |\n  rate: 1,\n)])",
            "Additive",
        ),
        ("Scene(nodes: [Emitter(\n  li|\n  rate: 1,\n)])", "lifetime"),
        ("Scene(nodes: [Emitter(rate: 1, |])", "speed"),
        ("Scene(nodes: [Rect()), |])", "Emitter"),
        ("Scene(nodes: [Emitter(noise: Some((|)))])", "octaves"),
        (
            "Scene(nodes: [Emitter(color_gradient: [(0, Sine(|))])])",
            "period",
        ),
        (
            "Scene(nodes: [Rect(size: Param(\"|))], params: {\"heat\": 1})",
            "heat",
        ),
        (
            "Scene(nodes: [PostProcess(targets: [\"|\"]), Group(children: [Rect(name: \"box\")])])",
            "box",
        ),
    ] {
        let labels = client.labels(marked);
        assert!(labels.contains(&wanted.into()), "{marked}: {labels:?}");
    }
    // The edit must not reach to the next string's quote.
    let items = client.ask_at_cursor(
        "completion",
        "Scene(seed: Param(\"h|), params: {\"heat\": 1})",
    );
    assert_eq!(
        items[0]["textEdit"],
        json!({"range": range(0, 19, 20), "newText": "heat"})
    );
}

#[test]
fn requests_are_answered_by_the_stage_of_the_session() {
    let mut client = Client::start();
    assert_eq!(
        client.ask("shutdown", Value::Null),
        Err(ErrorCode::ServerNotInitialized as i32)
    );
    client
        .ask("initialize", json!({"capabilities": {}}))
        .unwrap();
    assert_eq!(
        client.ask("initialize", json!({"capabilities": {}})),
        Err(ErrorCode::InvalidRequest as i32)
    );
    assert_eq!(
        client.ask("textDocument/codeLens", json!({})),
        Err(ErrorCode::MethodNotFound as i32)
    );
    assert_eq!(
        client.ask("textDocument/hover", json!({})),
        Err(ErrorCode::InvalidParams as i32)
    );
    client.tell("textDocument/didOpen", json!(7));
    assert_eq!(client.ask("shutdown", Value::Null), Ok(Value::Null));
    client.tell("$/cancelRequest", json!({"id": 1}));
    assert_eq!(
        client.ask("textDocument/hover", json!({})),
        Err(ErrorCode::InvalidRequest as i32)
    );
    assert_eq!(
        [client, Client::ready(), Client::start()].map(Client::exit_status),
        [Some(0), Some(1), Some(1)]
    );
}

#[test]
fn every_spelling_of_a_uri_finds_the_files_beside_it() {
    let mut client = Client::ready();
    client
        .folder
        .write("my fx [é] #1/dot.png", png(1, 1, |_, _| [255; 4]));
    let scene = small("Sprite(texture: \"dot.png\", sise: 1)");
    let escaped = client.uri("my%20fx%20%5B%C3%A9%5D%20%231/a.ron");
    for uri in [
        escaped.clone(),
        escaped.replace("file://", "file://localhost"),
        escaped.replace("file://", "file:").replace("%C3", "%c3"),
    ] {
        client.open(&uri, &scene);
        mentions(
            client.reports(&uri, 1)[0]["message"].as_str().unwrap(),
            &["`sise`"],
        );
    }
    client.reports(&escaped, 0);
    // Some editors leave brackets as they are.
    client.open(&escaped.replace("%5B", "[").replace("%5D", "]"), &scene);
    client.reports(&escaped, 1);
    client.tell(
        "textDocument/didClose",
        json!({"textDocument": {"uri": escaped.replace("a.ron", "%61.ron")}}),
    );
    client.reports(&escaped, 0);

    client.open("untitled:Untitled-1", &small("Rect(sise: 1)"));
    client.reports("untitled:Untitled-1", 1);
}

#[test]
fn positions_count_every_kind_of_line_end() {
    let mut client = Client::ready();
    let uri = client.uri("scene.ron");
    client.open(&uri, "\u{feff}Scene(sed: 1,\r\n\r/* 🔥 */ nods: [],\n)");
    let ranges: Vec<_> = client
        .reports(&uri, 2)
        .iter()
        .map(|report| report["range"].clone())
        .collect();
    assert_eq!(ranges, [range(0, 7, 10), range(2, 9, 13)]);
    let changes = json!([{"range": range(0, 7, 10), "text": "seed"}, {"range": range(2, 9, 13), "text": "nodes"}]);
    client.tell(
        "textDocument/didChange",
        json!({"textDocument": {"uri": uri, "version": 2}, "contentChanges": changes}),
    );
    client.reports(&uri, 0);
}

#[test]
fn a_shader_that_breaks_on_disk_is_reported_there_and_in_the_scene() {
    let mut client = Client::ready();
    client.folder.write("fx/tint.wgsl", GOOD_SHADER);
    client.folder.write(
        "parts/lamp.ron",
        small("Rect(effects: [Shader(file: \"../fx/tint.wgsl\")])"),
    );
    let scene = client.uri("scene.ron");
    let shader = client.uri("fx/tint.wgsl");
    client.open(
        &scene,
        "// Uses tint.wgsl.\nScene(nodes: [Include(file: \"parts/lamp.ron\")])",
    );
    client.reports(&scene, 0);

    client.folder.write("fx/tint.wgsl", BAD_SHADER);
    let in_scene = client.reports(&scene, 1).remove(0);
    assert_eq!(in_scene["range"], range(1, 28, 44));
    assert_eq!(
        in_scene["relatedInformation"][0]["location"],
        json!({"uri": shader, "range": range(1, 11, 16)})
    );
    assert_eq!(client.reports(&shader, 1)[0]["range"], range(1, 11, 16));

    // What the editor holds outranks the disk, until it is closed unsaved.
    client.open(&shader, GOOD_SHADER);
    client.reports(&scene, 0);
    client.tell(
        "textDocument/didClose",
        json!({"textDocument": {"uri": shader}}),
    );
    client.reports(&scene, 1);
    client.reports(&shader, 1);
    client.folder.write("fx/tint.wgsl", GOOD_SHADER);
    client.reports(&scene, 0);
    client.reports(&shader, 0);
}

#[test]
fn a_games_other_files_are_left_alone() {
    let mut client = Client::ready();
    for theirs in [
        "Config(size: (8, 8), |)",
        "(resources: {}, entities: {}, |)",
        "Scene(entities: [], lights: [], camera: (), |)",
        "[1 2 |",
    ] {
        assert_eq!(client.labels(theirs), [""; 0], "{theirs}");
    }
    let theirs = [
        (
            "level.ron",
            "Level(background: \"#f00\", enemies: [Orc(hp: 3) oops",
        ),
        ("world.ron", "Scene(entities: [], lights: [])"),
        ("empty.ron", ""),
        ("Cargo.toml", "[package]\nname = \"game\""),
        (
            "water.wgsl",
            "#import bevy_pbr::mesh\n@fragment fn main() {}",
        ),
    ];
    let ours = [
        ("z1.ron", "(nodes: [Rect(sise: 1)])"),
        ("z2.ron", "Scene(nodse: [])"),
        ("z3.ron", "Scen(nodes: [Rect()])"),
        ("z4.wgsl", BAD_SHADER),
        ("z5/fxrun.toml", "fps = 1"),
    ];
    for (name, text) in theirs.into_iter().chain(ours) {
        client.open(&client.uri(name), text);
    }
    for (name, _) in ours {
        client.reports(&client.uri(name), 1);
    }
    assert_eq!(client.shown.len(), ours.len(), "{:#?}", client.shown);
    let level = json!({"textDocument": {"uri": client.uri("level.ron")}});
    assert_eq!(
        client.ask("textDocument/documentColor", level),
        Ok(json!([]))
    );
}

#[test]
fn a_name_leads_to_its_node_its_parameter_or_its_file() {
    let mut client = Client::ready();
    client
        .folder
        .write("part.ron", "Scene(nodes: [\n    Rect(name: \"inner\"),\n])");
    let scene = r#"Scene(params: {"heat": 1}, nodes: [
Include(name: "part", file: "part.ron"),
Emitter(rate: Param("heat"), seek: (node: "part/inner")), Collider(shape: From(node: "part")), Text(text: "part")])"#;
    for (marked, file, line, character) in [
        ("Param(\"h|eat", "scene.ron", 0, 15),
        ("From(node: \"p|art", "scene.ron", 1, 14),
        ("part/in|ner", "part.ron", 1, 15),
        ("part|.ron", "part.ron", 0, 0),
    ] {
        let found = client.ask_at_cursor(
            "definition",
            &scene.replace(&marked.replace('|', ""), marked),
        );
        assert_eq!(found["uri"], client.uri(file), "{marked}");
        assert_eq!(
            found["range"]["start"],
            json!({"line": line, "character": character}),
            "{marked}"
        );
    }
    let in_plain_text = scene.replace("text: \"p", "text: \"p|");
    assert_eq!(
        client.ask_at_cursor("definition", &in_plain_text),
        Value::Null
    );
}

#[test]
fn renaming_changes_every_use_and_no_other_string() {
    let mut client = Client::ready();
    let scene = r#"Scene(params: {heat: 1, "who": "a"}, nodes: [Emitter(name: "a", rate: Param("heat")), ForceField(targets: ["a", Param("who")]), Text(text: "a heat")])"#;
    let at_use = scene.replace("[\"a", "[\"|a");
    assert_eq!(
        client.ask_at_cursor("prepareRename", &at_use)["placeholder"],
        "a"
    );
    assert_eq!(
        client.renamed(&at_use, "b").unwrap(),
        scene.replace("\"a\"", "\"b\"")
    );
    assert_eq!(
        client
            .renamed(&scene.replace("{he", "{h|e"), "so \"hot\"")
            .unwrap(),
        scene
            .replace("heat:", r#""so \"hot\"":"#)
            .replace("\"heat\"", r#""so \"hot\"""#)
    );
    for refused in ["who", "seed", "a/b", ""] {
        assert_eq!(
            client.renamed(&at_use, refused),
            Err(ErrorCode::RequestFailed as i32)
        );
    }
}

#[test]
fn formatting_is_what_fmt_gives_and_leaves_a_broken_text() {
    let mut client = Client::ready();
    let uri = client.uri("scene.ron");
    let mut format = |text: &str| {
        client.open(&uri, text);
        let params =
            json!({"textDocument": {"uri": uri}, "options": {"tabSize": 4, "insertSpaces": true}});
        client.ask("textDocument/formatting", params).unwrap()
    };
    let changes = format("Scene(nodes:[Rect] ) // é");
    assert_eq!(
        changes[0]["newText"],
        "Scene(nodes: [\n    Rect,\n]) // é\n"
    );
    assert_eq!(
        changes[0]["range"]["end"],
        json!({"line": 0, "character": 25})
    );
    assert_eq!(format("Scene(seed: 1)\n"), json!([]));
    assert_eq!(format("Scene(seed: 1 size: 2)"), Value::Null);
}
