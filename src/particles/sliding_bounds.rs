//! The bounds of an emitter's recent runs of births, or of its recent steps, without a walk over them
//! all in each frame.
//!
//! A union cannot be undone, so the runs are in two parts. A new run joins the one union of the newer
//! part. The older part has a union from each of its runs on, so dropping the oldest is a pop. When that
//! part is used up, all the runs become it.

use std::ops::Range;

use super::reach::MotionBounds;

pub struct SlidingBounds {
    /// Entry n is the union of the n + 1 runs before those of `newer`.
    older: Vec<MotionBounds>,
    /// The union of these runs.
    newer: MotionBounds,
    newer_runs: Range<u64>,
}

impl Default for SlidingBounds {
    fn default() -> Self {
        Self {
            older: Vec::new(),
            newer: MotionBounds::NONE,
            newer_runs: 0..0,
        }
    }
}

impl SlidingBounds {
    /// The union of some runs, by their numbers. Those before `settled` must never change.
    pub fn of(
        &mut self,
        runs: Range<u64>,
        settled: u64,
        bounds_of: impl Fn(u64) -> MotionBounds,
    ) -> MotionBounds {
        let settled = settled.clamp(runs.start, runs.end);
        let join = |all: MotionBounds, run: u64| all.union(&bounds_of(run));
        let Range { start, end } = self.newer_runs;
        let known = start - self.older.len() as u64..start;
        if !known.contains(&runs.start) || settled < end {
            self.older.clear();
            let mut all = MotionBounds::NONE;
            for run in (runs.start..settled).rev() {
                all = join(all, run);
                self.older.push(all);
            }
            self.newer = MotionBounds::NONE;
            self.newer_runs = settled..settled;
        }
        self.newer = (self.newer_runs.end..settled).fold(self.newer, join);
        self.newer_runs.end = settled;

        self.older
            .truncate((self.newer_runs.start - runs.start) as usize);
        let older = self.older.last().unwrap_or(&MotionBounds::NONE);
        (settled..runs.end).fold(self.newer.union(older), join)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Vec3};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn it_gives_the_union_of_any_runs(
            places in prop::collection::vec(-99.0..99.0_f32, 400),
            moves in prop::collection::vec((-2..6_i64, 1..30_u64, 0..4_u64), 60),
        ) {
            let mut sliding = SlidingBounds::default();
            let mut start = 0_u64;
            for (frame, (forward, length, unsettled)) in moves.into_iter().enumerate() {
                start = start.saturating_add_signed(forward);
                let runs = start..start + length;
                let settled = runs.end.saturating_sub(unsettled);
                let bounds_of = |run: u64| {
                    // What is not settled differs from frame to frame.
                    let y = if run < settled { 0.0 } else { frame as f32 };
                    MotionBounds::at(&Affine3A::from_translation(Vec3::new(places[run as usize], y, 0.0)))
                };
                let wanted = runs.clone().fold(MotionBounds::NONE, |all, run| all.union(&bounds_of(run)));
                prop_assert_eq!(sliding.of(runs, settled, bounds_of), wanted);
            }
        }
    }
}
