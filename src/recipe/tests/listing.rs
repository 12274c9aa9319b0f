//! What is listed ahead must hold all that frames come to use.

use super::samples::*;
use crate::{
    Player,
    graph::{Backing, PipelineList},
    recipe::{Planner, Request, list_pictures, list_pipelines},
};

fn listed(player: &Player, request: &Request) -> PipelineList {
    let (_, view) = player.snapshot().look(request.resolution(&player.scene));
    list_pipelines(&player.scene, &view, request)
}

#[track_caller]
fn assert_is_ready(name: &str, player: &Player, request: &Request, list: &PipelineList) {
    let mut graph = plan(&mut Planner::default(), player, request);
    let time = player.time();
    for (label, pipeline) in pipelines_of(&graph) {
        assert!(
            list.contains(pipeline),
            "{name} at {time} s with {:?} runs `{label}`, which was not listed",
            request.options.executor
        );
    }
    let white = graph.white();
    graph.textures[white.0].backing = Backing::Transient;
    let pictures = list_pictures(&player.scene);
    for used in graph.pictures() {
        let is_listed = pictures.iter().any(|picture| picture.key == used.key);
        assert!(
            is_listed,
            "{name} at {time} s shows a picture that was not listed"
        );
    }
}

#[test]
fn no_frame_of_an_example_needs_more_than_was_listed_at_its_start() {
    let mut players = examples();
    players.push(("the rare features", rare_features()));
    players.push((
        "the rare geometry",
        Player::from_text(RARE_GEOMETRY).unwrap(),
    ));
    for (name, mut player) in players {
        for executor in EXECUTORS {
            for request in [for_a_file, for_a_game, as_first_part].map(|request| request(executor))
            {
                player.seek(0.0);
                let list = listed(&player, &request);
                for time in [0.0, 0.05, 0.3, 0.9, 1.7, 2.6, 4.4, 9.0] {
                    player.seek(time);
                    assert_is_ready(name, &player, &request, &list);
                }
            }
        }
    }
}

/// Its regions cut the steady effects at three places, and one claims the display.
const GAME: &str = r#"Scene(size: (320, 180), nodes: [
    Emitter(name: "sparks", rate: 4000, lifetime: 1, speed: 30, start_size: 2, shape: Point),
    Rect(name: "hero", size: 20, blend: Screen, effects: [Outline(play_on_start: false)]),
    Text(name: "score", text: "12", ui: true, play_on_start: false),
    PostProcess(effects: [
        Contrast(priority: 10), Grayscale(priority: 20), Vignette(priority: 30), Adjust(priority: 40),
    ]),
    Group(name: "hit", play_on_start: false, children: [
        Emitter(burst_count: 900, start_size: 1, lifetime: 1, looping: false, noise: (strength: 9)),
        PostProcess(effects: [Shockwave(priority: 15, layer: All)]),
    ]),
    PostProcess(name: "dizzy", play_on_start: false, effects: [Wave(priority: 25, layer: All)]),
    PostProcess(name: "night", start: 0.2, display: (curve: Aces), effects: [Blur(priority: 35, layer: All)]),
    PostProcess(name: "marked", play_on_start: false, targets: ["hero"], effects: [Glow()]),
    ForceField(name: "wind", play_on_start: false),
])"#;

#[test]
fn no_mix_of_live_events_needs_more_than_was_listed() {
    let events: [fn(&mut Player); 7] = [
        |player| _ = player.spawn("hit", [0.0, 0.0]).unwrap(),
        |player| player.play("dizzy").unwrap(),
        |player| player.play("marked").unwrap(),
        |player| player.play("wind").unwrap(),
        |player| player.play("score").unwrap(),
        |player| player.move_node("sparks", [9.0, 0.0]).unwrap(),
        |player| player.trigger("hero.effects.outline", None).unwrap(),
    ];
    for request in EXECUTORS.map(for_a_file) {
        let mut player = Player::from_text(GAME).unwrap();
        let list = listed(&player, &request);
        for choice in 0..1 << events.len() {
            player.restart();
            for (bit, event) in events.iter().enumerate() {
                if choice & (1 << bit) != 0 {
                    event(&mut player);
                }
            }
            for _ in 0..2 {
                player.advance(0.15);
                assert_is_ready(&format!("the mix {choice:07b}"), &player, &request, &list);
            }
        }
    }
}

#[test]
fn the_list_grows_with_the_looks_and_not_with_the_nodes() {
    let count_for = |nodes: usize| {
        let node = "Rect(effects: [Blur()]), Emitter(), PostProcess(start: 1, effects: [Wave()]),";
        let player = Player::from_text(&format!("Scene(nodes: [{}])", node.repeat(nodes)));
        listed(&player.unwrap(), &for_a_file(EXECUTORS[0])).len()
    };
    assert_eq!(count_for(300), count_for(2));
}
