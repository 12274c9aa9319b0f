//! What an edit or a drive has to do again, and what it leaves behind.

use super::*;

const PART: &[u8] = br#"Scene(params: {"color": "red"}, nodes: [Rect(color: Param("color"))])"#;

#[test]
fn an_edit_replays_only_the_emitters_that_it_changes() {
    let nodes = r#"Emitter(name: "few", rate: 100, lifetime: 2, speed: Param("speed"), start_size: 2, noise: (strength: 9)),
        Group(name: "holder", children: [Emitter(name: "many", rate: 2000, lifetime: 2, start_size: 2, noise: (strength: 9))]),
        ForceField(strength: 3), ForceField(name: "wind", targets: ["few"]), Collider(name: "wall", position: (20, 0), shape: Circle(radius: 9)), Rect(name: "box", size: 3)"#;
    let mut player = at(with_params(r#""speed": 9"#, nodes), 2.0);
    let mut host = Host::new();
    let all = replayed(&mut host, &mut player);
    let edits = [
        ("box.size", "5", 0.0),
        ("few.rate", "101", 0.05),
        ("speed", "30", 0.05),
        ("wind.strength", "77", 0.05),
        ("holder.position", "(4, 4)", 0.95),
        ("wall.position", "(15, 0)", 1.0),
        ("seed", "5", 1.0),
    ];
    for (path, value, share) in edits {
        player.set(path, value).unwrap();
        let found = replayed(&mut host, &mut player) as f32 / all as f32;
        assert2::assert!((found - share).abs() < 0.02, "{path}");
        assert_eq!(
            host.codes(&mut player),
            crate::support::host().codes(&mut player),
            "{path}"
        );
    }
    player.reload().unwrap();
    assert_eq!(replayed(&mut host, &mut player), 0);
}

#[test]
fn an_edit_of_whatever_acts_on_particles_leaves_no_stale_state() {
    let nodes = r#"Emitter(name: "rain", shape: From(node: "cloud"), rate: 150, lifetime: 2, gravity: (0, -30), start_size: 2,
            seek: (node: "goal", arrive: (0.8, 1)), sub_emitters: [(emitter: "splash", trigger: Collision)]),
        Emitter(name: "splash", burst_count: 2, speed: 9, lifetime: 1, start_size: 2, noise: (strength: 20)),
        Group(name: "sky", children: [Rect(name: "cloud", size: (40, 4), position: (0, 25))]),
        Group(name: "goal", position: (20, -20)), Ellipse(name: "rock", size: 20, opacity: 0.2),
        Collider(name: "wall", shape: From(node: "rock")), ForceField(name: "wind", strength: Param("push"))"#;
    let mut player = at(with_params(r#""push": 9"#, nodes), 2.0);
    let mut host = Host::new();
    let mut before = host.codes(&mut player);
    let edits = [
        "cloud.size=(20, 4)",
        "sky.position=(3, -2)",
        "goal.position=(-20, -20)",
        "rock.size=30",
        "rock.position=(0, -5)",
        "splash.speed=30",
        "push=40",
        "wall.enabled=false",
        "rain.start=0.3",
    ];
    for edit in edits {
        player.set_all(&[edit]).unwrap();
        let after = host.codes(&mut player);
        assert_ne!(after, before, "{edit}");
        // A seek backward trusts nothing that is stored.
        player.seek(0.0);
        player.seek(2.0);
        assert_eq!(host.codes(&mut player), after, "{edit}");
        before = after;
    }
}

#[test]
fn instances_with_changing_values_replay_nothing() {
    let nodes = r#"Emitter(name: "jet", play_on_start: false, rate: Param("rate"), speed: Param("rate"), lifetime: 3, noise: (strength: 9), start_size: 1)"#;
    let mut player = with_params(r#""rate": 20"#, nodes);
    let mut host = host();
    let rate = player.param("rate").unwrap();
    let jets: Vec<_> = (0..20)
        .map(|_| player.spawn("jet", [0.0, 0.0]).unwrap())
        .collect();
    for frame in 0..80 {
        player.advance(0.05);
        for (index, &jet) in jets.iter().enumerate() {
            player
                .drive_instance(jet, rate, (10 + (frame + index) % 10) as f32)
                .unwrap();
        }
        assert_eq!(replayed(&mut host, &mut player), 0, "frame {frame}");
    }
}

#[test]
fn what_is_added_and_removed_leaves_no_edit_and_no_event() {
    let mut player = load(&small(""));
    for _ in 0..3 {
        player
            .add("scene", r#"Rect(name: "coin", size: 8)"#)
            .unwrap();
        near(light_at(&mut player, 0.0, 0.0)[0], 1.0, 0.001);
        player.set("coin.size", "9").unwrap();
        player.move_node("coin", [20.0, 0.0]).unwrap();
        player.fade("coin", 0.0, 0.0).unwrap();
        player.advance(0.1);
        player.remove("coin").unwrap();
        assert_eq!(player.pending_edits(), 0);
    }
}

#[test]
fn old_fades_are_dropped_and_still_count() {
    let mut player = load(&small(r#"Rect(name: "box", size: 8)"#));
    let mut wanted = 1.0;
    for _ in 0..1200 {
        player.fade("box", 0.0, 30.0).unwrap();
        player.advance(0.025);
        wanted *= 1.0 - 0.025 / 30.0;
    }
    near(light_at(&mut player, 0.0, 0.0)[0], wanted, 0.002);
}

#[test]
fn get_gives_the_value_that_an_include_passes() {
    let ron = small(r#"Include(name: "hit", file: "part.ron", values: {"color": "lime"})"#);
    let mut player = load_with(&ron, &[("part.ron", PART)]);
    assert_eq!(player.get("hit/color").unwrap(), "\"lime\"");
    player.set("hit/color", "\"blue\"").unwrap();
    assert_eq!(player.get("hit/color").unwrap(), "\"blue\"");
}
