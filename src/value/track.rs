//! The values that a host has driven parameters to, each with its time.

use glam::{DVec4, Vec2, Vec4};
use smallvec::SmallVec;

use super::History;
use crate::limits;

/// Time is cut into periods of this many seconds, so that bounds need not read every value.
const PERIOD: f64 = 0.25;

/// A value that holds from its time until the next one's.
#[derive(Clone, Copy, Debug)]
struct Point {
    time: f64,
    value: Vec4,
    /// The integral of the values, from the track's `began` up to this.
    area: DVec4,
    /// The least and the greatest that each component has been from the start of its period until now,
    /// with the value that still held at that start.
    period_extremes: [Vec4; 2],
    /// The points of that period so far, with this one.
    period_points: usize,
}

/// In order of time. No two in a row have the same value.
#[derive(Clone, Debug, Default)]
pub struct Track {
    points: History<Point>,
    began: f64,
    /// The least and the greatest that each component has ever been.
    extremes: Option<[Vec4; 2]>,
    /// How often those have changed.
    widenings: u64,
}

impl Track {
    fn count_until(&self, time: f64) -> usize {
        self.points.count_early(|point| point.time <= time)
    }

    fn point_at(&self, time: f64) -> Option<&Point> {
        self.points.get(self.count_until(time).checked_sub(1)?)
    }

    fn push(&mut self, time: f64, value: Vec4, area: DVec4) {
        let widen = |[least, greatest]: [Vec4; 2]| [least.min(value), greatest.max(value)];
        let widened = Some(widen(self.extremes.unwrap_or([value; 2])));
        self.widenings += u64::from(widened != self.extremes);
        self.extremes = widened;

        let (extremes_before, points_before) = match self.points.last() {
            Some(last) if period_start(last.time) == period_start(time) => {
                (last.period_extremes, last.period_points)
            }
            Some(last) => ([last.value; 2], 0),
            None => ([value; 2], 0),
        };
        self.points.push(Point {
            time,
            value,
            area,
            period_extremes: widen(extremes_before),
            period_points: points_before + 1,
        });
    }

    /// `None` before the first.
    pub fn at(&self, time: f64) -> Option<Vec4> {
        self.point_at(time).map(|point| point.value)
    }

    /// After a seek backward, it takes the place of those that had come later.
    pub fn set(&mut self, time: f64, value: Vec4) {
        self.points.truncate(self.count_until(time.next_down()));
        let area = match self.points.last() {
            Some(last) if last.value == value => return,
            Some(last) => last.area_until(time),
            None => {
                self.began = time;
                DVec4::ZERO
            }
        };
        self.push(time, value, area);
    }

    /// For a track that has nothing yet. The value also holds for what is prewarmed before `time`.
    pub fn set_from_the_start(&mut self, time: f64, value: Vec4) {
        let long_before = time - 2.0 * f64::from(limits::LIFETIME);
        self.began = time;
        self.points.truncate(0);
        self.push(long_before, value, value.as_dvec4() * (long_before - time));
    }

    /// Drops some of what no reading after `horizon` depends on.
    pub fn forget_before(&mut self, horizon: f64) {
        // Of a switch, the last turning off and the last turning on must both stay.
        const KEPT: usize = 2;
        self.points
            .forget_early(KEPT, |point| point.time <= horizon);
    }

    pub fn times(&self) -> impl Iterator<Item = f64> {
        self.points
            .range(0..self.points.len())
            .map(|point| point.time)
    }

    /// The least and the greatest of one component from `since`, or from up to a period before, until
    /// `time`. `None` if it has no value by then.
    fn bounds(&self, component: usize, since: f64, time: f64) -> Option<Vec2> {
        let of_component =
            |[least, greatest]: [Vec4; 2]| Vec2::new(least[component], greatest[component]);
        if since == f64::NEG_INFINITY {
            return self.extremes.map(of_component);
        }
        let mut index = self.count_until(time).checked_sub(1)?;
        let mut point = self.points.get(index)?;
        let mut all = Vec2::splat(point.value[component]);
        // From the last point of one period to that of the period before.
        while point.time > since {
            all = hull(all, of_component(point.period_extremes));
            if period_start(point.time) <= since || index < point.period_points {
                break;
            }
            index -= point.period_points;
            point = self.points.get(index)?;
        }
        Some(all)
    }

    fn has_value_at(&self, time: f64) -> bool {
        self.points.get(0).is_some_and(|first| first.time <= time)
    }

    /// The integral of one component over all the time that it has had a value, and that time.
    fn area(&self, component: usize, time: f64) -> Option<(f64, f64)> {
        let point = self.point_at(time)?;
        Some((point.area_until(time)[component], time - self.began))
    }
}

impl Point {
    fn area_until(&self, time: f64) -> DVec4 {
        self.area + self.value.as_dvec4() * (time - self.time)
    }
}

fn period_start(time: f64) -> f64 {
    (time / PERIOD).floor() * PERIOD
}

/// Of two ranges, each from its `x` to its `y`.
pub(super) fn hull(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x.min(b.x), a.y.max(b.y))
}

/// By the *slots* of the parameters, which are their places in the list of those that are driven.
#[derive(Clone, Debug, Default)]
pub struct Tracks(SmallVec<[(usize, Track); 1]>);

pub static NO_TRACKS: Tracks = Tracks(SmallVec::new_const());

impl Tracks {
    fn get(&self, slot: usize) -> Option<&Track> {
        self.0
            .iter()
            .find(|(own, _)| *own == slot)
            .map(|(_, track)| track)
    }

    /// Grows whenever any of them takes a value beyond all that it has had.
    pub fn widenings(&self) -> u64 {
        self.0.iter().map(|(_, track)| track.widenings).sum()
    }

    pub fn entry(&mut self, slot: usize) -> &mut Track {
        let known = self.0.iter().position(|(own, _)| *own == slot);
        let index = known.unwrap_or_else(|| {
            self.0.push((slot, Track::default()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }
}

/// What a node's driven values are read from, and when.
#[derive(Clone, Copy, Debug)]
pub struct Driving<'a> {
    /// Those of its spawned instance, and then the player's, which those outrank.
    pub tracks: [&'a Tracks; 2],
    /// On the player's clock.
    pub time: f64,
}

impl Default for Driving<'_> {
    fn default() -> Self {
        Self {
            tracks: [&NO_TRACKS; 2],
            time: 0.0,
        }
    }
}

impl<'a> Driving<'a> {
    pub(super) fn tracks_of(self, slot: usize) -> impl Iterator<Item = &'a Track> {
        self.tracks
            .into_iter()
            .filter_map(move |tracks| tracks.get(slot))
    }

    /// `None` while nothing has driven it, as for the next two.
    pub(super) fn value(self, slot: usize) -> Option<Vec4> {
        self.tracks_of(slot).find_map(|track| track.at(self.time))
    }

    pub(super) fn area(self, slot: usize, component: usize) -> Option<(f64, f64)> {
        self.tracks_of(slot)
            .find_map(|track| track.area(component, self.time))
    }

    /// From `since` until now. `undriven` gives the bounds for any time in which it had no value.
    pub(super) fn bounds(self, slot: usize, component: usize, since: f64, undriven: Vec2) -> Vec2 {
        let mut all = Vec2::new(f32::MAX, f32::MIN);
        for track in self.tracks_of(slot) {
            all = track
                .bounds(component, since, self.time)
                .map_or(all, |own| hull(all, own));
            if track.has_value_at(since) {
                return all;
            }
        }
        hull(all, undriven)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn bounds_hold_all_values_of_their_time_and_none_from_long_before(
            drives in prop::collection::vec((prop::sample::select(vec![0.01, 0.25, 0.7]), -9.0..9.0_f32), 1..80),
            since in 0.0..20.0_f64,
            seconds in 0.0..3.0_f64,
        ) {
            let mut track = Track::default();
            let mut time = 0.0;
            for (pause, value) in drives {
                track.set(time, Vec4::splat(value));
                time += pause;
            }
            let until = since + seconds;
            let exact = |from: f64| {
                let times = track.times().filter(|&time| from < time && time <= until).chain([from]);
                times.filter_map(|time| Some(Vec2::splat(track.at(time)?.x))).reduce(hull).unwrap()
            };
            let found = track.bounds(0, since, until).unwrap();
            prop_assert_eq!(hull(found, exact(since)), found);
            let widest = exact((since - PERIOD - 0.001).max(0.0));
            prop_assert_eq!(hull(found, widest), widest);
        }
    }
}
