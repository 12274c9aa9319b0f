//! The real window, under Xvfb, with real key and pointer events.

use std::process::Stdio;

use crate::support::*;

const RED: [f32; 4] = [255.0, 0.0, 0.0, 255.0];
const GREEN: [f32; 4] = [0.0, 255.0, 0.0, 255.0];
const GREY: [f32; 4] = [128.0, 128.0, 128.0, 255.0];

fn flat(color: &str) -> String {
    format!("Scene(size: (400, 300), background: \"{color}\")")
}

#[test]
fn saves_show_at_once_and_a_broken_one_keeps_the_last_good_scene() {
    let desk = Desk::open(
        "Scene(size: (400, 300), nodes: [Sprite(texture: \"gone.png\")])",
        "--size 400x300",
        "1",
    );
    let has_notice = || {
        desk.screen()
            .pixels
            .iter()
            .filter(|pixel| {
                pixel[0] > 200.0 && pixel[1] > 80.0 && pixel[1] < 130.0 && pixel[2] < 120.0
            })
            .count()
            > 300
    };
    eventually("the error at the start", has_notice);
    desk.folder.write("scene.ron", flat("#808080"));
    desk.shows(5, 5, GREY);
    desk.folder.write("scene.ron", flat("lime"));
    desk.shows(200, 290, GREEN);
    desk.folder
        .write("scene.ron", flat("red").replace("),", ")"));
    eventually("the error in the window", has_notice);
    mentions(&desk.folder.text("log"), &["missing comma"]);
    desk.shows(200, 290, GREEN);
    desk.folder.write("scene.ron", flat("red"));
    desk.shows(5, 5, RED);
    assert2::assert!(!has_notice());
}

#[test]
fn keys_pause_step_and_restart_and_any_size_is_survived() {
    let mut desk = Desk::open(&flat("red"), "--paused --time 1", "1");
    desk.act("key Right Right Right Left");
    desk.reports("time", 1.033333333);
    desk.act("key r");
    desk.reports("time", 0.0);
    desk.act("key space");
    desk.reports("paused", false);
    for size in ["1 1", "900 1", "600 500"] {
        desk.act(&format!("search --name fxrun windowsize --sync {size}"));
        desk.folder.run("ctl scene.ron play");
    }
    desk.act("search --name fxrun windowunmap --sync windowmap --sync windowfocus");
    desk.shows(599, 499, RED);
    desk.folder.run("ctl scene.ron set background=\"lime\"");
    desk.shows(599, 499, GREEN);
    desk.act("key q");
    eventually("the question", || desk.screen().pixel(300, 250) != GREEN);
    desk.act("key f");
    assert2::assert!(
        desk.fxrun.0.wait().unwrap().success() && desk.folder.text("scene.ron") == flat("lime")
    );
}

#[test]
fn framing_and_the_pointer_agree_at_every_scale_factor() {
    let ron = "Scene(size: (400, 300), background: \"#808080\", nodes: [Rect(size: 8, position: (100, 50), color: \"red\")])";
    for scale in [1.0, 1.5, 2.0] {
        let desk = Desk::open(ron, "--paused", &scale.to_string());
        let at = |x: f32, y: f32| ((x * scale) as u32, (y * scale) as u32);
        let shows = |(x, y): (u32, u32), color| desk.shows(x, y, color);
        shows(at(300.0, 100.0), RED);
        shows(at(399.0, 299.0), GREY);
        desk.drag(at(300.0, 100.0), at(100.0, 200.0));
        shows(at(100.0, 200.0), RED);
        // Zooming keeps what is under the pointer there.
        desk.act("click --repeat 8 --delay 5 4");
        [at(88.0, 188.0), at(112.0, 212.0)]
            .into_iter()
            .for_each(|point| shows(point, RED));
        desk.act("key 0");
        shows(at(300.0, 100.0), RED);
    }
}

#[test]
fn dragging_a_slider_and_a_gizmo_then_freezing_changes_just_those_values() {
    let ron = "// keep me\nScene(size: (420, 564), nodes: [\n    Emitter(name: \"e\", rate: 20,  start_size: 4, position: (0, -100)), // me too\n])\n";
    let desk = Desk::open(ron, "--size 1000x600 --paused --inspector", "1");
    desk.press(&["node e"]);
    desk.pull("e.rate", 46, 0);
    let rate = desk.get("e.rate");
    assert!(rate.parse::<f32>().unwrap() > 30.0, "{rate}");
    desk.act("key ctrl+z");
    desk.reports("edits", 0);
    desk.act("key ctrl+y");
    desk.reports("edits", 1);
    desk.press(&["Freeze"]);
    eventually("the file to change", || {
        desk.folder.text("scene.ron") != ron
    });
    assert_eq!(
        desk.folder.text("scene.ron"),
        ron.replace("20,  ", &format!("{rate},  "))
    );

    let [_, top, _, bottom] = desk.rect_of("picture");
    let units_per_pixel = 564.0 / (bottom - top) as f32;
    desk.pull("move", 50, -100);
    let wanted = [50.0 * units_per_pixel, 100.0 * units_per_pixel - 100.0];
    near_all(desk.numbers("e.position"), wanted, 1.0);
}

#[test]
fn the_inspector_keeps_working_beside_curves_and_gradients() {
    let ron = r#"Scene(nodes: [Emitter(rate: 20, size_curve: [(0, 1), (1, 0)], color_gradient: [(0, "red"), (1, "blue")])])"#;
    let desk = Desk::open(ron, "--size 1000x600 --paused --inspector", "1");
    desk.press(&["node nodes.0"]);
    desk.pull("nodes.0.rate", 46, 0);
    desk.reports("edits", 1);
    desk.press(&["gradient nodes.0.color_gradient"]);
    // Half of the light of each.
    let halfway = r##"[(0, "red"), (0.5, "#bc00bc"), (1, "blue")]"##;
    assert_eq!(desk.get("nodes.0.color_gradient"), halfway);
    desk.choose_from_menu_of("point nodes.0.size_curve 1 0", "Bounce");
    assert_eq!(desk.get("nodes.0.size_curve"), "[(0, 1), (1, 0, Bounce)]");
}

#[test]
fn shortcuts_work_on_a_cyrillic_layout() {
    const KEY_CODE_OF_R: &str = "27";
    const KEY_CODE_OF_S: &str = "39";
    let desk = Desk::open(&flat("red"), "--paused --time 1", "1");
    // The test keyboard brings its own layout with its first key, so that comes before the switch.
    desk.act("key Right");
    desk.reports("time", 1.016666667);
    assert_eq!(
        finished(
            desk.folder
                .command("setxkbmap", "ru")
                .env("DISPLAY", &desk.display)
        )
        .status,
        0
    );
    desk.act(&format!("key {KEY_CODE_OF_R}"));
    desk.reports("time", 0.0);
    desk.folder.run("ctl scene.ron set background=\"lime\"");
    desk.act(&format!(
        "keydown Control_L key {KEY_CODE_OF_S} keyup Control_L"
    ));
    eventually("the freeze", || {
        desk.folder.text("scene.ron") == flat("lime")
    });
}

#[test]
fn the_inspector_pastes_from_other_programs() {
    let desk = Desk::open(
        "Scene(nodes: [Emitter(name: \"e\", rate: 20)])",
        "--size 1000x600 --paused --inspector",
        "1",
    );
    desk.folder.write("copied", "345");
    let mut owner = desk
        .folder
        .command("xclip", "-quiet -selection clipboard copied");
    let _owner = Running(
        owner
            .env("DISPLAY", &desk.display)
            .stderr(Stdio::null())
            .spawn()
            .expect("`tools/test` installs xclip"),
    );
    desk.press(&["node e", "e.rate#1"]);
    desk.act_in_turn(&["key ctrl+a", "key ctrl+v", "key Return"]);
    eventually("the pasted rate", || {
        desk.folder.run("ctl scene.ron get e.rate").out == "345\n"
    });
}

#[test]
fn discarding_on_close_gives_the_edits_up_and_a_waiting_edit_is_shown() {
    let ron = "Scene(size: (400, 300), background: \"lime\", nodes: [Rect(name: \"a\", size: 1)])";
    let mut desk = Desk::open(ron, "--paused", "1");
    desk.folder.run("ctl scene.ron set a.size=2 seed=3");
    desk.shows(390, 4, GREEN);
    desk.folder.write("scene.ron", flat("lime"));
    eventually("the notice", || desk.screen().pixel(390, 4) != GREEN);
    desk.act("key q");
    eventually("the question", || desk.screen().pixel(200, 290) != GREEN);
    desk.act("key d");
    assert2::assert!(desk.fxrun.0.wait().unwrap().success());
    assert_eq!(
        std::fs::read_dir(desk.folder.state.path().join("fxrun/edits"))
            .unwrap()
            .count(),
        0
    );
}
