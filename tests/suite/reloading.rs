//! Hot reload, as editors really save.

use std::{fs, os::unix::fs::symlink, thread::sleep, time::Duration};

use fxrun::{FileSystem, Player, Watch};

use crate::support::*;

fn numbered(seed: u32) -> String {
    format!("Scene(size: (8, 8), seed: {seed})")
}

fn watched(folder: &Folder, how: Watch) -> Player {
    let mut player = Player::unloaded(FileSystem, folder.path("scene.ron"));
    let _ = player.reload();
    player.watch(how, || {}).unwrap();
    player
}

#[track_caller]
fn reloads(player: &mut Player) {
    eventually("a reload", || matches!(player.poll(), Some(Ok(()))));
}

#[track_caller]
fn stays_quiet(player: &mut Player) {
    for _ in 0..20 {
        sleep(Duration::from_millis(20));
        assert2::assert!(player.poll().is_none());
    }
}

#[test]
fn every_way_of_saving_is_one_reload() {
    for how in [Watch::Events, Watch::Polling] {
        let folder = Folder::with_scene(&numbered(0));
        let mut player = watched(&folder, how);
        for seed in 1..=if how == Watch::Events { 30 } else { 3 } {
            match seed % 3 {
                0 => folder.write("scene.ron", numbered(seed)),
                1 => {
                    (
                        folder.write("new", numbered(seed)),
                        fs::rename(folder.path("new"), folder.path("scene.ron")).unwrap(),
                    )
                        .1
                }
                _ => {
                    (
                        fs::rename(folder.path("scene.ron"), folder.path("old")).unwrap(),
                        folder.write("scene.ron", numbered(seed)),
                    )
                        .1
                }
            }
            reloads(&mut player);
            assert_eq!(player.get("seed").unwrap(), seed.to_string());
        }
        folder.write("render.png", folder.text("scene.ron"));
        stays_quiet(&mut player);
    }
}

#[test]
fn the_old_scene_runs_until_a_slow_save_is_done() {
    let folder = Folder::with_scene(&numbered(1));
    let mut player = watched(&folder, Watch::Events);
    folder.write("scene.ron", "");
    sleep(Duration::from_millis(200));
    player.poll();
    assert_eq!(player.get("seed").unwrap(), "1");
    folder.write("scene.ron", numbered(2));
    reloads(&mut player);
    fs::remove_file(folder.path("scene.ron")).unwrap();
    eventually("the error", || matches!(player.poll(), Some(Err(_))));
    sleep(Duration::from_secs(5));
    assert_eq!(player.get("seed").unwrap(), "2");
    folder.write("scene.ron", numbered(3));
    reloads(&mut player);
    assert2::assert!(player.error().is_none() && player.get("seed").unwrap() == "3");
}

#[test]
fn saving_any_file_that_the_scene_uses_reloads() {
    let folder = Folder::with_scene(&numbered(0));
    let mut player = watched(&folder, Watch::Events);
    let shader = |gain: u32| {
        format!("fn effect(p: vec2f) -> vec4f {{ return source(p) * {gain}.0; }}").into_bytes()
    };
    let material = |red: u32| {
        format!("fn material(particle: Particle) -> vec4f {{ return vec4f({red}.0); }}")
            .into_bytes()
    };
    let table = |top: u32| format!("LUT_1D_SIZE 2\n0 0 0\n1 1 {top}\n").into_bytes();
    let files: [(&str, [Vec<u8>; 2]); 7] = [
        (
            "art/t.png",
            [1, 2].map(|side| png(side, 1, |_, _| [255; 4])),
        ),
        ("a.wgsl", [1, 2].map(shader)),
        ("m.wgsl", [1, 2].map(material)),
        ("t.cube", [0, 1].map(table)),
        (
            "f.ttf",
            [
                dejavu::sans::regular().to_vec(),
                dejavu::sans::bold().to_vec(),
            ],
        ),
        (
            "elsewhere/real.ron",
            [1, 2].map(|seed| numbered(seed).into_bytes()),
        ),
        (
            "fxrun.toml",
            [b"".to_vec(), b"executor = \"compute\"".to_vec()],
        ),
    ];
    let uses = r#"Sprite(texture: "art/t.png", effects: [Shader(file: "a.wgsl"), Lut(file: "t.cube")]), Text(font: "f.ttf"), Include(file: "link.ron"), Emitter(material: "m.wgsl")"#;
    files[1..6]
        .iter()
        .for_each(|(name, versions)| folder.write(name, &versions[0]));
    symlink("elsewhere/real.ron", folder.path("link.ron")).unwrap();
    folder.write("scene.ron", small(uses));
    eventually(
        "the missing texture",
        || matches!(player.poll(), Some(Err(error)) if error.to_string().contains("art/t.png")),
    );
    for (name, bytes) in [(files[0].0, &files[0].1[0]), (files[6].0, &files[6].1[0])]
        .into_iter()
        .chain(files.iter().map(|(name, versions)| (*name, &versions[1])))
    {
        folder.write(name, bytes);
        reloads(&mut player);
    }
    fs::remove_dir_all(folder.path("art")).unwrap();
    folder.write("art/t.png", &files[0].1[0]);
    reloads(&mut player);
    folder.write("art/t.png", &files[0].1[1]);
    reloads(&mut player);
}

#[test]
fn reloading_goes_on_after_a_linked_or_a_middle_folder_is_swapped() {
    let folder = Folder::with_scene(&small(
        "Include(name: \"part\", file: \"link/middle/inner/part.ron\")",
    ));
    let save = |version: &str, seed: u32| {
        folder.write(&format!("{version}/inner/part.ron"), numbered(seed))
    };
    save("v1/middle", 1);
    symlink("v1", folder.path("link")).unwrap();
    let mut player = watched(&folder, Watch::Events);
    let mut shows = |seed: u32| {
        eventually(&format!("version {seed}"), || {
            player.poll();
            player.get("part/seed").unwrap() == seed.to_string()
        });
        // The look that follows every change must not be what finds the next one.
        sleep(Duration::from_millis(600));
        player.poll();
    };
    shows(1);
    save("v2/middle", 2);
    symlink("v2", folder.path("new")).unwrap();
    fs::rename(folder.path("new"), folder.path("link")).unwrap();
    shows(2);
    save("v2/next", 3);
    fs::rename(folder.path("v2/middle"), folder.path("v2/old")).unwrap();
    fs::rename(folder.path("v2/next"), folder.path("v2/middle")).unwrap();
    shows(3);
    save("v2/middle", 4);
    shows(4);
}

/// A user namespace has limits of its own, so the machine's stay as they are.
#[test]
fn reloading_goes_on_when_the_system_has_no_watches_or_watchers_left() {
    for limit in ["max_inotify_watches", "max_inotify_instances"] {
        let folder = Folder::with_scene(&numbered(1));
        let mut command = folder.command("unshare", "--user --map-root-user sh -c");
        command
            .arg(format!(
                "echo 0 > /proc/sys/user/{limit} && exec \"$0\" scene.ron --headless"
            ))
            .arg(FXRUN);
        let _running = folder.start(command);
        for seed in [2, 3] {
            sleep(Duration::from_millis(600));
            folder.write("scene.ron", numbered(seed));
            eventually("a reload", || {
                folder.text("log").matches("reloaded").count() == seed as usize - 1
            });
        }
    }
}

#[test]
fn edits_survive_a_reload_until_their_own_value_changes() {
    let text = |rate: u32, speed: u32| {
        small(&format!(
            "Emitter(name: \"e\", rate: {rate}, speed: {speed})"
        ))
    };
    let folder = Folder::with_scene(&text(1, 1));
    let mut player = at(Player::open(folder.path("scene.ron")).unwrap(), 2.5);
    player
        .set_all(&["e.rate=50", "e.speed=60", "e.damping=2"])
        .unwrap();
    player.add("e", "Blur()").unwrap();
    folder.write("scene.ron", text(1, 9));
    player.reload().unwrap();
    assert_eq!(
        ["e.rate", "e.speed", "e.damping", "e.effects"].map(|path| player.get(path).unwrap()),
        ["50", "9", "2", "[Blur]"]
    );
    folder.write("scene.ron", small(""));
    player.reload().unwrap();
    assert_eq!((player.pending_edits(), player.time()), (0, 2.5));
}

#[test]
fn a_thousand_reloads_leave_the_gpus_objects_and_memory_flat() {
    let text = |n: u32| {
        small(&format!(
            "Emitter(rate: 20, lifetime: 0.2, start_size: 9, noise: (strength: {n})), Text(text: \"{n}\", size: 9), Sprite(texture: \"t.png\", effects: [Outline(thickness: {})]), PostProcess(effects: [Bloom(blur: {})])",
            n % 3 + 1,
            n % 9
        ))
    };
    let folder = Folder::with_scene(&text(1));
    let save = |n: u32| {
        folder.write("t.png", png(8, 8, |_, _| [n as u8, (n >> 8) as u8, 0, 255]));
        folder.write("scene.ron", text(n));
    };
    save(1);
    let mut player = at(Player::open(folder.path("scene.ron")).unwrap(), 1.0);
    let mut host = Host::new();
    let view = host.texture([64, 64], fxrun::wgpu::TextureFormat::Rgba8Unorm);
    let mut usage = Vec::new();
    for n in 1..=1000 {
        save(n);
        player.reload().unwrap();
        host.submit(&mut player, &fxrun::Target::new(&view));
        usage.push(host.renderer.usage());
    }
    let most = |range: std::ops::Range<usize>| {
        usage[range]
            .iter()
            .map(|usage| usage.objects)
            .max()
            .unwrap()
    };
    assert!(
        most(700..1000) <= most(200..500) + 4 && usage[999].compiled == usage[0].compiled,
        "{:?} then {:?}",
        usage[200],
        usage[999]
    );
}

#[test]
fn render_watch_renders_again_on_every_save() {
    let folder = Folder::with_scene("Scene(size: (8, 8), background: \"red\"");
    let log = fs::File::create(folder.path("log")).unwrap();
    let _running = Running(
        folder
            .command(FXRUN, "render scene.ron -o out.png --watch")
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    eventually("the error", || {
        folder.text("log").contains("closing bracket")
    });
    for (color, wanted) in [
        ("red", [255.0, 0.0, 0.0, 255.0]),
        ("blue", [0.0, 0.0, 255.0, 255.0]),
    ] {
        folder.write(
            "scene.ron",
            format!("Scene(size: (8, 8), background: \"{color}\")"),
        );
        eventually("the new picture", || {
            folder.path("out.png").exists() && folder.picture("out.png").pixel(0, 0) == wanted
        });
    }
}

#[test]
fn a_broken_save_is_reported_however_long_the_frame_took() {
    let folder = Folder::with_scene("Scene()");
    let mut player = Player::open(folder.path("scene.ron")).unwrap();
    let (woken, wakes) = std::sync::mpsc::channel();
    player
        .watch(Watch::Events, move || _ = woken.send(()))
        .unwrap();
    folder.write("scene.ron", "Scene(duraton: 1)");
    while wakes
        .recv_timeout(std::time::Duration::from_secs(1))
        .is_ok()
    {}
    mentions(
        &player.poll().unwrap().unwrap_err().to_string(),
        &["duraton"],
    );
}
