//! A list that grows at its end, is forgotten from its start, and is cheap to copy.

use std::{ops::Range, sync::Arc};

/// Once the recent entries are this many, most of them join the older ones.
const MOST_RECENT: usize = 24;
/// These stay.
const FEWEST_RECENT: usize = 4;

#[derive(Clone, Debug)]
pub struct History<T> {
    /// Copies share them.
    older: Option<Arc<Vec<T>>>,
    recent: Vec<T>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self {
            older: None,
            recent: Vec::new(),
        }
    }
}

impl<T: Clone> History<T> {
    fn older(&self) -> &[T] {
        self.older.as_ref().map_or(&[], |older| older)
    }

    pub fn len(&self) -> usize {
        self.older().len() + self.recent.len()
    }

    pub fn is_empty(&self) -> bool {
        self.last().is_none()
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        let older = self.older();
        older
            .get(index)
            .or_else(|| self.recent.get(index - older.len()))
    }

    pub fn last(&self) -> Option<&T> {
        self.recent.last().or_else(|| self.older().last())
    }

    pub fn range(&self, places: Range<usize>) -> impl Iterator<Item = &T> {
        let all = self.older().iter().chain(&self.recent);
        all.skip(places.start).take(places.len())
    }

    /// How many are early, where all those come first.
    pub fn count_early(&self, is_early: impl Fn(&T) -> bool) -> usize {
        // Nearly every search ends among the newest.
        match self.recent.iter().rposition(&is_early) {
            Some(last) => self.older().len() + last + 1,
            None => self.older().partition_point(is_early),
        }
    }

    /// At least the last few that have been pushed.
    pub fn recent_mut(&mut self) -> &mut [T] {
        &mut self.recent
    }

    pub fn push(&mut self, entry: T) {
        if self.recent.len() >= MOST_RECENT {
            let older = Arc::make_mut(self.older.get_or_insert_default());
            older.extend(self.recent.drain(..MOST_RECENT - FEWEST_RECENT));
        }
        self.recent.push(entry);
    }

    pub fn truncate(&mut self, length: usize) {
        self.recent
            .truncate(length.saturating_sub(self.older().len()));
        if let Some(older) = self.older.as_mut().filter(|older| older.len() > length) {
            Arc::make_mut(older).truncate(length);
        }
    }

    /// Drops the first half of the older entries, if the `kept` entries after those are all early too.
    pub fn forget_early(&mut self, kept: usize, is_early: impl Fn(&T) -> bool) {
        let unwanted = self.older().len().div_ceil(2);
        if unwanted > 0
            && self.get(unwanted + kept - 1).is_some_and(is_early)
            && let Some(older) = &mut self.older
        {
            *older = Arc::new(older[unwanted..].to_vec());
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn it_is_a_sorted_list_and_a_copy_never_changes(steps in prop::collection::vec((0..40, 0..60_usize), 0..400)) {
            let mut history = History::default();
            let mut plain = Vec::new();
            for (number, (action, amount)) in steps.into_iter().enumerate() {
                let (copy, plain_copy) = (history.clone(), plain.clone());
                let horizon = number.saturating_sub(amount);
                match action {
                    0 => {
                        plain.truncate(plain.len().saturating_sub(amount));
                        history.truncate(plain.len());
                    }
                    1..10 => {
                        history.forget_early(1, |&entry| entry <= horizon);
                        let dropped = plain.len() - history.len();
                        prop_assert!(dropped == 0 || plain[dropped] <= horizon);
                        plain.drain(..dropped);
                    }
                    _ => {
                        history.push(number);
                        plain.push(number);
                    }
                }
                prop_assert!(history.range(0..history.len()).eq(&plain));
                prop_assert!(copy.range(0..copy.len()).eq(&plain_copy));
                prop_assert_eq!(history.last(), plain.last());
                let is_early = |&entry: &usize| entry <= horizon;
                prop_assert_eq!(history.count_early(is_early), plain.partition_point(is_early));
            }
        }
    }
}
