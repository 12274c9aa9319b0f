//! `fxrun ctl`'s changes to the tree, what they freeze to, and `fxrun fmt`.

use crate::support::*;

const SCENE: &str = r#"Scene(
    params: {"who": "stars"},
    nodes: [
        // The shells.
        Emitter(name: "shells", lifetime: 1, sub_emitters: [(emitter: "stars")]), // They burst.
        Group(name: "sky", children: [
            // The stars.
            Emitter(name: "stars", burst_count: 9,
                lifetime: 2), // Many.
            Rect(size: 3),
        ]),
        ForceField(targets: [Param("who"), "shells"]),
    ],
)
"#;

struct Live {
    folder: Folder,
    _running: Running,
}

impl Live {
    fn of(folder: Folder) -> Self {
        Self {
            _running: folder.start(folder.command(FXRUN, "scene.ron --headless")),
            folder,
        }
    }

    fn new(ron: &str) -> Self {
        Self::of(Folder::with_scene(ron))
    }

    #[track_caller]
    fn ctl(&self, line: &str) -> String {
        let ran = self.folder.run(&format!("ctl scene.ron {line}"));
        ran.out.trim_end().into()
    }

    #[track_caller]
    fn frozen(&self) -> String {
        self.ctl("freeze");
        self.folder.text("scene.ron")
    }
}

#[test]
fn a_moved_node_takes_its_comments_and_its_line_breaks_along() {
    let live = Live::new(SCENE);
    live.ctl("set stars.lifetime=3");
    live.ctl("move stars scene --before shells");
    assert_eq!(live.ctl("move nodes.3 shells"), "shells.children.0");
    live.ctl("move shells sky");
    assert_eq!(
        live.frozen(),
        r#"Scene(
    params: {"who": "stars"},
    nodes: [
        // The stars.
        Emitter(name: "stars", burst_count: 9,
            lifetime: 3), // Many.
        Group(name: "sky", children: [
            Rect(size: 3),
            // The shells.
            Emitter(name: "shells", lifetime: 1, sub_emitters: [(emitter: "stars")], children: [
                ForceField(targets: [Param("who"), "shells"]),
            ]), // They burst.
        ]),
    ],
)
"#
    );
    mentions(
        &live.folder.refusal("ctl scene.ron move sky shells"),
        &["into itself"],
    );
    mentions(
        &live
            .folder
            .refusal("ctl scene.ron move stars scene --before shells"),
        &["not a child"],
    );
}

#[test]
fn a_move_follows_its_node_and_its_destination_through_a_save() {
    let live = Live::new("Scene(nodes: [Rect(size: 1), Group(order: 7), Ellipse(size: 2)])");
    live.ctl("move nodes.2 nodes.1");
    live.ctl("set nodes.1.children.0.order=4");
    let saved = "Scene(nodes: [Blob, Rect(size: 1), Group(order: 7), Ellipse(size: 3)])";
    live.folder.write("scene.ron", saved);
    mentions(
        &live.frozen(),
        &["Rect(size: 1), Group(order: 7, children: [\n    Ellipse(size: 3, order: 4),\n])])"],
    );
}

#[test]
fn a_new_name_reaches_all_that_use_the_old_one() {
    let live = Live::new(SCENE);
    live.ctl("rename stars embers");
    live.ctl("rename sky.children.1 card");
    for (name, why) in [
        ("who", "taken"),
        ("sky", "taken"),
        ("seed", "taken"),
        ("a.b", "must not"),
    ] {
        mentions(
            &live
                .folder
                .refusal(&format!("ctl scene.ron rename shells {name}")),
            &[why],
        );
    }
    let renamed = SCENE.replace("\"stars\"", "\"embers\"");
    assert_eq!(
        live.frozen(),
        renamed.replace("Rect(", "Rect(name: \"card\", ")
    );
}

#[test]
fn an_include_is_renamed_in_the_paths_through_it_and_its_own_nodes_are_refused() {
    let ron = small(
        r#"Include(name: "part", file: "part.ron"), Emitter(seek: (node: "part/inner")), Rect(effects: [Mask(node: "part")])"#,
    );
    let folder = Folder::with_scene(&ron);
    folder.write("part.ron", small("Rect(name: \"inner\")"));
    let live = Live::of(folder);
    mentions(
        &live.folder.refusal("ctl scene.ron duplicate part/inner"),
        &["part.ron"],
    );
    live.ctl("rename part piece");
    assert_eq!(
        live.frozen(),
        ron.replace("\"part\"", "\"piece\"")
            .replace("part/", "piece/")
    );
}

#[test]
fn a_duplicate_has_new_names_and_uses_its_own_parts() {
    let live = Live::new(SCENE);
    live.ctl("move shells sky --before stars");
    assert_eq!(live.ctl("duplicate sky"), "sky_2");
    assert_eq!(
        live.ctl("get shells_2.sub_emitters.0.emitter"),
        "\"stars_2\""
    );
    assert_eq!(live.ctl("get nodes.1.name"), "\"sky_2\"");
    assert_eq!(
        live.ctl("copy stars_2"),
        "// The stars.\nEmitter(name: \"stars_2\", burst_count: 9,\n    lifetime: 2) // Many."
    );
    assert_eq!(
        live.ctl("paste scene Rect,Blob(name:\"sky\"), --before sky"),
        "rect"
    );
    assert_eq!(live.ctl("get nodes.1.name"), "\"sky_3\"");
    mentions(
        &live.folder.refusal("ctl scene.ron paste scene 12"),
        &["only nodes and effects"],
    );
    assert_eq!(live.frozen().matches("// The stars.").count(), 2);
}

#[test]
fn nodes_added_to_an_empty_scene_are_laid_out_as_fmt_would() {
    let live = Live::new("Scene()\n");
    live.ctl("paste scene Group");
    live.ctl("add group Blob(name:\"b\")");
    live.ctl("set duration=2 group.rotation=5");
    let keys: Vec<_> = (0..14).map(|time| format!("({time},100)")).collect();
    live.ctl(&format!(
        "set b.radius=Keys([{}]) b.order=1",
        keys.join(",")
    ));
    assert_eq!(
        live.frozen(),
        r#"Scene(
    duration: 2,
    nodes: [
        Group(name: "group", rotation: 5, children: [
            Blob(name: "b",
                radius: Keys([(0, 100), (1, 100), (2, 100), (3, 100), (4, 100), (5, 100), (6, 100), (7, 100), (8, 100), (9, 100), (10, 100),
                    (11, 100), (12, 100), (13, 100)]),
                order: 1),
        ]),
    ],
)
"#
    );
    live.folder.run("fmt --check scene.ron");
}

#[test]
fn undo_goes_back_past_a_freeze_but_never_over_a_save() {
    let live = Live::new(SCENE);
    live.ctl("set seed=1");
    live.ctl("remove nodes.2");
    let both = live.frozen();
    live.ctl("undo");
    assert_eq!(
        live.folder.text("scene.ron"),
        SCENE.replace("    nodes", "    seed: 1,\n    nodes")
    );
    live.ctl("redo");
    assert_eq!(live.folder.text("scene.ron"), both);
    let saved = format!("// Mine.\n{both}");
    live.folder.write("scene.ron", &saved);
    mentions(
        &live.folder.refusal("ctl scene.ron undo"),
        &["has been saved"],
    );
    assert_eq!(live.folder.text("scene.ron"), saved);
}

#[test]
fn fmt_keeps_comments_line_ends_and_the_mark_and_leaves_a_broken_file() {
    let messy = "// Top.\nScene( size:( 8,8, ),nodes : [Rect( ),\n\n\n  Blob(radius:1 ,   // Why.\ncolor:\"red\" /* x */) ] )";
    let tidy = "// Top.\nScene(\n    size: (8, 8),\n    nodes: [\n        Rect(),\n\n        Blob(radius: 1,   // Why.\n            color: \"red\" /* x */),\n    ],\n)\n";
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let folder = Folder::with_scene(messy);
    folder.write("my scene.RON", on_windows(messy));
    folder.write("broken.ron", "Scene(size: (1 1))");

    let checked = folder.try_run("fmt --check scene.ron");
    assert_eq!((checked.status, &*checked.out), (1, "scene.ron\n"));
    assert_eq!(folder.text("scene.ron"), messy);
    let mut piped = folder.command(FXRUN, "fmt -");
    piped.stdin(std::fs::File::open(folder.path("scene.ron")).unwrap());
    assert_eq!(finished(&mut piped).out, tidy);

    mentions(
        &folder.refusal("fmt broken.ron scene.ron my~scene.RON"),
        &["broken.ron:1:", "comma"],
    );
    assert_eq!(folder.text("broken.ron"), "Scene(size: (1 1))");
    assert_eq!(folder.text("scene.ron"), tidy);
    assert_eq!(folder.text("my scene.RON"), on_windows(tidy));
    assert_eq!(folder.run("fmt --check scene.ron my~scene.RON").out, "");
}
