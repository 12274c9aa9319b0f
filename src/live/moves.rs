//! Dates a host's moves, so that a thing glides over the step of the clock that it was moved in.
//!
//! A move before an instant is drawn ends at that instant. One after it must not change what has
//! been drawn, so it takes the next step of the clock, whose length is not yet known.

use super::clock::PlayClock;
use crate::world::{Events, Moves, Placement};

/// How long after a drawn instant a glide is dated, until the clock next advances.
const JUST_AFTER: f64 = 1e-9;

/// How a thing gets to its new place.
#[derive(Clone, Copy, PartialEq)]
pub enum Travel {
    Glide,
    Jump,
}

/// `standing` is where the thing is if no move has placed it. With none, its first move is a jump.
pub fn record(
    moves: &mut Moves,
    clock: &PlayClock,
    standing: Option<Placement>,
    to: Placement,
    travel: Travel,
) {
    let now = clock.seconds();
    let departure = if clock.is_drawn {
        now
    } else {
        clock.previous.seconds()
    };
    let from = moves.at(departure).or(standing);
    let mut jumps = travel == Travel::Jump || from.is_none();
    let arrival = match (clock.is_drawn, jumps) {
        (false, _) => now,
        (true, false) => now + JUST_AFTER,
        // It does not wait for the next step, so `settle` must not find it.
        (true, true) => now + JUST_AFTER / 2.0,
    };

    // A glide after a jump at the same instant must not bring back the streak.
    jumps |= moves.drop_from(arrival);
    if let Some(place) = from
        && moves.last().is_none_or(|last| last.time < departure)
    {
        moves.push(departure, place);
    }
    // Two places at one time are a jump.
    if let Some(last) = moves.last().filter(|_| jumps) {
        moves.push(arrival, last.place);
    }
    moves.push(arrival, to);
}

/// Glides that were made after the last frame was drawn take the step that the clock has just made.
pub fn settle(events: &mut Events, clock: &PlayClock) {
    let undated = clock.previous.seconds() + JUST_AFTER;
    let of_nodes = events
        .of_scene
        .nodes
        .values_mut()
        .map(|track| &mut track.moves);
    for moves in of_nodes.chain(events.spawns.iter_mut().map(|spawn| &mut spawn.moves)) {
        moves.postpone(undated, clock.seconds().max(undated));
    }
}
