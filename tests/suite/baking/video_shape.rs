//! A video's shape, timing, sound and subtitles through `fxrun apply`.

use std::fs;

use super::{ffmpeg, probe};
use crate::support::*;

const CLIP: &str = "-f lavfi -i testsrc=s=64x48:r=10:d=0.5,format=yuv420p";

fn frame_times(folder: &Folder, name: &str) -> Vec<f32> {
    let listed = folder.tool(
        "ffprobe",
        &format!(
            "-v error -select_streams v -show_entries frame=pts_time -of default=nw=1:nk=1 {name}"
        ),
    );
    listed
        .out
        .lines()
        .filter_map(|time| time.parse().ok())
        .collect()
}

#[test]
fn oblong_pixels_keep_the_shape_of_the_picture() {
    let folder = Folder::with_scene("Scene()");
    ffmpeg(&folder, &format!("{CLIP} -vf setsar=3/2 in.mp4"));
    for name in ["out.mp4", "out.webm", "out.mov"] {
        folder.run(&format!("apply scene.ron in.mp4 -o {name}"));
        assert_eq!(
            probe(&folder, name)[0]["display_aspect_ratio"],
            "2:1",
            "{name}"
        );
    }
    folder.run("apply scene.ron in.mp4 -o f_%d.png");
    assert_eq!(
        (
            folder.picture("f_0.png").width,
            folder.picture("f_0.png").height
        ),
        (96, 48)
    );

    // The track header's matrix, turned by a quarter.
    let matrix = |a: i32, b: i32| {
        [a << 16, b << 16, 0, -b << 16, a << 16]
            .map(i32::to_be_bytes)
            .concat()
    };
    let mut file = fs::read(folder.path("in.mp4")).unwrap();
    let at = file
        .windows(20)
        .rposition(|bytes| bytes == matrix(1, 0))
        .unwrap();
    file[at..at + 20].copy_from_slice(&matrix(0, 1));
    folder.write("turned.mp4", file);
    folder.run("apply scene.ron turned.mp4 -o out.mp4");
    assert_eq!(probe(&folder, "out.mp4")[0]["display_aspect_ratio"], "1:2");
}

#[test]
fn every_frame_of_a_variable_rate_keeps_its_time() {
    let folder = Folder::with_scene("Scene()");
    ffmpeg(
        &folder,
        "-f lavfi -i testsrc=s=64x48:r=100:d=1 -vf select=lt(n\\,4)+eq(n\\,50)+gt(n\\,97) -fps_mode vfr in.mkv",
    );
    let times = [0.0, 0.01, 0.02, 0.03, 0.5, 0.98, 0.99];
    for name in ["out.mp4", "out.webm", "out.mov"] {
        folder.run(&format!("apply scene.ron in.mkv -o {name}"));
        assert_eq!(frame_times(&folder, name), times, "{name}");
        let seconds = folder
            .tool(
                "ffprobe",
                &format!("-v error -show_entries format=duration -of csv=p=0 {name}"),
            )
            .out;
        assert_eq!(seconds.trim(), "1.000000", "{name}");
    }
    // A level that was chosen from the clock's rate, not the frames', would be more than players
    // take.
    assert_eq!(probe(&folder, "out.mp4")[0]["level"], 10);
    folder.run("apply scene.ron in.mkv -o frames/%d.png");
    assert_eq!(
        fs::read_dir(folder.path("frames")).unwrap().count(),
        times.len()
    );
}

#[test]
fn a_steady_rate_survives_a_coarse_clock_and_a_late_picture_stays_late() {
    let folder = Folder::with_scene("Scene()");
    ffmpeg(
        &folder,
        "-f lavfi -i testsrc=s=64x48:r=30000/1001:d=0.5 in.mkv",
    );
    folder.run("apply scene.ron in.mkv -o out.mp4");
    assert_eq!(probe(&folder, "out.mp4")[0]["avg_frame_rate"], "30000/1001");

    ffmpeg(
        &folder,
        &format!("-itsoffset 0.3 {CLIP} -f lavfi -i sine=d=1 -c:a flac late.mkv"),
    );
    folder.run("apply scene.ron late.mkv -o out.mp4");
    assert_eq!(frame_times(&folder, "out.mp4"), [0.3, 0.4, 0.5, 0.6, 0.7]);
}

#[test]
fn surround_sound_and_subtitles_are_carried_into_every_container() {
    let folder = Folder::with_scene("Scene()");
    folder.write("in.srt", "1\n00:00:00,100 --> 00:00:00,400\nPerché no\n");
    let sounds = "-f lavfi -i anullsrc=cl=5.1(side):d=0.5 -f lavfi -i sine=d=0.5";
    ffmpeg(
        &folder,
        &format!(
            "{CLIP} {sounds} -i in.srt -map 0 -map 1 -map 2 -map 3 -c:a:0 ac3 -c:a:1 flac -metadata:s:s language=ita in.mkv"
        ),
    );
    for name in ["out.mp4", "out.mkv", "out.webm", "out.mov"] {
        folder.run(&format!("apply scene.ron in.mkv -o {name}"));
        let streams = probe(&folder, name);
        assert_eq!(
            [&streams[1]["channels"], &streams[2]["channels"]],
            [6, 1],
            "{name}"
        );
        assert_eq!(streams[3]["tags"]["language"], "ita", "{name}");
        ffmpeg(&folder, &format!("-copyts -i {name} out.srt"));
        let cue = folder.text("out.srt");
        mentions(&cue, &["Perché no"]);
        let milliseconds: f32 = cue.split_once("00:00:00,").unwrap().1[..3].parse().unwrap();
        near(
            milliseconds / 1000.0 - frame_times(&folder, name)[0],
            0.1,
            0.01,
        );
    }
}

#[test]
fn a_cut_off_video_is_reported() {
    let folder = Folder::with_scene("Scene()");
    let cut = |name: &str, options: &str| {
        ffmpeg(
            &folder,
            &format!("-f lavfi -i testsrc2=s=64x48:r=25:d=2 {options} {name}"),
        );
        assert_eq!(
            folder
                .run(&format!("apply scene.ron {name} -o whole.mp4"))
                .err,
            ""
        );
        let whole = fs::read(folder.path(name)).unwrap();
        folder.write(name, &whole[..whole.len() * 3 / 4 + 1]);
    };
    for (name, options) in [
        ("a.mp4", "-movflags +faststart"),
        ("a.mov", ""),
        ("a.mkv", ""),
        ("a.avi", ""),
        ("a.ogv", ""),
        ("a.ts", ""),
    ] {
        cut(name, options);
        mentions(
            &folder.refusal(&format!("apply scene.ron {name} -o never.mp4")),
            &[&format!("{name} is cut off")],
        );
    }
    assert2::assert!(!folder.path("never.mp4").exists());

    // A live recording does not state its length.
    cut("live.mkv", "-live 1");
    mentions(
        &folder.run("apply scene.ron live.mkv -o rest.mp4").err,
        &["warning: live.mkv is cut off"],
    );
}
