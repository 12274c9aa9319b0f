//! Works out which node, effect or key of a saved file is which of the version before.
//!
//! The surest evidence is used first: a name, then equal content, then a likeness that no other
//! item shares, and last an unchanged place between the same neighbours. Where it is a toss-up
//! there is no match, since an edit that waits and is reported does less harm than one on the wrong
//! thing.

use std::{cmp::Ordering, collections::HashMap, hash::Hash};

use super::outline::{ItemId, Outline, OutlineItem, OutlineRole, ROOT};
use crate::syntax::Value;

/// Pairs of items that are compared for likeness in one list. Past this, changed items are known
/// only by their places.
const MOST_COMPARISONS: usize = 1 << 20;

/// What an item of the old text has become.
#[derive(Clone, Copy)]
pub struct Match {
    /// The byte at which it begins in the new text.
    pub offset: usize,
    pub is_unchanged: bool,
}

/// The matches, by the byte at which each item begins in the old text.
pub fn match_items(old: &Value, new: &Value) -> HashMap<usize, Match> {
    let mut matcher = Matcher {
        old: Version::new(old),
        new: Version::new(new),
        unvisited: Vec::new(),
    };
    matcher.pair(ROOT, ROOT);
    matcher.match_anywhere(|item, _| item.name.filter(|_| item.role == OutlineRole::Node));
    matcher.match_anywhere(|item, _| (item.role == OutlineRole::Node).then_some(item.content));
    matcher.match_within_pairs();
    // What is left may have moved to another owner. An effect whose old owner is gone went with it.
    matcher.match_anywhere(|item, has_lost_owner| match item.role {
        OutlineRole::Node => Some(item.content),
        OutlineRole::Effect if !has_lost_owner => Some(item.content),
        _ => None,
    });
    matcher.match_within_pairs();

    let Matcher { old, new, .. } = matcher;
    let matches = old
        .outline
        .items
        .iter()
        .zip(old.partners)
        .filter_map(|(item, partner)| {
            let partner = new.item(partner?);
            Some((
                item.offset,
                Match {
                    offset: partner.offset,
                    is_unchanged: partner.content == item.content,
                },
            ))
        });
    matches.collect()
}

struct Version<'a> {
    outline: Outline<'a>,
    /// Each item's match in the other version.
    partners: Vec<Option<ItemId>>,
}

impl<'a> Version<'a> {
    fn new(tree: &'a Value) -> Self {
        let outline = Outline::new(tree);
        Self {
            partners: vec![None; outline.items.len()],
            outline,
        }
    }

    fn item(&self, id: ItemId) -> &OutlineItem<'a> {
        &self.outline.items[id]
    }

    fn is_unmatched(&self, id: ItemId) -> bool {
        self.partners[id].is_none()
    }

    /// The unmatched items of a list, each with a key.
    fn keyed<K>(
        &self,
        list: &[ItemId],
        key: impl Fn(ItemId, &OutlineItem<'a>) -> Option<K>,
    ) -> Vec<(K, ItemId)> {
        list.iter()
            .filter(|&&id| self.is_unmatched(id))
            .filter_map(|&id| Some((key(id, self.item(id))?, id)))
            .collect()
    }

    /// The unmatched items of a list, keyed also by their neighbours. `landmark` names an item that
    /// both lists hold.
    fn keyed_by_place(
        &self,
        list: &[ItemId],
        landmark: impl Fn(ItemId) -> Option<ItemId>,
        key: impl Fn(&OutlineItem) -> u64,
    ) -> Vec<((u64, Neighbours), ItemId)> {
        let mut keyed = Vec::new();
        let mut before = None;
        for run in list.split_inclusive(|&id| landmark(id).is_some()) {
            let after = run.last().and_then(|&id| landmark(id));
            keyed.extend(self.keyed(run, |_, item| {
                Some((key(item), Neighbours { before, after }))
            }));
            before = after;
        }
        keyed
    }
}

/// The nearest matched items on each side, by their ids in the new version.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Neighbours {
    before: Option<ItemId>,
    after: Option<ItemId>,
}

/// How the traits of an old and a new item compare.
struct Resemblance {
    shared: usize,
    lost: usize,
    gained: usize,
}

impl Resemblance {
    fn of(old: &OutlineItem, new: &OutlineItem) -> Self {
        let shared = old
            .traits
            .iter()
            .filter(|hash| new.traits.binary_search(hash).is_ok())
            .count();
        Self {
            shared,
            lost: old.traits.len() - shared,
            gained: new.traits.len().saturating_sub(shared),
        }
    }

    /// A changed value is one trait lost and one gained.
    fn changes(&self) -> usize {
        self.lost.max(self.gained)
    }

    fn is_mostly_the_same(&self) -> bool {
        self.shared >= self.changes().max(1)
    }

    /// Enough where the place or the kind already singles the item out.
    fn is_plausible(&self) -> bool {
        self.is_mostly_the_same() || self.lost <= 1
    }
}

/// Which groups of items with one key are paired.
#[derive(Clone, Copy, PartialEq)]
enum Groups {
    /// One old item and one new one.
    Single,
    /// As many old items as new ones, in order.
    EqualInNumber,
}

fn pairs_by_key<K: Hash + Eq>(
    old: Vec<(K, ItemId)>,
    new: Vec<(K, ItemId)>,
    allowed: Groups,
) -> Vec<(ItemId, ItemId)> {
    let mut groups: HashMap<K, (Vec<ItemId>, Vec<ItemId>)> = HashMap::new();
    for (key, id) in old {
        groups.entry(key).or_default().0.push(id);
    }
    for (key, id) in new {
        groups.entry(key).or_default().1.push(id);
    }
    let mut pairs = Vec::new();
    for (old, new) in groups.into_values() {
        if old.len() == new.len() && (old.len() == 1 || allowed == Groups::EqualInNumber) {
            pairs.extend(old.into_iter().zip(new));
        }
    }
    pairs
}

/// The candidate with the highest score, unless another has the same.
fn clear_best(candidates: &[ItemId], score: impl Fn(ItemId) -> Option<usize>) -> Option<ItemId> {
    let mut best = None;
    let mut best_score = None;
    for &id in candidates {
        let score = score(id);
        match score.cmp(&best_score) {
            Ordering::Greater => (best, best_score) = (Some(id), score),
            Ordering::Equal => best = None,
            Ordering::Less => {}
        }
    }
    best
}

struct Matcher<'a> {
    old: Version<'a>,
    new: Version<'a>,
    /// Pairs whose lists are still to be matched.
    unvisited: Vec<(ItemId, ItemId)>,
}

impl<'a> Matcher<'a> {
    /// An item may gain a name, but one that has a name is known by nothing else.
    fn pair(&mut self, old: ItemId, new: ItemId) {
        let old_name = self.old.item(old).name;
        if old_name.is_none() || old_name == self.new.item(new).name {
            self.old.partners[old] = Some(new);
            self.new.partners[new] = Some(old);
            self.unvisited.push((old, new));
        }
    }

    fn pair_all(&mut self, pairs: Vec<(ItemId, ItemId)>) {
        for (old, new) in pairs {
            self.pair(old, new);
        }
    }

    /// Pairs items that alone have their key, wherever they are. `key` also learns whether an old
    /// item's owner is unmatched.
    fn match_anywhere<K: Hash + Eq>(&mut self, key: impl Fn(&OutlineItem<'a>, bool) -> Option<K>) {
        let all_of = |version: &Version| (0..version.partners.len()).collect::<Vec<_>>();
        let old = self.old.keyed(&all_of(&self.old), |_, item| {
            key(item, self.old.is_unmatched(item.owner))
        });
        let new = self
            .new
            .keyed(&all_of(&self.new), |_, item| key(item, false));
        self.pair_all(pairs_by_key(old, new, Groups::Single));
    }

    fn match_within_pairs(&mut self) {
        while let Some((old, new)) = self.unvisited.pop() {
            let mut lists = Vec::new();
            for old_list in &self.old.item(old).lists {
                let new_list = self
                    .new
                    .item(new)
                    .lists
                    .iter()
                    .find(|list| list.hops == old_list.hops);
                lists.extend(
                    new_list.map(|new_list| (old_list.items.clone(), new_list.items.clone())),
                );
            }
            for (old_list, new_list) in lists {
                self.match_lists(&old_list, &new_list);
            }
        }
    }

    fn match_lists(&mut self, old: &[ItemId], new: &[ItemId]) {
        let name = |_, item: &OutlineItem<'a>| Some((item.kind, item.name?));
        self.pair_all(pairs_by_key(
            self.old.keyed(old, name),
            self.new.keyed(new, name),
            Groups::Single,
        ));
        let content = |_, item: &OutlineItem| Some(item.content);
        self.pair_all(pairs_by_key(
            self.old.keyed(old, content),
            self.new.keyed(new, content),
            Groups::EqualInNumber,
        ));
        if !old.iter().any(|&id| self.old.is_unmatched(id)) {
            return;
        }
        // Equal items that have become more or fewer are told apart by their neighbours.
        self.pair_all(self.pairs_in_place(old, new, |item| item.content));
        self.pair_all(self.most_alike(old, new));
        self.pair_all(self.alone_of_their_kind(old, new));
        let mut changed_in_place = self.pairs_in_place(old, new, |item| item.kind);
        changed_in_place.retain(|&(old, new)| {
            Resemblance::of(self.old.item(old), self.new.item(new)).is_plausible()
        });
        self.pair_all(changed_in_place);
    }

    /// Items with one key that lie between the same neighbours.
    fn pairs_in_place(
        &self,
        old: &[ItemId],
        new: &[ItemId],
        key: fn(&OutlineItem) -> u64,
    ) -> Vec<(ItemId, ItemId)> {
        // A list's ids rise, so it can be searched by halving.
        let old_landmark =
            |id: ItemId| self.old.partners[id].filter(|partner| new.binary_search(partner).is_ok());
        let new_landmark = |id: ItemId| {
            self.new.partners[id]
                .filter(|partner| old.binary_search(partner).is_ok())
                .map(|_| id)
        };
        let old = self.old.keyed_by_place(old, old_landmark, key);
        let new = self.new.keyed_by_place(new, new_landmark, key);
        pairs_by_key(old, new, Groups::EqualInNumber)
    }

    /// Items that are more like each other than either is like any other item of the two lists,
    /// matched or not.
    fn most_alike(&self, old: &[ItemId], new: &[ItemId]) -> Vec<(ItemId, ItemId)> {
        let unmatched: Vec<_> = old
            .iter()
            .copied()
            .filter(|&id| self.old.is_unmatched(id))
            .collect();
        if unmatched.len() * (old.len() + new.len()) > MOST_COMPARISONS {
            return Vec::new();
        }
        let score = |old: ItemId, new: ItemId| {
            let old = self.old.item(old);
            let new = self.new.item(new);
            let likeness = (old.kind == new.kind).then(|| Resemblance::of(old, new))?;
            likeness.is_mostly_the_same().then_some(likeness.shared)
        };
        let mut pairs = Vec::new();
        for old_id in unmatched {
            if let Some(new_id) = clear_best(new, |candidate| score(old_id, candidate))
                && self.new.is_unmatched(new_id)
                && clear_best(old, |candidate| score(candidate, new_id)) == Some(old_id)
            {
                pairs.push((old_id, new_id));
            }
        }
        pairs
    }

    /// A list's only `Bloom` is still that, whatever its values: paths too name an effect by its
    /// kind.
    fn alone_of_their_kind(&self, old: &[ItemId], new: &[ItemId]) -> Vec<(ItemId, ItemId)> {
        let kinds = |version: &Version, list: &[ItemId]| {
            list.iter().map(|&id| (version.item(id).kind, id)).collect()
        };
        let mut pairs = pairs_by_key(kinds(&self.old, old), kinds(&self.new, new), Groups::Single);
        pairs.retain(|&(old, new)| self.old.is_unmatched(old) && self.new.is_unmatched(new));
        pairs.retain(|&(old, new)| {
            let old = self.old.item(old);
            old.role == OutlineRole::Effect
                || Resemblance::of(old, self.new.item(new)).is_plausible()
        });
        pairs
    }
}
