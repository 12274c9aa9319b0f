//! Values from 0 to 1 along a life or a cycle, as few straight pieces.

use super::span::{Span, number};
use crate::{authoring::numbers::rounded, value::Easing};

const SAMPLES: u32 = 200;
/// Of the largest value: how far the pieces may stray from what was sampled.
const TOLERANCE: f64 = 0.01;
/// The same for an easing. Godot's level curves are 3.7% from `EaseInOut` at the most.
const EASING_TOLERANCE: f64 = 0.045;
/// The width of the piece that stands for a jump.
const JUMP: f64 = 1e-4;
const MOST_POINTS: usize = 100;

/// Places that rise from 0 to 1, each with `N` numbers.
#[derive(Clone, Debug)]
pub struct Curve<const N: usize>(pub Vec<(f64, [f64; N])>);

/// The least and the greatest value. Each particle keeps its own share of the way between them.
pub type Band = Curve<2>;

/// Points as a file has them, joined by straight lines or by steps. Both ends are held.
#[derive(Clone, Debug)]
pub struct Polyline<const N: usize> {
    /// At least one.
    pub points: Vec<(f64, [f64; N])>,
    pub is_stepped: bool,
}

impl<const N: usize> Polyline<N> {
    pub fn constant(value: [f64; N]) -> Self {
        Self::through(vec![(0.0, value)], value)
    }

    /// `otherwise` stands in if there are no points.
    pub fn through(mut points: Vec<(f64, [f64; N])>, otherwise: [f64; N]) -> Self {
        points.sort_by(|one, other| one.0.total_cmp(&other.0));
        if points.is_empty() {
            points.push((0.0, otherwise));
        }
        Self {
            points,
            is_stepped: false,
        }
    }

    pub fn corners(&self) -> Vec<f64> {
        self.points.iter().map(|(place, _)| *place).collect()
    }

    pub fn at(&self, place: f64) -> [f64; N] {
        let next = self.points.partition_point(|(own, _)| *own <= place);
        let before = self.points[next.saturating_sub(1)];
        match self.points.get(next) {
            Some(&after) if next > 0 && !self.is_stepped => between(before, after, place),
            _ => before.1,
        }
    }
}

fn between<const N: usize>(from: (f64, [f64; N]), to: (f64, [f64; N]), place: f64) -> [f64; N] {
    let share = (place - from.0) / (to.0 - from.0);
    std::array::from_fn(|index| from.1[index] + (to.1[index] - from.1[index]) * share)
}

/// The fewest of the points that pass within `tolerance` of all the others, by Douglas and Peucker's
/// method.
pub fn simplified<const N: usize>(
    points: &[(f64, [f64; N])],
    tolerance: f64,
) -> Vec<(f64, [f64; N])> {
    let mut is_kept = vec![false; points.len()];
    let mut waiting = vec![(0, points.len() - 1)];
    while let Some((first, last)) = waiting.pop() {
        (is_kept[first], is_kept[last]) = (true, true);
        let error = |index: usize| {
            let (place, values) = points[index];
            let on_line = between(points[first], points[last], place);
            (0..N).fold(0.0, |error, own| {
                (values[own] - on_line[own]).abs().max(error)
            })
        };
        let worst = (first + 1..last).max_by(|one, other| error(*one).total_cmp(&error(*other)));
        if let Some(worst) = worst.filter(|worst| error(*worst) > tolerance) {
            waiting.extend([(first, worst), (worst, last)]);
        }
    }
    let kept = points.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept);
    kept.map(|(point, _)| *point).collect()
}

impl<const N: usize> Curve<N> {
    /// `corners` are places where the function may bend or jump.
    pub fn of(corners: &[f64], function: impl Fn(f64) -> [f64; N]) -> Self {
        let corners = corners.iter().take(MOST_POINTS).copied();
        let corners: Vec<_> = corners
            .filter(|place| (JUMP..=1.0).contains(place))
            .collect();
        // A sample just beside a corner could be kept in its place.
        let is_clear = |place: &f64| corners.iter().all(|own| (own - place).abs() > 10.0 * JUMP);
        let even = (1..SAMPLES).map(|step| f64::from(step) / f64::from(SAMPLES));
        let mut places: Vec<_> = even.filter(is_clear).chain([0.0, 1.0]).collect();
        let largest = largest_of(places.iter().map(|&place| function(place)));
        for &corner in &corners {
            let (before, at) = (function(corner - JUMP), function(corner));
            let jumps = (0..N).any(|own| (at[own] - before[own]).abs() > 5.0 * TOLERANCE * largest);
            places.extend(jumps.then_some(corner - JUMP));
            places.push(corner);
        }
        places.sort_by(f64::total_cmp);
        places.dedup();
        let samples: Vec<_> = places
            .into_iter()
            .map(|place| (place, function(place)))
            .collect();
        let mut tolerance = TOLERANCE * largest;
        loop {
            let points = simplified(&samples, tolerance);
            if points.len() <= MOST_POINTS {
                return Self(points);
            }
            tolerance = (2.0 * tolerance).max(1e-9);
        }
    }

    pub fn map<const M: usize>(&self, change: impl Fn([f64; N]) -> [f64; M]) -> Curve<M> {
        let points: Vec<_> = self
            .0
            .iter()
            .map(|&(place, own)| (place, change(own)))
            .collect();
        let largest = largest_of(points.iter().map(|(_, own)| *own));
        Curve(simplified(&points, TOLERANCE * largest / 4.0))
    }

    pub fn first(&self) -> [f64; N] {
        self.0[0].1
    }

    pub fn last(&self) -> [f64; N] {
        self.0[self.0.len() - 1].1
    }

    pub fn is_straight(&self) -> bool {
        self.0.len() == 2
    }

    pub fn is_flat(&self) -> bool {
        self.is_straight() && self.first().map(number) == self.last().map(number)
    }

    pub fn stops(&self, write: impl Fn([f64; N]) -> String) -> String {
        let mut shorter = self.clone();
        // The end is held anyway.
        if matches!(&self.0[..], [_, .., before, last] if write(before.1) == write(last.1)) {
            shorter.0.pop();
        }
        shorter.keys(1.0, write)
    }

    /// As a list whose places are times, up to `length`.
    pub fn keys(&self, length: f64, write: impl Fn([f64; N]) -> String) -> String {
        let stop = |(place, value, easing): Stop<N>| {
            let (time, value) = (rounded(place * length, 3), write(value));
            match easing {
                Easing::Linear => format!("({time}, {value})"),
                _ => format!("({time}, {value}, {easing:?})"),
            }
        };
        let stops: Vec<_> = self.eased().into_iter().map(stop).collect();
        format!("[{}]", stops.join(", "))
    }

    /// With one stop for each jump, and for each run of pieces that an easing follows.
    fn eased(&self) -> Vec<Stop<N>> {
        let points = &self.0;
        let tolerance = EASING_TOLERANCE * largest_of(points.iter().map(|(_, own)| *own));
        let mut stops = vec![(points[0].0, points[0].1, Easing::Linear)];
        let mut first = 0;
        while first + 1 < points.len() {
            let easing_to =
                |last: usize| Some((last, easing_along(&points[first..=last], tolerance)?));
            let longest = (first + 2..points.len()).rev().find_map(easing_to);
            let (last, easing) = longest.unwrap_or((first + 1, Easing::Linear));
            stops.push((points[last].0, points[last].1, easing));
            first = last;
        }
        stops
    }
}

/// A place, its numbers, and the easing that leads to it.
type Stop<const N: usize> = (f64, [f64; N], Easing);

/// The easing that leads from the first of three or more points to the last, past the others.
fn easing_along<const N: usize>(points: &[(f64, [f64; N])], tolerance: f64) -> Option<Easing> {
    if let [held, top, after] = points {
        let is_held = held.1.map(number) == top.1.map(number);
        return (is_held && after.0 - top.0 < 2.0 * JUMP).then_some(Easing::Step);
    }
    let (from, to) = (points[0], points[points.len() - 1]);
    let length = to.0 - from.0;
    let follows = |easing: &Easing| {
        let is_near = |(place, values): &(f64, [f64; N])| {
            let share = easing.apply(((place - from.0) / length) as f32);
            let eased = between(from, to, from.0 + f64::from(share) * length);
            (0..N).all(|own| (values[own] - eased[own]).abs() <= tolerance)
        };
        let mut middles = points.array_windows().map(|&[before, after]| {
            let place = before.0.midpoint(after.0);
            (place, between(before, after, place))
        });
        // A curve that peaks between its ends would lose its peak.
        let is_within_ends = |(_, values): &(f64, [f64; N])| {
            (0..N).all(|own| (values[own] - from.1[own]) * (values[own] - to.1[own]) <= 0.0)
        };
        points
            .iter()
            .all(|point| is_near(point) && is_within_ends(point))
            && middles.all(|own| is_near(&own))
    };
    [Easing::EaseInOut, Easing::EaseIn, Easing::EaseOut]
        .into_iter()
        .find(follows)
}

fn largest_of<const N: usize>(values: impl Iterator<Item = [f64; N]>) -> f64 {
    values
        .flatten()
        .fold(0.0, |largest, own| own.abs().max(largest))
}

impl Curve<1> {
    pub fn numbers(&self) -> String {
        self.stops(|[value]| number(value))
    }

    pub fn over_life(&self) -> String {
        if self.is_flat() {
            return number(self.first()[0]);
        }
        format!("Life({})", self.numbers())
    }
}

impl Band {
    pub fn of_spans(corners: &[f64], span_at: impl Fn(f64) -> Span) -> Self {
        Self::of(corners, |place| {
            let span = span_at(place);
            [span.min, span.max]
        })
    }

    /// One draw, times a function of the place.
    pub fn scaled(span: Span, corners: &[f64], factor_at: impl Fn(f64) -> f64) -> Self {
        Self::of(corners, |place| {
            [span.min, span.max].map(|end| end * factor_at(place))
        })
    }

    pub fn constant(span: Span) -> Self {
        Self([0.0, 1.0].map(|place| (place, [span.min, span.max])).into())
    }

    pub fn start(&self) -> Span {
        let [one, other] = self.first();
        Span::between(one, other)
    }

    pub fn end(&self) -> Span {
        let [one, other] = self.last();
        Span::between(one, other)
    }

    pub fn times(&self, factor: f64) -> Self {
        self.map(|ends| ends.map(|end| end * factor))
    }

    pub fn peak(&self) -> f64 {
        largest_of(self.0.iter().map(|(_, ends)| *ends))
    }

    /// As one draw times a curve whose peak is 1, if it is that.
    pub fn factored(&self) -> Option<(Span, Curve<1>)> {
        let length = |[low, high]: [f64; 2]| low.hypot(high);
        let all = || self.0.iter().map(|(_, ends)| *ends);
        let peak = all().max_by(|one, other| length(*one).total_cmp(&length(*other)))?;
        if length(peak) == 0.0 {
            return None;
        }
        let factor =
            |[low, high]: [f64; 2]| (low * peak[0] + high * peak[1]) / length(peak).powi(2);
        let is_in_step = |ends: [f64; 2]| {
            let rest = [0, 1].map(|end| ends[end] - peak[end] * factor(ends));
            length(rest) <= TOLERANCE * length(peak)
        };
        let span = Span::between(peak[0], peak[1]);
        all()
            .all(is_in_step)
            .then(|| (span, self.map(|ends| [factor(ends)])))
    }

    pub fn over_life(&self) -> String {
        if self.is_flat() {
            return self.start().vary();
        }
        let [low, high] = [0, 1].map(|end| self.map(|ends| [ends[end]]).over_life());
        if low == high {
            low
        } else {
            format!("Vary({low}, {high})")
        }
    }
}

/// A straight line over a life, whose two ends are drawn apart.
pub fn between_draws(start: Span, end: Span) -> String {
    if start == end && start.is_one_number() {
        return start.vary();
    }
    format!("Life([(0, {}), (1, {})])", start.vary(), end.vary())
}
