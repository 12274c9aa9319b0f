//! Keeps the list of edits short: a value that is set again has one edit, and none once it is back
//! to the file's.

use super::live_edit::{AppliedAt, LiveEdit, State};
use crate::scene::path::Change;

/// Adds an edit that has been applied after all of `edits`, and drops those that it makes
/// pointless. Returns false if it is pointless itself, and so was not added.
pub fn append(edits: &mut Vec<LiveEdit>, mut new: LiveEdit) -> bool {
    let Some(place) = new.place().filter(|_| only_sets_a_value(&new)).cloned() else {
        edits.push(new);
        return true;
    };
    // Before an edit that adds, removes or renames, the same hops may have led to another thing.
    let since = edits
        .iter()
        .rposition(|live| live.is_applied() && !only_sets_a_value(live))
        .map_or(0, |index| index + 1);
    let overwritten: Vec<_> = edits
        .extract_if(since.., |live| is_overwritten(live, &new, &place))
        .collect();
    if let Some(first) = overwritten
        .into_iter()
        .find(|live| live.place().is_some_and(|own| own.hops == place.hops))
    {
        // What the first one replaced is what both belong to.
        new = LiveEdit {
            anchor: first.anchor,
            written: first.written,
            state: first.state,
            ..new
        };
    }
    let found_written_value = new.place().is_some_and(|place| place.found_written_value);
    let sets_written_value = new
        .edit
        .value()
        .zip(new.written.as_ref())
        .is_some_and(|(value, written)| value.same_as(written));
    if found_written_value && sets_written_value {
        return false;
    }
    edits.push(new);
    true
}

fn only_sets_a_value(live: &LiveEdit) -> bool {
    matches!(live.edit.change, Change::Set(_)) && !live.renames()
}

fn is_overwritten(earlier: &LiveEdit, new: &LiveEdit, place: &AppliedAt) -> bool {
    match &earlier.state {
        State::Applied(own) => {
            earlier.edit.prefix() == new.edit.prefix() && own.hops.starts_with(&place.hops)
        }
        State::Refused(_) => only_sets_a_value(earlier) && earlier.edit.path == new.edit.path,
        _ => false,
    }
}
