//! Making an effect in the window.

use std::{fs, path::Path};

use crate::support::*;

const WINDOW: &str = "--size 1280x720 --paused --inspector";

/// The middle of the picture, and its pixels for each unit of a scene that is so high.
fn picture(desk: &Desk, height: f32) -> ((u32, u32), f32) {
    let [left, top, right, bottom] = desk.rect_of("picture");
    let pixels_per_unit = (right - left).min(bottom - top) as f32 / height;
    (desk.middle_of("picture"), pixels_per_unit)
}

fn x_of_time(desk: &Desk, time: f32, duration: f32) -> u32 {
    let [left, _, right, _] = desk.rect_of("ruler");
    (left as f32 + (right - left) as f32 * time / (1.1 * duration)).round() as u32
}

#[test]
fn an_eroding_arc_with_sparks_is_built_keyed_frozen_and_exported_with_the_pointer() {
    let folder = Folder::with_scene("");
    fs::remove_file(folder.path("scene.ron")).unwrap();
    let desk = Desk::open_in(folder, "--paused", "1");
    assert2::assert!(desk.has("campfire"));
    desk.press(&["An empty scene", "+ Add", "arc"]);
    desk.enter("duration", 0.8);

    desk.enter("arc.sweep#1", 160.0);
    desk.press(&["key arc.sweep"]);
    desk.enter("time", 0.2);
    desk.enter("arc.sweep#1", -60.0);
    desk.choose_from_menu_of("key arc.sweep 1", "EaseOut");

    desk.press(&[
        "arc.surface",
        "arc.surface.erode",
        "arc.surface.erode.texture",
        "Streaks",
    ]);
    desk.enter("arc.surface.erode.amount#1", 0.1);
    desk.press(&["key arc.surface.erode.amount"]);
    desk.enter("time", 0.5);
    desk.enter("arc.surface.erode.amount#1", 1.0);
    let (x, y) = desk.middle_of("key arc.surface.erode.amount 1");
    desk.drag((x, y), (x_of_time(&desk, 0.7, 0.8), y));

    desk.press(&["+ Add", "sparks"]);
    let (x, y) = desk.middle_of("bar sparks");
    let tenth = x_of_time(&desk, 0.1, 0.8) - x_of_time(&desk, 0.0, 0.8);
    desk.drag((x, y), (x + tenth, y));
    desk.enter("sparks.position", 170.0);
    desk.press(&["Freeze"]);
    assert_eq!(
        desk.folder.text("scene.ron"),
        r#"Scene(
    display: (curve: Neutral),
    duration: 0.8,
    nodes: [
        Arc(name: "arc", radius: 180, width: 70, sweep: Keys([(0, (160, 160)), (0.2, (160, -60), EaseOut)]),
            width_curve: [(0, 0), (0.7, 1, EaseOut), (1, 0, EaseIn)], color: (0.1, 0.6, 2), blend: Additive,
            surface: (erode: (texture: Streaks, amount: Keys([(0.2, 0.1), (0.7, 1)])))),
        Emitter(name: "sparks", looping: false, burst_count: 60, lifetime: (0.3, 0.7), shape: Circle(radius: 10), speed: (300, 1100),
            damping: 4, gravity: (0, -400), start_size: (6, 10), end_size: 2, stretch: 0.05, start_color: (6, 3, 0.8),
            end_color: (3, 0.3, 0.05, 0), start: 0.1, position: (170, 0)),
    ],
)
"#
    );
    desk.folder.run("fmt --check scene.ron");

    desk.press(&["Export…"]);
    desk.enter("export Columns, rows#1", 2.0);
    eventually("the preview", || {
        desk.has("The preview, and all its frames")
    });
    desk.press(&["Start the export"]);
    eventually("the export", || {
        desk.has("Wrote scene_sheet.png and scene_sheet.json")
    });
    let exported = desk.folder.picture("scene_sheet.png");
    assert2::assert!(
        (exported.width, exported.height) == (6 * 256, 2 * 256) && exported.sum(3) > 0.0
    );
    let controls = desk.controls();
    let (line, _) = controls
        .iter()
        .find(|(name, _)| name.starts_with("fxrun render"))
        .unwrap();
    fs::remove_file(desk.folder.path("scene_sheet.png")).unwrap();
    let mut shell = desk.folder.command("/bin/sh", "-c");
    let ran = finished(
        shell
            .arg(line)
            .env("PATH", Path::new(FXRUN).parent().unwrap()),
    );
    assert_eq!(ran.status, 0, "{line}\n{}", ran.err);
    assert_eq!(
        desk.folder
            .picture("scene_sheet.png")
            .largest_gap(&exported),
        0.0
    );

    desk.press(&["Close"]);
    desk.enter("time", 0.3);
    desk.act_in_turn(&["key i"]);
    desk.folder.run("render scene.ron --time 0.3 -o still.png");
    let still = desk.folder.picture("still.png");
    assert2::assert!(still.sum(2) > 100_000.0);
    eventually("the window to show the same", || {
        desk.screen().largest_gap(&still) <= 1.0
    });
}

const SHAPES: &str = r#"Scene(size: (400, 400), duration: 2, nodes: [
    Rect(name: "wall", size: 300, color: "blue"),
    // It has a hole.
    Ellipse(name: "ring", size: 200, stroke: 30, color: "lime"),
    Group(name: "pack"),
])
"#;

#[test]
fn nodes_are_picked_soloed_dragged_renamed_and_pasted() {
    let desk = Desk::open(SHAPES, WINDOW, "1");
    let ((x, y), scale) = picture(&desk, 400.0);
    let (on_ring, in_hole) = (x - (100.0 * scale) as u32, x - (50.0 * scale) as u32);
    desk.click(in_hole, y + 20);
    assert2::assert!(desk.has("wall.size"));
    desk.click(on_ring, y + 10);
    assert2::assert!(desk.has("ring.stroke"));
    desk.act("sleep 0.5");
    desk.click(on_ring, y + 10);
    assert2::assert!(desk.has("wall.size"));

    desk.press(&["Solo ring"]);
    desk.shows(in_hole, y + 20, [0.0, 0.0, 0.0, 255.0]);
    desk.shows(on_ring, y + 10, [0.0, 255.0, 0.0, 255.0]);
    desk.reports("edits", 0);
    desk.press(&["Solo ring"]);
    desk.shows(in_hole, y + 20, [0.0, 0.0, 255.0, 255.0]);

    desk.drag(desk.middle_of("node ring"), desk.middle_of("node pack"));
    let (x, y) = desk.middle_of("node wall");
    desk.drag(desk.middle_of("node pack"), (x, y - 8));
    desk.choose_from_menu_of("node ring", "Rename");
    desk.type_in("halo");
    desk.act_in_turn(&["key ctrl+c"]);
    desk.press(&["node wall"]);
    desk.act_in_turn(&["key ctrl+v", "key ctrl+d"]);
    desk.press(&["node wall"]);
    desk.act_in_turn(&["key Delete", "key ctrl+s"]);
    assert_eq!(
        desk.folder.text("scene.ron"),
        r#"Scene(size: (400, 400), duration: 2, nodes: [
    Group(name: "pack", children: [
        // It has a hole.
        Ellipse(name: "halo", size: 200, stroke: 30, color: "lime"),
    ]),
    // It has a hole.
    Ellipse(name: "halo_2", size: 200, stroke: 30, color: "lime"),
    // It has a hole.
    Ellipse(name: "halo_3", size: 200, stroke: 30, color: "lime"),
])
"#
    );
    desk.act_in_turn(&["key --repeat 6 ctrl+z"]);
    assert_eq!(desk.folder.text("scene.ron"), SHAPES);
}

#[test]
fn a_field_takes_another_form_and_its_curve_and_the_loop_are_dragged() {
    let desk = Desk::open(SHAPES, WINDOW, "1");
    desk.press(&[
        "node ring",
        "menu ring.stroke",
        "Sine",
        "menu ring.color",
        "Param",
    ]);
    assert_eq!(desk.get("ring.stroke"), "Sine(center: 30, amplitude: 10)");
    assert_eq!(
        [desk.get("ring.color"), desk.get("ring_color")],
        ["Param(\"ring_color\")", "\"lime\""]
    );

    desk.press(&["Search the fields"]);
    desk.type_in("posi");
    assert2::assert!(!desk.has("ring.size"));
    desk.press(&["key ring.position"]);
    desk.enter("time", 1.0);
    desk.enter("ring.position#1", 100.0);
    desk.press(&["Curves"]);
    let (x, y) = desk.middle_of("point ring.position 1 0");
    let (_, y_of_100) = desk.middle_of("point ring.position 1 1");
    desk.drag((x, y), (x_of_time(&desk, 1.5, 2.0), y.midpoint(y_of_100)));
    assert_eq!(desk.get("ring.position.0.1.0"), "1.5");
    near_all(desk.numbers("ring.position.0.1.1"), [50.0, 100.0], 2.0);

    desk.press(&["Bars"]);
    let (x, y) = desk.middle_of("end wall");
    desk.drag((x, y), (x_of_time(&desk, 0.5, 2.0), y));
    assert_eq!(desk.get("wall.opacity"), "Keys([(0.4, 1), (0.5, 0)])");

    for (end, time) in [("loop start", 0.4), ("loop end", 0.6)] {
        let (x, y) = desk.middle_of(end);
        desk.drag((x, y), (x_of_time(&desk, time, 2.0), y));
    }
    desk.press(&["Play"]);
    desk.act_in_turn(&["sleep 0.5"]);
    desk.press(&["Pause"]);
    let time = desk.folder.json("ctl scene.ron inspect --json")["time"]
        .as_f64()
        .unwrap();
    assert!((0.4..0.6).contains(&time), "{time}");
}

#[test]
fn handles_move_turn_and_scale_in_perspective_and_set_keys() {
    let ron = r#"Scene(size: (400, 400), camera: (position: (0, 10, 10), look_at: (0, 0, 0)), nodes: [
        Mesh(name: "m", model: Cube, scale: Keys([(0, 1)]))])"#;
    let desk = Desk::open(ron, &format!("{WINDOW} --time 1"), "1");
    desk.press(&["node m", "Grid"]);
    let (_, pixels_per_height) = picture(&desk, 1.0);
    let height_in_view = 2.0 * 200_f32.sqrt() * 22.5_f32.to_radians().tan();
    desk.pull("move x", 100, 30);
    let x = 100.0 * height_in_view / pixels_per_height;
    near_all(desk.numbers("m.position"), [x, 0.0], 0.05);
    desk.act_in_turn(&["key ctrl+z"]);
    desk.pull("move z", 0, 40);
    let position = desk.numbers("m.position");
    assert!(
        position[..2] == [0.0; 2] && position[2] > 1.0,
        "{position:?}"
    );
    desk.act_in_turn(&["key ctrl+z", "key 3"]);

    desk.pull("scale x", 72, 0);
    assert_eq!(desk.get("m.scale"), "Keys([(0, 1), (1, (2, 1, 1))])");

    desk.press(&["Turn"]);
    let ((x, y), _) = picture(&desk, 1.0);
    // The z ring's knob, a quarter turn counter-clockwise about the middle.
    let (knob_x, knob_y) = desk.middle_of("turn z");
    let (right, up) = (knob_x - x, y - knob_y);
    desk.drag((knob_x, knob_y), (x - up, y - right));
    near_all(desk.numbers("m.rotation"), [90.0], 2.0);
}

#[test]
fn the_live_tab_is_of_the_last_save_and_an_export_can_be_cancelled() {
    let desk = Desk::open(
        &small("Emitter(name: \"first\")"),
        &format!("{WINDOW} --time 1"),
        "1",
    );
    desk.press(&["Live"]);
    eventually("the count", || desk.has("10 / 50") || desk.has("11 / 50"));
    let nodes = "Emitter(name: \"e\", burst_count: 7, looping: false, trail: ()), PostProcess(name: \"dusk\", display: ())";
    desk.folder.write("scene.ron", small(nodes));
    eventually("the save", || desk.has("node dusk"));
    assert2::assert!(desk.has("dusk") && !desk.has("first"));
    eventually("the new count", || desk.has("7 / 7"));

    desk.press(&["Export…", "GIF"]);
    desk.enter("export Duration", 100_000.0);
    desk.press(&["Start the export", "Cancel"]);
    eventually("the end", || desk.has("Cancelled"));
    assert_eq!(desk.folder.names(), ["log", "scene.ron"]);
}
