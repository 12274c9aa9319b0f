//! What an output may replace, and when.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

use super::{CLOCK, ffmpeg, probe};
use crate::support::*;

fn dot() -> Vec<u8> {
    png(2, 2, |_, _| [9, 9, 9, 255])
}

/// Runs fxrun with an `ffmpeg` that loses the last bytes of the video that it writes, and reports
/// nothing.
fn run_with_full_disk(folder: &Folder, arguments: &str) -> Ran {
    let script = r#"#!/bin/sh
PATH=${PATH#*:} ffmpeg "$@"
for last; do :; done
case $last in file:*) truncate -s -3 "${last#file:}";; esac
"#;
    folder.write("bin/ffmpeg", script);
    fs::set_permissions(folder.path("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!(
        "{}:{}",
        folder.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    finished(folder.command(FXRUN, arguments).env("PATH", path))
}

#[test]
fn a_video_that_ffmpeg_leaves_unfinished_replaces_nothing() {
    let folder = Folder::with_scene(CLOCK);
    for name in ["a.mp4", "a.mkv", "a.webm", "a.mov"] {
        folder.write(name, "earlier");
        let ran = run_with_full_disk(&folder, &format!("render scene.ron --fps 4 -o {name}"));
        mentions(&ran.err, &[&format!("cannot write {name}"), "unfinished"]);
        assert_eq!((ran.status, folder.text(name).as_str()), (1, "earlier"));
    }
    ffmpeg(&folder, "-f lavfi -i testsrc=s=32x32:r=5:d=0.4 source.mp4");
    let source = fs::read(folder.path("source.mp4")).unwrap();
    assert_eq!(
        run_with_full_disk(
            &folder,
            "apply --effect Blur source.mp4 -o source.mp4 --overwrite"
        )
        .status,
        1
    );
    assert!(
        fs::read(folder.path("source.mp4")).unwrap() == source,
        "the source was changed"
    );
}

#[test]
fn a_flipbook_replaces_its_own_sidecars_and_no_others() {
    let folder = Folder::with_scene(CLOCK);
    let bake = "render scene.ron --sheet 2x1 --godot --alpha split -o hero.png";
    for (name, text) in [
        ("hero.json", r#"{"health": 100}"#),
        (
            "hero.tres",
            "[gd_resource type=\"SpriteFrames\" format=3]\n\n[resource]\nanimations = []\n",
        ),
        ("hero.add.png", "notes"),
    ] {
        folder.write(name, text);
        mentions(
            &folder.refusal(&format!("{bake} --overwrite")),
            &[name, "would be replaced"],
        );
        assert_eq!(
            (folder.text(name).as_str(), folder.names().len()),
            (text, 2)
        );
        fs::remove_file(folder.path(name)).unwrap();
    }
    folder.run(bake);
    folder.run(bake);
}

#[test]
fn no_name_of_an_input_is_written_to() {
    let folder = Folder::with_scene(&small(
        r#"Sprite(texture: "art.png"), Sprite(texture: "f_2.add.png")"#,
    ));
    folder.write("art.png", dot());
    folder.write("f_2.add.png", dot());
    folder.write("other.png", dot());
    symlink("art.png", folder.path("linked.png")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    fs::hard_link(folder.path("art.png"), folder.path("twin.png")).unwrap();
    ffmpeg(&folder, "-f lavfi -i testsrc=s=16x16:r=5:d=0.6 clip.mp4");
    for arguments in [
        "render scene.ron -o linked.png",
        "render scene.ron -o twin.png",
        "render scene.ron -o here/art.png",
        "render scene.ron -o missing/../art.png",
        "render scene.ron --alpha split --frames 0..3 -o f_%d.png",
        "apply scene.ron other.png --alpha split -o f_2.png",
        "apply scene.ron clip.mp4 --alpha split -o f_%d.png",
        "apply scene.ron clip.mp4 -o missing/../clip.mp4",
        "compare art.png other.png --diff missing/../linked.png",
    ] {
        mentions(&folder.refusal(arguments), &["one of the inputs"]);
    }
    symlink("scene.ron", folder.path("scene.png")).unwrap();
    mentions(
        &folder.refusal("render scene.ron -o scene.png --overwrite"),
        &["scene.ron", "another kind"],
    );
    assert!(
        fs::read(folder.path("art.png")).unwrap() == dot(),
        "the input was changed"
    );
    assert2::assert!(!folder.path("f_0.png").exists());
}

#[test]
fn overwrite_does_not_let_one_input_replace_another() {
    let folder = Folder::with_scene("Scene()");
    ["f_1.png", "f_2.png", "a.png", "a.add.png"]
        .into_iter()
        .for_each(|name| folder.write(name, dot()));
    mentions(
        &folder.refusal("apply scene.ron f_1.png f_2.png -o f_%d.png --overwrite"),
        &["f_1.png", "another of the inputs"],
    );
    mentions(
        &folder.refusal("apply scene.ron a.png a.add.png --alpha split -o out"),
        &["both", "a.add.png"],
    );
}

#[test]
fn a_percent_sign_is_a_pattern_only_where_it_is_one() {
    let folder = Folder::with_scene(CLOCK);
    for name in [
        "50%done.png",
        "100%.png",
        "my%20dog.png",
        "%d0%b0.png",
        "50%done.gif",
        "50%done.mp4",
    ] {
        folder.run(&format!("render scene.ron -o out/{name}"));
        assert!(folder.path(&format!("out/{name}")).is_file(), "{name}");
    }
    folder.run("render scene.ron --frames 3..4 -o 50%done_%02d.png");
    assert2::assert!(folder.path("50%done_03.png").is_file());

    // An input's name is never one.
    folder.write("a_%d.png", dot());
    fs::copy(folder.path("out/50%done.mp4"), folder.path("b_%03d.mp4")).unwrap();
    folder.run("apply --effect Blur a_%d.png b_%03d.mp4 -o out");
    assert2::assert!(
        folder.path("out/a_%d.png").is_file() && folder.path("out/b_%03d.mp4").is_file()
    );
    folder.run("apply --effect Blur a_%d.png -o still.mp4");
    assert_eq!(probe(&folder, "still.mp4")[0]["width"], 2);
}
