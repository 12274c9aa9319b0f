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
    /// Nearly every reading is of this one, and a thousand lists then cost no thousand cache misses.
    newest: Option<T>,
    length: usize,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self {
            older: None,
            recent: Vec::new(),
            newest: None,
            length: 0,
        }
    }
}

impl<T: Clone> History<T> {
    fn older(&self) -> &[T] {
        self.older.as_ref().map_or(&[], |older| older)
    }

    fn older_count(&self) -> usize {
        self.length.saturating_sub(1 + self.recent.len())
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        if index + 1 == self.length {
            return self.last();
        }
        match index.checked_sub(self.older_count()) {
            Some(among_recent) => self.recent.get(among_recent),
            None => self.older().get(index),
        }
    }

    pub fn last(&self) -> Option<&T> {
        self.newest.as_ref()
    }

    pub fn range(&self, places: Range<usize>) -> impl Iterator<Item = &T> {
        let all = self.older().iter().chain(&self.recent).chain(&self.newest);
        all.skip(places.start).take(places.len())
    }

    /// How many are early, where all those come first.
    pub fn count_early(&self, is_early: impl Fn(&T) -> bool) -> usize {
        if self.last().is_none_or(&is_early) {
            return self.length;
        }
        match self.recent.iter().rposition(&is_early) {
            Some(last) => self.older_count() + last + 1,
            None => self.older().partition_point(is_early),
        }
    }

    /// From the newest: at least the last few that have been pushed.
    pub fn latest_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.newest.iter_mut().chain(self.recent.iter_mut().rev())
    }

    pub fn push(&mut self, entry: T) {
        if self.recent.len() >= MOST_RECENT {
            let older = Arc::make_mut(self.older.get_or_insert_default());
            older.extend(self.recent.drain(..MOST_RECENT - FEWEST_RECENT));
        }
        self.recent.extend(self.newest.replace(entry));
        self.length += 1;
    }

    pub fn truncate(&mut self, length: usize) {
        if length >= self.length {
            return;
        }
        let older_count = self.older_count();
        self.recent.truncate(length.saturating_sub(older_count));
        self.newest = self.recent.pop().or_else(|| {
            let older = Arc::make_mut(self.older.as_mut()?);
            older.truncate(length);
            older.pop()
        });
        self.length = length;
    }

    /// Now and then it drops the first half of the older entries, if the `kept` entries after those are
    /// all early too. Call it after each push.
    pub fn forget_early(&mut self, kept: usize, is_early: impl Fn(&T) -> bool) {
        let unwanted = self.older_count().div_ceil(2);
        // One call may follow several pushes.
        let has_grown = self.recent.len() <= 2 * FEWEST_RECENT;
        if unwanted > 0 && has_grown && self.get(unwanted + kept - 1).is_some_and(is_early) {
            self.older = Some(Arc::new(self.older()[unwanted..].to_vec()));
            self.length -= unwanted;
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
