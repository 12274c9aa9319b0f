//! Dates a host's moves, so that a thing glides over the step of the clock that it was moved in.
//!
//! A move before an instant is drawn ends at that instant. One after it must not change what has
//! been drawn, so it takes the next step of the clock, whose length is not yet known.

use super::clock::PlayClock;
use crate::{
    Error,
    world::{Events, Move, Moves, Placement},
};

/// How long after a drawn instant a glide is dated, until the clock next advances.
const JUST_AFTER: f64 = 1e-9;

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// x right, y up, z toward the viewer.
    pub position: [f32; 3],
    /// Degrees counter-clockwise about z.
    pub rotation: f32,
}

impl From<[f32; 2]> for Pose {
    fn from([x, y]: [f32; 2]) -> Self {
        [x, y, 0.0].into()
    }
}

impl From<[f32; 3]> for Pose {
    fn from(position: [f32; 3]) -> Self {
        Self {
            position,
            rotation: 0.0,
        }
    }
}

impl Pose {
    pub(super) fn checked(self) -> Result<Placement, Error> {
        let placement = Placement {
            position: self.position.into(),
            degrees: self.rotation,
        };
        let is_finite = placement.position.is_finite() && placement.degrees.is_finite();
        if is_finite {
            Ok(placement)
        } else {
            Err(Error::Invalid(format!(
                "a pose must be finite, but is {self:?}"
            )))
        }
    }
}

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

    let list = &mut moves.0;
    let earlier = list.partition_point(|other| other.time < arrival);
    // A glide after a jump at the same instant must not bring back the streak.
    jumps |= list
        .get(earlier + 1)
        .is_some_and(|other| other.time == arrival);
    list.truncate(earlier);
    if let Some(place) = from
        && list.last().is_none_or(|last| last.time < departure)
    {
        list.push(Move {
            time: departure,
            place,
        });
    }
    // Two places at one time are a jump.
    if let Some(&Move { place, .. }) = list.last().filter(|_| jumps) {
        list.push(Move {
            time: arrival,
            place,
        });
    }
    list.push(Move {
        time: arrival,
        place: to,
    });
}

/// Glides that were made after the last frame was drawn take the step that the clock has just made.
pub fn settle(events: &mut Events, clock: &PlayClock) {
    let undated = clock.previous.seconds() + JUST_AFTER;
    let of_spawns = events.spawns.iter_mut().map(|spawn| &mut spawn.track);
    for track in events.nodes.values_mut().chain(of_spawns) {
        let newest_first = track.moves.0.iter_mut().rev();
        for waiting in newest_first.take_while(|one| one.time == undated) {
            waiting.time = clock.seconds().max(undated);
        }
    }
}
