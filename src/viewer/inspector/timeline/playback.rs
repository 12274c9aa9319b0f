//! Keeps the clock going round.

use std::ops::Range;

use crate::Player;

#[derive(Default)]
pub struct Playback {
    pub loops: bool,
    /// The scene's whole duration unless the user has set it.
    pub range: Option<Range<f64>>,
}

impl Playback {
    pub fn range_in(&self, player: &Player) -> Range<f64> {
        self.range.clone().unwrap_or(0.0..player.duration())
    }

    pub fn keep_in_loop(&self, player: &mut Player) {
        let Range { start, end } = self.range_in(player);
        let time = player.time();
        if self.loops && !(start..end).contains(&time) {
            player.seek(start + (time - start).max(0.0) % (end - start));
        }
    }
}
