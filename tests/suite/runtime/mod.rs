//! What a game does from frame to frame.

mod caches;
mod driving;
mod hosts;
mod instances;
mod replays;
mod targets;

use fxrun::Player;

use crate::support::*;

/// A scene of 64×64.
fn with_params(params: &str, nodes: &str) -> Player {
    load(&format!(
        "Scene(size: (64, 64), params: {{{params}}}, nodes: [{nodes}])"
    ))
}

fn light_at(player: &mut Player, x: f32, y: f32) -> [f32; 4] {
    host().light(player).at(x, y)
}

/// The threads of the next frame that begin before the last pass of steps. That takes 64, so only
/// the replay of an older particle needs more.
fn replayed(host: &mut Host, player: &mut Player) -> u32 {
    let passes = host.inspect(player).passes.into_iter();
    let of_steps = passes.filter(|pass| pass.label == "take_steps");
    of_steps.rev().skip(1).map(|pass| pass.size[0]).sum()
}
