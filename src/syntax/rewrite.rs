//! Writes the changes to a tree back into its text, touching as few bytes as it can.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::Arc,
};

use super::{
    Field, Kind, Value,
    comments::{CommentFinder, OwnComments},
    format::{format_ranges, line_end_of},
    parse_part,
    splice::{Changes, NewEntry, Splicer, padded, spell},
};

/// The text of `old`'s source, changed so that it reads as `new`, which is `old` after any number
/// of edits. What is new is laid out as [`format`](super::format) would.
pub fn rewrite(old: &Value, new: &Value) -> String {
    let text = &old.span.source.text;
    let mut splicer = Splicer::new(text);
    Rewriter::new(new, line_end_of(text)).value(&mut splicer, old, new);
    let (rewritten, new_ranges) = splicer.finish(0..text.len());
    format_ranges(&rewritten, &new_ranges)
}

/// An item of a list by itself, with its comments, as it would be written.
pub fn excerpt(item: &Value) -> String {
    let entry = Rewriter::new(item, "\n").new_item(item);
    let text = spell(&[entry], "", "\n", false);
    let text = text.trim_start();
    format_ranges(text, std::slice::from_ref(&(0..text.len())))
}

/// A source's address, and an offset in it.
type Origin = (usize, usize);

fn origin_of(value: &Value) -> Origin {
    let source = Arc::as_ptr(&value.span.source).addr();
    (source, value.span.range.start)
}

struct Rewriter {
    line_end: &'static str,
    /// Of all the items of lists in the new tree.
    surviving: HashSet<Origin>,
    comments: CommentFinder,
}

impl Rewriter {
    fn new(new: &Value, line_end: &'static str) -> Self {
        let mut surviving = HashSet::new();
        let mut waiting = vec![new];
        while let Some(value) = waiting.pop() {
            if let Kind::List(items) = &value.kind {
                surviving.extend(items.iter().map(origin_of));
            }
            waiting.extend(value.parts());
        }
        Self {
            line_end,
            surviving,
            comments: CommentFinder::default(),
        }
    }

    fn value(&mut self, splicer: &mut Splicer, old: &Value, new: &Value) {
        if old.same_as(new) {
            return;
        }
        let changes = match (&old.kind, &new.kind) {
            _ if old.name() != new.name() => None,
            (Kind::Record(..), Kind::Record(..)) | (Kind::Map(_), Kind::Map(_)) => {
                self.fields(splicer, old, new)
            }
            (Kind::Tuple(..), Kind::Tuple(..)) | (Kind::List(_), Kind::List(_)) => {
                Some(self.items(splicer, old, new.items()))
            }
            _ => None,
        };
        let Some(changes) = changes else {
            return splicer.replace(old, &self.text_of(new));
        };
        splicer.change_entries(old, changes, |place| {
            let entry = match old.fields().get(place) {
                Some(field) => &field.key_span,
                None => &old.items()[place].span,
            };
            Some(self.comments.of(entry).above.first()?.start)
        });
    }

    /// Rewrites the fields that both have. `None` if a key repeats, since the fields then cannot be
    /// paired.
    fn fields(&mut self, splicer: &mut Splicer, old: &Value, new: &Value) -> Option<Changes> {
        let by_key = |record: &'_ Value| -> Option<HashMap<String, usize>> {
            let keys = record.fields().iter().map(|field| field.key.clone());
            let places: HashMap<_, _> = keys.zip(0..).collect();
            (places.len() == record.fields().len()).then_some(places)
        };
        let (old_places, new_places) = (by_key(old)?, by_key(new)?);
        let mut changes = Changes::default();
        for (place, field) in old.fields().iter().enumerate() {
            match new_places.get(&field.key) {
                Some(&now) => self.value(splicer, &field.value, &new.fields()[now].value),
                None => changes.removed.push((place, OwnComments::default())),
            }
        }
        let mut next_place = 0;
        for field in new.fields() {
            match old_places.get(&field.key) {
                Some(place) => next_place = next_place.max(place + 1),
                None => changes
                    .inserted
                    .push((next_place, self.new_field(field, new))),
            }
        }
        Some(changes)
    }

    /// An item that stays still has its span. Between two of those, old items give way to new ones
    /// in order.
    fn items(&mut self, splicer: &mut Splicer, list: &Value, new: &[Value]) -> Changes {
        let old = list.items();
        let old_place = |item: &Value| old.binary_search_by_key(&origin_of(item), origin_of).ok();
        let places: Vec<_> = new.iter().map(old_place).collect();
        let mut changes = Changes::default();
        let (mut next_old, mut next_new) = (0, 0);
        for (index, place) in longest_rising_run(&places) {
            let run = &new[next_new..index];
            self.run_of_items(splicer, list, next_old..place, run, &mut changes);
            self.value(splicer, &old[place], &new[index]);
            (next_old, next_new) = (place + 1, index + 1);
        }
        let run = &new[next_new..];
        self.run_of_items(splicer, list, next_old..old.len(), run, &mut changes);
        changes
    }

    /// Turns the list's items at `places` into `new`. Any that are too many or too few go or come
    /// where the two first differ.
    fn run_of_items(
        &mut self,
        splicer: &mut Splicer,
        list: &Value,
        places: Range<usize>,
        new: &[Value],
        changes: &mut Changes,
    ) {
        let old = &list.items()[places.clone()];
        let pairs = old.iter().zip(new);
        let unchanged = pairs.take_while(|(old, new)| old.same_as(new)).count();
        let mut surplus = old.len().saturating_sub(new.len());
        let mut lacking = new.len().saturating_sub(old.len());
        let mut new = new.iter();
        for (place, old_item) in places.clone().zip(old) {
            if place >= places.start + unchanged {
                for item in new.by_ref().take(std::mem::take(&mut lacking)) {
                    changes.inserted.push((place, self.new_item(item)));
                }
                if surplus > 0 {
                    surplus -= 1;
                    changes.removed.push((place, self.leaving_with(old_item)));
                    continue;
                }
            }
            let Some(item) = new.next() else { break };
            if self.can_become(old_item, item, list) {
                self.value(splicer, old_item, item);
            } else {
                changes.removed.push((place, self.leaving_with(old_item)));
                changes.inserted.push((place, self.new_item(item)));
            }
        }
        for item in new {
            changes.inserted.push((places.end, self.new_item(item)));
        }
    }

    /// False where either has been moved, or where they are different nodes.
    fn can_become(&self, old: &Value, new: &Value, list: &Value) -> bool {
        if !matches!(list.kind, Kind::List(_)) {
            return true;
        }
        let has_arrived = Arc::ptr_eq(&new.span.source, &old.span.source);
        let has_left = self.surviving.contains(&origin_of(old));
        let name_of = |item: &'_ Value| item.get("name").map(Value::to_string);
        !has_arrived && !has_left && name_of(old) == name_of(new)
    }

    /// An item that moves takes its comments along. Those of one that is deleted stay.
    fn leaving_with(&mut self, old: &Value) -> OwnComments {
        if self.surviving.contains(&origin_of(old)) {
            self.comments.of(&old.span)
        } else {
            OwnComments::default()
        }
    }

    fn new_field(&mut self, field: &Field, holder: &Value) -> NewEntry {
        let value = self.text_of(&field.value);
        let text = match holder.kind {
            Kind::Map(_) => format!("{:?}: {value}", field.key),
            _ => format!("{}: {value}", field.key),
        };
        NewEntry {
            text,
            ..NewEntry::default()
        }
    }

    fn new_item(&mut self, item: &Value) -> NewEntry {
        let own = match item.kind {
            Kind::Record(..) => self.comments.of(&item.span),
            _ => OwnComments::default(),
        };
        let comment = |range: Range<usize>| item.span.source.text[range].to_owned();
        NewEntry {
            comments_above: own.above.into_iter().map(comment).collect(),
            text: self.text_of(item),
            comment_beside: own.beside.map(comment),
        }
    }

    /// A value that was written over several lines, or with comments, keeps those.
    fn text_of(&mut self, value: &Value) -> String {
        if value.parts().next().is_none() {
            return value.to_string();
        }
        let written = value.span.text();
        if (written.contains('\n') || written.contains("/*"))
            && let Ok(original) = parse_part(&value.span.source, written)
        {
            let mut splicer = Splicer::new(&value.span.source.text);
            self.value(&mut splicer, &original, value);
            return splicer.finish(value.span.range.clone()).0;
        }
        let mut entries = Vec::new();
        for field in value.fields() {
            entries.push(self.new_field(field, value));
        }
        for item in value.items() {
            entries.push(self.new_item(item));
        }
        let inside = padded(&entries, " ", self.line_end);
        match value.kind {
            Kind::List(_) => format!("[{inside}]"),
            Kind::Map(_) => format!("{{{inside}}}"),
            _ => format!("{}({inside})", value.name().unwrap_or_default()),
        }
    }
}

/// The most of the places that are in rising order, each after its index. The others have moved.
fn longest_rising_run(places: &[Option<usize>]) -> Vec<(usize, usize)> {
    // For each length, the last of the run of that length that ends lowest.
    let mut ends: Vec<(usize, usize)> = Vec::new();
    let mut previous = vec![None; places.len()];
    for (index, place) in places.iter().enumerate() {
        let Some(place) = *place else { continue };
        let length = ends.partition_point(|&(_, end)| end < place);
        previous[index] = ends[..length].last().copied();
        match ends.get_mut(length) {
            Some(end) => *end = (index, place),
            None => ends.push((index, place)),
        }
    }
    let backward = std::iter::successors(ends.last().copied(), |&(index, _)| previous[index]);
    let mut run: Vec<_> = backward.collect();
    run.reverse();
    run
}
