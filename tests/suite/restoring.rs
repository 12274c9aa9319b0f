//! Unfrozen edits outlive the program, until they are frozen or reverted.

use std::{fs, os::unix::fs::symlink};

use crate::support::*;

const NODES: &str =
    "Rect(name: \"a\", size: 10), Rect(name: \"b\", size: 20), Ellipse(effects: [Blur(), Glow()])";

fn start(folder: &Folder, arguments: &str) -> Running {
    folder.start(folder.command(FXRUN, &format!("scene.ron --headless {arguments}")))
}

fn ctl(folder: &Folder, line: &str) -> String {
    folder
        .run(&format!("ctl scene.ron {line}"))
        .out
        .trim()
        .into()
}

fn quit(folder: &Folder, mut running: Running) {
    ctl(folder, "quit");
    assert2::assert!(running.0.wait().unwrap().success());
}

fn journal_files(folder: &Folder) -> Vec<std::path::PathBuf> {
    fs::read_dir(folder.state.path().join("fxrun/edits"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn edits_outlive_quitting_and_any_number_of_crashes_until_they_are_frozen() {
    let folder = Folder::with_scene(&small(NODES));
    let first = start(&folder, "");
    ctl(&folder, "set a.size=11");
    quit(&folder, first);
    mentions(&folder.text("log"), &["1 unfrozen edit;", "--restore"]);
    let second = start(&folder, "");
    ctl(&folder, "set b.size=22");
    drop(second);
    drop(start(&folder, ""));
    let restored = start(&folder, "--restore");
    assert_eq!(folder.json("ctl scene.ron inspect --json")["edits"], 2);
    drop(restored);

    let _last = start(&folder, "--restore");
    ctl(&folder, "freeze");
    assert_eq!(
        folder.text("scene.ron"),
        small(&NODES.replace("10", "11").replace("20", "22"))
    );
    assert_eq!(journal_files(&folder).len(), 0);
}

#[test]
fn reverting_gives_the_edits_up() {
    let folder = Folder::with_scene(&small(NODES));
    let _running = start(&folder, "");
    ctl(&folder, "set a.size=11");
    assert2::assert!(!journal_files(&folder).is_empty());
    ctl(&folder, "revert");
    assert2::assert!(journal_files(&folder).is_empty());
}

#[test]
fn restored_edits_wait_out_a_typo_and_find_their_things_in_a_changed_file() {
    let folder = Folder::with_scene(&small(NODES));
    let first = start(&folder, "");
    for line in [
        "set nodes.2.effects.1.intensity=0.5",
        "add nodes.2 Outline()",
        "set nodes.2.effects.2.thickness=3",
        "set a.size=11",
    ] {
        ctl(&folder, line);
    }
    drop(first);
    folder.write("scene.ron", "Scene(");
    let second = start(&folder, "--restore");
    quit(&folder, second);

    let _third = start(&folder, "--restore");
    folder.write(
        "scene.ron",
        small("Ellipse(effects: [Glow(), Wave(), Blur()]), Rect(name: \"b\", size: 20)"),
    );
    eventually("the reload", || folder.text("log").contains("reloaded"));
    assert_eq!(
        ctl(&folder, "get nodes.0.effects"),
        "[Glow(intensity: 0.5), Wave, Blur, Outline(thickness: 3)]"
    );
    let waiting = "`set a.size=11` is kept but not applied: the node `a` is not in the scene";
    mentions(&ctl(&folder, "inspect"), &[waiting]);
    mentions(&folder.text("log"), &[waiting]);
    ctl(&folder, "freeze");
    assert2::assert!(!journal_files(&folder).is_empty());
    ctl(&folder, "revert --unplaced");
    assert2::assert!(journal_files(&folder).is_empty());
}

#[test]
fn a_journal_that_cannot_be_read_is_named_and_left() {
    let folder = Folder::with_scene(&small(NODES));
    let first = start(&folder, "");
    ctl(&folder, "set a.size=11");
    drop(first);
    let journal = journal_files(&folder)
        .into_iter()
        .find(|path| path.extension().unwrap() == "json")
        .unwrap();
    fs::write(&journal, "{").unwrap();
    let second = start(&folder, "--restore");
    quit(&folder, second);
    mentions(
        &folder.text("log"),
        &["cannot read the edits", journal.to_str().unwrap()],
    );
    assert2::assert!(journal.exists());
}

#[test]
fn ctl_and_the_journal_follow_a_link_that_is_pointed_elsewhere() {
    let folder = Folder::with_scene("");
    folder.write("one.ron", "Scene(seed: 1)");
    folder.write("two.ron", "Scene(seed: 2)");
    let point_at = |target: &str| {
        symlink(target, folder.path("new")).unwrap();
        fs::rename(folder.path("new"), folder.path("scene.ron")).unwrap();
    };
    point_at("one.ron");
    let first = start(&folder, "");
    ctl(&folder, "set duration=7");
    point_at("two.ron");
    eventually("the other scene", || {
        folder.try_run("ctl scene.ron get seed").out == "2\n"
    });
    mentions(
        &folder.refusal("ctl one.ron get seed"),
        &["no fxrun is running"],
    );
    drop(first);
    let _second = start(&folder, "--restore");
    assert_eq!(ctl(&folder, "get duration"), "7");
}
