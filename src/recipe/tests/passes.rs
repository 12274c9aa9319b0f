//! Which passes a frame takes, and what it is refused for.

use super::samples::*;
use crate::{
    Player,
    draw::Optimizations,
    graph::{Backing, Graph, Schedule},
    recipe::{Planner, Request},
    scene::{Executor, footprint::Tally},
};

fn scene(nodes: &str, time: f64) -> Player {
    let text = format!("Scene(size: (320, 180), nodes: [{nodes}])");
    let mut player = Player::from_text(&text).unwrap();
    player.seek(time);
    player
}

fn labels(graph: &Graph) -> Vec<&str> {
    let passes = graph.passes.iter().filter(|pass| !pass.work.is_transfer());
    passes.map(|pass| &*pass.label).collect()
}

fn first_frame(nodes: &str, time: f64, request: &Request) -> Graph {
    plan(&mut Planner::default(), &scene(nodes, time), request)
}

fn for_the_oracle() -> Request {
    let mut request = for_a_file(Executor::Raster);
    request.options.optimizations = Optimizations::NONE;
    request
}

const SPARKS: &str = "Emitter(rate: 2000, lifetime: 1, speed: 30, start_size: 2, shape: Point)";

#[test]
fn colour_effects_and_the_display_share_one_pass() {
    let nodes = "Rect(), PostProcess(effects: [Exposure(), Grayscale(), Vignette()])";
    let raster = first_frame(nodes, 0.0, &for_a_file(Executor::Raster));
    assert_eq!(
        labels(&raster),
        ["draw", "exposure+display+grayscale+vignette"]
    );
    let compute = first_frame(nodes, 0.0, &for_a_file(Executor::Compute));
    assert_eq!(labels(&compute)[..2], ["bin", "tiles"]);
}

#[test]
fn summed_light_takes_a_pass_of_its_own_only_over_something() {
    let request = for_a_file(Executor::Raster);
    assert_eq!(
        labels(&first_frame(SPARKS, 1.0, &request)),
        ["splat", "display"]
    );
    let over_a_shape = first_frame(&format!("Rect(), {SPARKS}"), 1.0, &request);
    assert_eq!(
        labels(&over_a_shape),
        ["draw", "splat", "resolve light", "display"]
    );
}

#[test]
fn a_replay_is_cut_into_short_dispatches_and_play_takes_one() {
    let mut player = scene("Emitter(lifetime: 5, floor: ())", 9.0);
    let request = for_a_file(Executor::Raster);
    let mut planner = Planner::default();
    let mut count_steps = |player: &Player| {
        let graph = plan(&mut planner, player, &request);
        let is_step = |label: &&str| *label == "take_steps";
        labels(&graph).into_iter().filter(is_step).count()
    };
    // Five seconds are 300 steps.
    assert_eq!(count_steps(&player), 300_usize.div_ceil(64));
    player.advance(1.0 / 60.0);
    assert_eq!(count_steps(&player), 1);
}

#[test]
fn the_oracle_takes_no_short_cut() {
    let nodes = format!(
        "{SPARKS}, Emitter(position: (9000, 0), lifetime: 5, floor: ()), \
         Group(effects: [Contrast(), Grayscale()], children: [Rect(size: 8)])"
    );
    let player = scene(&nodes, 9.0);
    let third_frame = |request: &Request| {
        let mut planner = Planner::default();
        plan(&mut planner, &player, request);
        plan(&mut planner, &player, request);
        plan(&mut planner, &player, request)
    };
    let usual = third_frame(&for_a_file(Executor::Raster));
    assert_eq!(
        labels(&usual),
        ["take_steps", "splat", "resolve light", "draw", "display"]
    );

    let oracle = third_frame(&for_the_oracle());
    let replay = ["take_steps"; 5];
    let layer = ["draw", "contrast", "grayscale"];
    let world = ["emit", "emit", "draw", "display"];
    assert_eq!(labels(&oracle), [&replay[..], &layer, &world].concat());
    for texture in &oracle.textures {
        assert!(!matches!(texture.backing, Backing::Persistent(_)));
        if matches!(texture.backing, Backing::Transient) {
            assert!(
                texture.size.x >= 320,
                "a layer was cropped to {}",
                texture.size
            );
        }
    }
}

#[test]
fn many_large_layers_take_turns_with_few_textures() {
    let nodes = "Rect(size: 320, copies: 400, rotation: Random(0, 1), effects: [Exposure()])";
    let mut request = for_a_file(Executor::Raster);
    request.supersample = 4;
    let graph = first_frame(nodes, 0.0, &request);
    let slots = Schedule::new(&graph).unwrap().slots;
    let mebibytes = slots.iter().map(|slot| slot.bytes()).sum::<u64>() >> 20;
    // All at once they would take 2,800 MiB.
    assert!(mebibytes < 200, "{mebibytes} MiB");
}

#[test]
fn a_frame_over_its_budget_is_refused_and_blames_the_node() {
    let mut player = scene(
        r#"Rect(name: "tiles", copies: 5000, size: Random(5, 9), effects: [Blur()])"#,
        0.0,
    );
    player.set_memory_budget(Some(64 << 20));
    let snapshot = player.snapshot();
    let tally = Tally::new(snapshot.budget, 0);
    let planned = Planner::default().plan(snapshot, &for_a_file(Executor::Raster), tally);
    let refusal = planned.err().unwrap().render(false);
    assert!(refusal.contains("the budget is 64.0 MiB"), "{refusal}");
    assert!(refusal.contains("`tiles`"), "{refusal}");
}

/// Linux counts each thread's reads.
#[cfg(target_os = "linux")]
#[test]
fn planning_reads_no_file_even_when_it_takes_much_memory() {
    let reads_so_far = || -> u64 {
        let counts = std::fs::read_to_string("/proc/thread-self/io").unwrap();
        let mut lines = counts.lines();
        let reads = lines.find_map(|line| line.strip_prefix("syscr: "));
        reads.unwrap().parse().unwrap()
    };
    let nodes = r#"Rect(copies: 40000), Text(text: "fx"), Emitter(texture: Smoke)"#;
    let player = scene(nodes, 1.0);
    let snapshot = player.snapshot();
    let request = for_a_file(Executor::Raster);
    // The allocator reads its own settings when a thread first frees this much.
    plan(&mut Planner::default(), &player, &request);

    let first = reads_so_far();
    let second = reads_so_far();
    let planned = Planner::default().plan(snapshot, &request, Tally::new(snapshot.budget, 0));
    let third = reads_so_far();
    assert!(planned.unwrap().tally.is_large());
    assert_eq!(
        third - second,
        second - first,
        "more reads than asking for the count takes"
    );
}
