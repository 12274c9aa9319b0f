//! Runs of births. A particle is known by its number within its epoch or its burst, and all its
//! randomness follows from that, so nothing is summed from the start of time.

use std::{ops::Range, sync::Arc};

use super::route::PathSegment;

/// Steps within which two instants are the same; more than a shader's rounding.
pub const SLACK: f64 = 1e-4;

/// A stretch of the grid: what comes after one time, up to and with another. Both are in steps.
#[derive(Clone, Copy)]
pub struct Window {
    pub after: f64,
    pub until: f64,
}

/// Births that are evenly spaced in time.
#[derive(Clone)]
pub struct Births {
    /// Names the epoch or the burst, and differs between turns of a loop.
    pub group: u64,
    pub seed: u32,
    pub numbers: Range<u32>,
    /// Birth `anchor` comes `offset` steps after the start of `step`, and each next one `spacing`
    /// later.
    pub anchor: u32,
    pub step: i64,
    pub offset: f64,
    pub spacing: f64,
    /// Where the emitter was meanwhile; `None` if every birth is alike.
    pub segment: Option<Arc<PathSegment>>,
}

impl Births {
    /// The number of the first birth after `steps`.
    pub fn first_after(&self, steps: f64) -> u32 {
        let since_anchor = steps + SLACK - self.step as f64 - self.offset;
        if since_anchor < 0.0 {
            return self.numbers.start;
        }
        // A burst has no spacing, and is over at once.
        let spacings = (since_anchor / self.spacing.max(f64::MIN_POSITIVE)) as u32;
        let number = self.anchor.saturating_add(spacings).saturating_add(1);
        number.clamp(self.numbers.start, self.numbers.end)
    }

    /// Whether these are the next births of the same run.
    pub fn continues(&self, earlier: &Self) -> bool {
        let is_same_run =
            (self.group, self.step, self.anchor) == (earlier.group, earlier.step, earlier.anchor);
        is_same_run && self.numbers.start == earlier.numbers.end
    }

    /// Those that lie in the window, if any do.
    pub fn within(mut self, window: Window) -> Option<Self> {
        self.numbers = self.first_after(window.after)..self.first_after(window.until);
        (!self.numbers.is_empty()).then_some(self)
    }
}

pub fn count(births: &[Births]) -> u64 {
    births.iter().map(|run| run.numbers.len() as u64).sum()
}

/// Puts each burst in its place among the flow's births. Both come oldest first.
pub fn merge(flow: Vec<Births>, bursts: Vec<Births>) -> Vec<Births> {
    if bursts.is_empty() {
        return flow;
    }
    let mut all = Vec::new();
    let mut flow = flow.into_iter().peekable();
    for burst in bursts {
        // A birth of the flow at the same instant comes after the burst.
        let just_before = burst.step as f64 + burst.offset - 2.0 * SLACK;
        while let Some(earlier) =
            flow.next_if(|run| run.first_after(just_before) == run.numbers.end)
        {
            all.push(earlier);
        }
        if let Some(interrupted) = flow.peek_mut() {
            let before = Window {
                after: f64::MIN,
                until: just_before,
            };
            all.extend(interrupted.clone().within(before));
            interrupted.numbers.start = interrupted.first_after(just_before);
        }
        all.push(burst);
    }
    all.extend(flow);
    all
}
