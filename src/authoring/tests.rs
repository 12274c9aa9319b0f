//! Runs of the window's actions, through a session as the window makes them.

use std::fs;

use proptest::prelude::*;

use super::{
    bars::Bar,
    examples::{self, parts},
    field::{Field, written_at},
    forms::Conversion,
    keys::KeyList,
    numbers::{Layout, value_of},
    structure::Place,
    textures,
};
use crate::{
    Examples, Player,
    control::{Command, Direction, Session},
    scene::{path, record::Type},
    syntax::{self, TokenKind},
    testing::seeded,
};

const COMMENTED: &str = r#"// The top.
Scene(
    params: {"who": "stars", "glow": (4, 2, 1)}, // Shared.
    nodes: [
        // The shells.
        // They burst.
        Emitter(name: "shells", rate: 2, lifetime: 1, /* late */ sub_emitters: [(emitter: "stars")]), // Beside the shells.

        Group(name: "sky", children: [
            // The stars.
            Emitter(name: "stars", burst_count: 9, lifetime: (0.5, 1),
                start_color: Param("glow")), // Beside the stars.
            Rect(size: 3), // No name.
            Rect(size: 3, opacity: Keys([(0, 1), /* gone */ (1, 0)])),
        ]),
        ForceField(targets: [Param("who"), "shells"]),
        PostProcess(name: "look", targets: ["sky"], effects: [
            Blur(radius: 2), // Soft.
        ]),
        // The end.
    ],
)
"#;

struct Bench {
    folder: tempfile::TempDir,
    session: Session,
}

impl Bench {
    fn new(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.ron");
        fs::write(&path, text).unwrap();
        let session = Session::new(Player::open(path).unwrap(), Default::default());
        Self { folder, session }
    }

    fn text(&self) -> String {
        fs::read_to_string(self.folder.path().join("scene.ron")).unwrap()
    }

    fn run(&mut self, command: Command) {
        self.session.run(&command).unwrap();
    }

    fn set(&mut self, values: Vec<String>) {
        self.run(Command::Set { values });
    }

    fn get(&self, path: &str) -> String {
        self.session.player.get(path).unwrap()
    }

    fn tree(&self) -> syntax::Value {
        written_at(&self.session.player.scene, "").unwrap()
    }

    /// Returns how many steps that took.
    fn undo_all(&mut self) -> usize {
        let mut steps = 0;
        while self.session.history.can_go(Direction::Undo) {
            self.run(Command::Undo {});
            steps += 1;
        }
        steps
    }

    /// One of the window's actions, on nodes and with values that the two numbers choose.
    fn action(&self, verb: u8, one: usize, other: usize) -> Option<Command> {
        let scene = &self.session.player.scene;
        let paste = |ron: String, Place { parent, before }| Command::Paste {
            parent,
            ron,
            before,
        };
        let id = one.checked_rem(scene.nodes.len());
        if verb == 0 || id.is_none() {
            let part = &parts()[other % parts().len()];
            return Some(paste(part.ron(720.0), Place::beside(scene, id)));
        }
        let (id, other_id) = (id?, other % scene.nodes.len());
        let path = scene.address(id);
        let place = match one % 3 {
            0 => Place::before(scene, other_id),
            1 => Place::after(scene, other_id),
            _ => Place::last_in(&scene.address(other_id)),
        };
        let time = (other % 20) as f64 / 10.0;
        let records = path::records_of(&Type::Node, Some(scene.nodes[id].kind_name));
        let fields = records.iter().flat_map(|record| &record.fields);
        let fields: Vec<_> = fields.filter(|field| field.kind.is_animatable()).collect();
        let info = fields[other % fields.len()];
        let field_path = format!("{path}.{}", info.name);
        let values = match verb {
            1 => return Some(Command::Duplicate { path }),
            2 => return Some(Command::Remove { path }),
            3 => {
                let name = format!("node \"{}\"", other % 5);
                return Some(Command::Rename { path, name });
            }
            4 | 5 => {
                let Place { parent, before } = place;
                return Some(Command::Move {
                    path,
                    parent,
                    before,
                });
            }
            6 => return Some(paste(super::structure::copy(scene, &path).ok()?, place)),
            7 => return Some(paste("// Pasted.\nVignette".into(), Place::last_in(&path))),
            8 => Vec::from_iter(Bar::of_node(scene, id).moved_to(time)),
            9 => Bar::of_node(scene, id).ended_at(time),
            10 => {
                vec![Field::at(scene, &field_path)?.toggled_key(time, Layout::of(&info.kind, true))]
            }
            11 => {
                let conversion = Conversion {
                    scene,
                    path: &field_path,
                    value: &written_at(scene, &field_path)?,
                    info,
                    is_of_emitter: scene.nodes[id].emitter().is_some(),
                    time,
                };
                let forms = conversion.forms();
                conversion.to(forms[one % forms.len()])
            }
            12 => return Some(Command::Undo {}),
            _ => return Some(Command::Freeze {}),
        };
        Some(Command::Set { values })
    }
}

fn comments(text: &str) -> Vec<&str> {
    let tokens = syntax::tokens(text, 0..text.len());
    let comments = tokens.filter(|token| token.kind == TokenKind::Comment);
    comments.map(|token| token.text.trim_end()).collect()
}

fn starting_texts() -> Vec<String> {
    vec![
        "Scene()".into(),
        COMMENTED.into(),
        format!(
            "\u{feff}{}",
            COMMENTED.replace('\n', "\r\n").replace("    ", "\t")
        ),
        "Scene(nodes: [Rect, Group(children: [Blob(name: \"b\"), /* c */ Rect()]), Rect], seed: 1)"
            .into(),
        include_str!("../../scenes/slash.ron").into(),
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_run_of_actions_freezes_to_the_same_scene_and_undoes_to_the_first_bytes(
        first in prop::sample::select(starting_texts()),
        actions in prop::collection::vec((0..14_u8, 0..1000_usize, 0..1000_usize), 1..16),
    ) {
        let mut bench = Bench::new(&first);
        let mut has_deleted = false;
        for (verb, one, other) in actions {
            let Some(command) = bench.action(verb, one, other) else { continue };
            let before = bench.tree();
            match bench.session.run(&command) {
                Ok(_) => has_deleted |= verb == 2,
                Err(error) => {
                    prop_assert!(command != Command::Freeze {}, "{error}");
                    prop_assert!(bench.tree().same_as(&before));
                }
            }
            prop_assert!(bench.session.player.unplaced_edits().is_empty());
        }

        // Another run takes the edits up from the journal, and gets the same.
        let live = bench.tree();
        let mut restored = Player::open(bench.folder.path().join("scene.ron")).unwrap();
        restored.document.resume_edits(&bench.session.player.document.save_edits().unwrap()).unwrap();
        restored.reload().unwrap();
        prop_assert!(written_at(&restored.scene, "").unwrap().same_as(&live));

        bench.run(Command::Freeze {});
        let frozen = bench.text();
        prop_assert!(bench.tree().same_as(&live), "{frozen}");
        if !has_deleted {
            let kept = comments(&frozen);
            prop_assert!(comments(&first).iter().all(|comment| kept.contains(comment)), "{frozen}");
        }
        prop_assert_eq!(frozen.contains('\r'), first.contains('\r'));
        prop_assert!(!frozen.replace("\r\n", "").contains('\n') || !first.contains('\r'));

        let steps = bench.undo_all();
        prop_assert_eq!(bench.text(), first);
        for _ in 0..steps {
            bench.run(Command::Redo {});
        }
        prop_assert_eq!(bench.text(), frozen);
    }

    #[test]
    fn formatting_keeps_meaning_and_comments_and_is_done_after_once(
        text in prop::sample::select(starting_texts()),
        gaps in prop::collection::vec(prop::sample::select(&["", " ", "   ", "\n", "\n\n\n\t", " /* a */ ", " // b\n", "", " ", ""][..]), 1..40),
    ) {
        let text = text.trim_start_matches('\u{feff}').replace('\r', "");
        let mut scrambled = String::new();
        for (token, gap) in syntax::tokens(&text, 0..text.len()).zip(gaps.iter().cycle()) {
            let line_end = if token.text.starts_with("//") { "\n" } else { "" };
            scrambled += &format!("{}{line_end}{gap}", token.text);
        }
        let formatted = syntax::format(&value_of(&scrambled));
        prop_assert!(syntax::reads_as(&formatted, &value_of(&text)), "{formatted}");
        prop_assert_eq!(comments(&formatted), comments(&scrambled));
        prop_assert_eq!(syntax::format(&value_of(&formatted)), formatted);
    }
}

#[test]
fn every_preset_and_part_loads_in_an_empty_scene_of_any_size() {
    assert2::assert!(parts().len() > 100);
    let mut player = Player::from_text("Scene()").unwrap();
    for part in parts() {
        for height in [720.0, 4.0] {
            let pasted =
                super::structure::paste(&mut player, &part.ron(height), &Place::last_in("scene"));
            assert!(
                pasted.is_ok(),
                "{} of {}: {pasted:?}",
                part.name(),
                part.example
            );
            player.revert().unwrap();
        }
    }
    for records in crate::scene::node_records() {
        let kind = &records[0].name;
        let has_preset = parts()
            .iter()
            .any(|part| part.example.is_empty() && part.kind() == kind);
        assert!(has_preset || kind == "Include", "{kind}");
    }
}

#[test]
fn every_example_has_a_picture_and_is_formatted() {
    for (name, _) in Examples::list() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        assert2::assert!(
            root.join(format!("docs/images/scenes/{name}.jpg"))
                .is_file()
        );
        let text = fs::read_to_string(root.join(format!("scenes/{name}.ron"))).unwrap();
        assert_eq!(syntax::format(&value_of(&text)), text);
    }
}

#[test]
fn a_key_is_set_between_its_neighbours_and_its_parameter_stays_one() {
    let mut bench = Bench::new(
        r#"Scene(params: {"way": Keys([(0, (0, 0)), (2, (8, 4), EaseIn)])}, nodes: [Rect(name: "r", position: Param("way"))])"#,
    );
    let field = |bench: &Bench| Field::at(&bench.session.player.scene, "r.position").unwrap();
    // `EaseIn` is the square.
    bench.set(vec![field(&bench).toggled_key(1.0, Layout::Vector)]);
    assert_eq!(
        bench.get("way"),
        "Keys([(0, (0, 0)), (1, (2, 1)), (2, (8, 4), EaseIn)])"
    );
    bench.set(vec![field(&bench).assignment_at(2.0, "(9, 9)")]);
    bench.set(vec![field(&bench).toggled_key(0.0, Layout::Vector)]);
    assert_eq!(bench.get("way"), "Keys([(1, (2, 1)), (2, (9, 9), EaseIn)])");
    assert_eq!(bench.get("r.position"), "Param(\"way\")");

    let mut list = KeyList::read(&field(&bench).value).unwrap();
    list.move_key(0, 5.0);
    assert_eq!(list.keys[0].time, 2.0);
}

#[test]
fn a_bar_ends_where_it_is_dragged_to() {
    for node in [
        "Emitter(start: 0.5, lifetime: (0.2, 0.4))",
        "Emitter(lifetime: 4)",
        "Emitter(looping: false, burst_count: 3, lifetime: (0.2, 0.4))",
        "Rect(start: 0.25)",
        "ForceField",
        "Rect(opacity: Keys([(0, 1), (3, 0)]), size: Keys([(0, 1), (1, 9)]))",
        "Arc(surface: (erode: (amount: Keys([(0.1, 0), (0.6, 1)]))))",
    ] {
        let mut bench = Bench::new(&format!(
            "Scene(nodes: [Group(start: 0.25, children: [{node}])])"
        ));
        let bar = |bench: &Bench| Bar::of_node(&bench.session.player.scene, 1);
        bench.set(bar(&bench).ended_at(2.0));
        let ended = bar(&bench);
        assert!(
            (ended.start + ended.length - 2.0).abs() < 2e-3,
            "{node}: {}",
            ended.length
        );
        bench.set(Vec::from_iter(ended.moved_to(1.0)));
        assert_eq!((bar(&bench).start, bar(&bench).length), (1.0, ended.length));
    }
}

#[test]
fn a_picture_from_elsewhere_is_copied_in_and_never_over_another() {
    let (elsewhere, project) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let write = |folder: &tempfile::TempDir, name: &str, bytes: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    };
    let bring_in = |path: &std::path::Path| textures::bring_in(path, project.path());
    let own = write(&project, "art/my spark.PNG", "own");
    write(&project, "spark.png", "first");
    write(&project, ".git/hidden.png", "");
    let other = write(&elsewhere, "spark.png", "second");
    assert_eq!(bring_in(&own).unwrap(), "art/my spark.PNG");
    assert_eq!(bring_in(&other).unwrap(), "spark_2.png");
    assert_eq!(bring_in(&other).unwrap(), "spark_2.png");
    assert2::assert!(bring_in(&write(&elsewhere, "notes.txt", "")).is_err());
    assert_eq!(
        fs::read(project.path().join("spark.png")).unwrap(),
        b"first"
    );
    assert_eq!(
        textures::pictures_in(project.path()),
        ["spark.png", "spark_2.png", "art/my spark.PNG"]
    );
    assert2::assert!(examples::create(&own, None).is_err());
}
