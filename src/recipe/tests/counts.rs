//! What a frame asks of a real GPU, as far as that can be counted.

use super::samples::*;
use crate::{
    Player,
    graph::{Graph, Transfer, Work},
    recipe::Planner,
    scene::Executor,
};

fn scene(settings: &str, nodes: &str, time: f64) -> Player {
    let text = format!("Scene(size: (1920, 1080), {settings} nodes: [{nodes}])");
    let mut player = Player::from_text(&text).unwrap();
    player.seek(time);
    player
}

fn first_frame(player: &Player, executor: Executor) -> Graph {
    plan(&mut Planner::default(), player, &in_full_hd(executor))
}

fn count_passes(graph: &Graph, label: &str) -> usize {
    let labels = graph.passes.iter().map(|pass| &pass.label);
    labels.filter(|own| *own == label).count()
}

const ALL_OVER: &str = "position: (Random(-900, 900), Random(-500, 500))";

#[test]
fn many_small_fires_take_few_passes_over_the_whole_frame() {
    for smoke_rate in [10, 400] {
        let fires = format!(
            "Group(copies: 100, {ALL_OVER}, children: [
                Emitter(rate: {smoke_rate}, lifetime: 1, speed: 20, start_size: 12, blend: Normal),
                Emitter(rate: 600, lifetime: 1, speed: 30, start_size: 3),
            ])"
        );
        for executor in EXECUTORS {
            let graph = first_frame(&scene("", &fires, 2.0), executor);
            let sizes = graph.passes.iter().map(|pass| graph.pass_size(pass));
            let whole = sizes.filter(|size| size.to_array() == [1920, 1080]).count();
            assert!(whole <= 3, "{whole} passes by {executor:?}");
        }
    }
}

#[test]
fn tiles_take_large_particles_but_no_small_crowded_or_metered_ones() {
    let tile_passes = |settings: &str, fields: &str| {
        let emitter = format!("Emitter(rate: 20000, lifetime: 1, blend: Normal, {fields})");
        let graph = first_frame(&scene(settings, &emitter, 2.0), Executor::Compute);
        count_passes(&graph, "tiles")
    };
    let smoke = "shape: Circle(radius: 400), start_size: 48";
    assert_eq!(tile_passes("", smoke), 1);
    assert_eq!(tile_passes("auto_exposure: (),", smoke), 1);
    assert_eq!(
        tile_passes("", "shape: Circle(radius: 400), start_size: 3"),
        0
    );
    assert_eq!(tile_passes("", "shape: Point, speed: 9, start_size: 48"), 0);
}

#[test]
fn only_a_long_replay_is_cut_into_submissions() {
    let mut player = scene("", "Emitter(rate: 500, lifetime: 600, floor: ())", 600.0);
    let mut planner = Planner::default();
    let mut handovers = |player: &Player| {
        let graph = plan(&mut planner, player, &for_a_file(Executor::Raster));
        let is_handover = |work: &&Work| matches!(work, Work::Transfer(Transfer::Handover));
        graph
            .passes
            .iter()
            .map(|pass| &pass.work)
            .filter(is_handover)
            .count()
    };
    // There are 563 dispatches.
    assert2::assert!(handovers(&player) > 100);
    player.advance(1.0 / 60.0);
    assert_eq!(handovers(&player), 0);
}

/// The mean over a second, after the first frame.
fn uploaded_bytes(mut player: Player) -> u64 {
    let request = in_full_hd(Executor::Raster);
    let mut planner = Planner::default();
    plan(&mut planner, &player, &request);
    let next_frame = |_| {
        player.advance(1.0 / 60.0);
        plan(&mut planner, &player, &request).uploaded_bytes()
    };
    (0..60).map(next_frame).sum::<u64>() / 60
}

#[test]
fn a_thousand_unchanged_emitters_upload_little_even_while_the_camera_moves() {
    let emitters =
        format!("Emitter(copies: 1000, {ALL_OVER}, rate: 100, lifetime: 2, start_size: 3)");
    for settings in ["", "camera: (rotation: Sine(amplitude: 9)),"] {
        assert2::assert!(uploaded_bytes(scene(settings, &emitters, 3.0)) < 16_000);
    }
}

#[test]
fn a_moving_emitter_and_its_sub_emitter_upload_only_their_newest_steps() {
    let with_lifetime = |seconds: u32| {
        let moving = "position: Sine(amplitude: (99, 0)), speed: Sine(center: 50, amplitude: 9)";
        let emitter = format!("Emitter({moving}, rate: 100, lifetime: {seconds})");
        uploaded_bytes(scene("", &emitter, 40.0))
    };
    assert_eq!(with_lifetime(30), with_lifetime(1));

    let firing = r#"Group(position: Sine(amplitude: (99, 0)), children: [
            Emitter(rate: 100, lifetime: 30, sub_emitters: [(emitter: "child")]),
            Emitter(name: "child", burst_count: 2),
        ])"#;
    // All of its samples would be 317,000 bytes.
    assert2::assert!(uploaded_bytes(scene("", firing, 40.0)) < 3000);
}
