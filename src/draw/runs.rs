//! Which runs of a draw list are worth an accelerator's passes.

use std::ops::Range;

use super::list::DrawItem;

/// Each run interrupts the rasteriser, and may rewrite the whole canvas. With more runs than this,
/// only the heavy ones are worth it.
const FEW_RUNS: usize = 2;

/// The longest runs of items that all qualify.
pub fn runs_of(items: &[DrawItem], qualifies: impl Fn(&DrawItem) -> bool) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = 0;
    for alike in items.chunk_by(|a, b| qualifies(a) == qualifies(b)) {
        let end = start + alike.len();
        if qualifies(&alike[0]) {
            runs.push(start..end);
        }
        start = end;
    }
    runs
}

pub fn keep_few_or_heavy<Run>(runs: &mut Vec<Run>, is_heavy: impl Fn(&Run) -> bool) {
    if runs.len() > FEW_RUNS {
        runs.retain(is_heavy);
    }
}
