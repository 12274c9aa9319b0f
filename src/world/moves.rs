//! Where a host has put a node or an instance, from one time to the next.

use glam::{Affine3A, Quat, Vec3};

use crate::value::History;

/// Where a host puts something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Placement {
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
        }
    }

    pub fn pose(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// Its turn about z, for one that has no other.
    pub fn degrees(&self) -> f32 {
        2.0 * self.rotation.z.atan2(self.rotation.w).to_degrees()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub time: f64,
    pub place: Placement,
    /// The length of the whole way up to here.
    travelled: f64,
}

/// A host's moves in order of time, with straight lines between.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    list: History<Move>,
    /// Along any axis, in any of them.
    largest_scale: f32,
}

impl Moves {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn last(&self) -> Option<&Move> {
        self.list.last()
    }

    pub fn largest_scale(&self) -> f32 {
        self.largest_scale
    }

    fn count_until(&self, time: f64) -> usize {
        self.list.count_early(|one| one.time <= time)
    }

    /// It must be no earlier than the last.
    pub fn push(&mut self, time: f64, place: Placement) {
        let onward =
            |last: &Move| last.travelled + f64::from(last.place.position.distance(place.position));
        let travelled = self.last().map_or(0.0, onward);
        self.largest_scale = self.largest_scale.max(place.scale.abs().max_element());
        self.list.push(Move {
            time,
            place,
            travelled,
        });
    }

    /// Drops those from `time` on. Returns whether a jump at that very time was among them.
    pub fn drop_from(&mut self, time: f64) -> bool {
        let earlier = self.list.count_early(|one| one.time < time);
        let had_jump = self
            .list
            .get(earlier + 1)
            .is_some_and(|one| one.time == time);
        self.list.truncate(earlier);
        had_jump
    }

    /// Gives the last moves another time, if they have the time `from`.
    pub fn postpone(&mut self, from: f64, to: f64) {
        for waiting in self.list.latest_mut().take_while(|one| one.time == from) {
            waiting.time = to;
        }
    }

    /// The last move by `since`, or else the first, and the most that the way strays from it until `time`.
    pub fn neighbourhood(&self, since: f64, time: f64) -> Option<(Vec3, f32)> {
        let start = self.list.get(self.count_until(since).saturating_sub(1))?;
        let end = self.list.get(self.count_until(time)).or(self.last())?;
        Some((
            start.place.position,
            (end.travelled - start.travelled) as f32,
        ))
    }

    /// `None` before the first move.
    pub fn at(&self, time: f64) -> Option<Placement> {
        let count = self.count_until(time);
        let last = self.list.get(count.checked_sub(1)?)?;
        let Some(next) = self.list.get(count) else {
            return Some(last.place);
        };
        let share = ((time - last.time) / (next.time - last.time)) as f32;
        let from = last.place;
        let to = next.place;
        // Exact between equal places, so that a later move changes no bit of the rest before it.
        let is_turning = from.rotation != to.rotation && share > 0.0;
        Some(Placement {
            position: from.position + (to.position - from.position) * share,
            rotation: if is_turning {
                from.rotation.slerp(to.rotation, share)
            } else {
                from.rotation
            },
            scale: from.scale + (to.scale - from.scale) * share,
        })
    }

    pub fn forget_before(&mut self, horizon: f64) {
        self.list.forget_early(1, |one| one.time <= horizon);
    }
}
