//! When particles are born.
//!
//! The other tools hold births back while their pool is full, where `max_particles` would replace
//! the oldest. So the pool is played through, and the births that it lets pass become the `rate`.

use super::{
    curve::{Curve, Polyline, simplified},
    effect::Node,
    span::{Span, number},
};
use crate::authoring::numbers::rounded;

/// The frame of the other tools, in seconds.
const FRAME: f64 = 1.0 / 60.0;
/// A pool is played through for no longer.
const MOST_FRAMES: usize = 7200;
/// Of the pool's size: how far the births may stray from those that it lets pass.
const TOLERANCE: f64 = 0.02;

/// A steady flow, or one that follows a curve through each cycle.
pub struct Flow {
    /// Births a second, over the duration.
    pub rate: Curve<1>,
    /// `None` is for ever.
    pub duration: Option<f64>,
    /// For one that repeats: the seconds from one cycle's start to the next.
    pub period: Option<f64>,
    /// A particle whose life is not above 0 uses up its birth.
    pub lifetime: Span,
    /// The living are topped up to the first, and held to the second.
    pub pool: [f64; 2],
}

impl Flow {
    pub fn steady(rate: f64, duration: Option<f64>, lifetime: Span, pool: f64) -> Self {
        Self {
            rate: Curve::of(&[], |_| [rate]),
            duration,
            period: None,
            lifetime,
            pool: [0.0, pool],
        }
    }

    /// Of those that show.
    pub fn visible_lifetime(&self) -> Span {
        Span::between(self.lifetime.min.max(0.0), self.lifetime.max.max(0.0))
    }

    fn visible_share(&self) -> f64 {
        match self.lifetime {
            Span { max: ..=0.0, .. } => 0.0,
            Span { min: 0.0.., .. } => 1.0,
            Span { min, max } => max / (max - min),
        }
    }

    /// The seconds of a frame in which it emits, and its rate then.
    fn offer(&self, frame: usize) -> (f64, f64) {
        let time = frame as f64 * FRAME;
        let time = self.period.map_or(time, |period| time % period);
        let Some(duration) = self.duration else {
            return (FRAME, self.rate.first()[0]);
        };
        let line = Polyline::through(self.rate.0.clone(), [0.0]);
        (
            (duration - time).clamp(0.0, FRAME),
            line.at(time / duration)[0],
        )
    }

    fn frames(&self) -> usize {
        const LIVES: f64 = 12.0;
        let settling = LIVES * self.lifetime.max.max(FRAME);
        let seconds = match (self.period, self.duration) {
            (Some(period), _) => period * ((settling / period).ceil() + 1.0),
            (None, Some(duration)) => duration,
            (None, None) => settling,
        };
        ((seconds / FRAME).ceil() as usize).clamp(1, MOST_FRAMES)
    }

    /// The mean visible births in each frame. `None` if the pool changes nothing worth telling.
    pub fn pooled_births(&self) -> Option<Vec<f64>> {
        let life = self.visible_lifetime();
        let still_living = |frames: usize| {
            let age = frames as f64 * FRAME;
            ((life.max - age) / (life.max - life.min).max(FRAME)).clamp(0.0, 1.0)
        };
        let lifespan = ((life.max / FRAME) as usize).min(MOST_FRAMES) + 1;
        let survival: Vec<_> = (1..=lifespan).map(still_living).collect();
        let [least, most] = self.pool;
        let mut births: Vec<f64> = Vec::new();
        // How many more or fewer live than would without a pool.
        let mut changes: Vec<f64> = Vec::new();
        let mut largest_change: f64 = 0.0;
        for frame in 0..self.frames() {
            let surviving = |all: &[f64]| -> f64 {
                let by_age = all.iter().rev().zip(&survival);
                by_age.map(|(born, share)| born * share).sum()
            };
            let alive = surviving(&births);
            let (seconds, rate) = self.offer(frame);
            let offered = seconds * rate.max(0.0);
            let lacking = if seconds > 0.0 { least - alive } else { 0.0 };
            let born = offered.max(lacking).min(most - alive).max(0.0);
            births.push(born * self.visible_share());
            changes.push((born - offered) * self.visible_share());
            largest_change = largest_change.max(surviving(&changes).abs());
        }
        let usual_count = most.min(births.iter().sum());
        (largest_change > (TOLERANCE * usual_count).max(0.5)).then_some(births)
    }

    /// The seconds by which an emitter must start early for its first birth to come at once. fxrun's
    /// comes after half an interval. 0 where that could not be seen.
    pub fn lead(&self) -> f64 {
        /// Of a life.
        const NOTICED: f64 = 0.01;
        let half_interval = 0.5 / (self.rate.first()[0] * self.visible_share());
        let life = self.visible_lifetime().middle();
        let is_noticed = (NOTICED * life..=life).contains(&half_interval);
        if is_noticed { half_interval } else { 0.0 }
    }

    /// Sets the rate, and the cycle's fields.
    pub fn write(&self, emitter: &mut Node) {
        if let (Some(duration), None) = (self.duration, self.period) {
            emitter.set("looping", false);
            emitter.set("duration", number(duration.max(1e-3)));
        }
        match self.pooled_births() {
            Some(births) => self.write_pooled(births, emitter),
            None => emitter.set("rate", self.offered_rate()),
        }
    }

    fn offered_rate(&self) -> String {
        let rate = self
            .rate
            .map(|[rate]| [rate.max(0.0) * self.visible_share()]);
        let duration = self.duration.unwrap_or(1.0);
        let pause = self.period.map_or(0.0, |period| period - duration);
        if rate.is_flat() && pause < 1e-3 {
            return number(rate.first()[0]);
        }
        let Some(period) = self.period else {
            return format!("Keys({})", rate.keys(duration, |[rate]| number(rate)));
        };
        let mut keys: Vec<_> = rate
            .0
            .iter()
            .map(|&(share, [rate])| key(share * duration, rate, ""))
            .collect();
        if pause >= 1e-3 {
            if rate.is_flat() {
                keys.pop();
            }
            keys.extend([key(duration, 0.0, ", Step"), key(period, 0.0, "")]);
        }
        format!("Loop([{}])", keys.join(", "))
    }

    fn write_pooled(&self, mut births: Vec<f64>, emitter: &mut Node) {
        /// A flow that is over within so many frames is a burst.
        const BURST_FRAMES: usize = 4;
        let [_, most] = self.pool;
        let is_one_shot = self.duration.is_some() && self.period.is_none();
        if is_one_shot {
            let frames = if births.len() <= BURST_FRAMES {
                births.len()
            } else {
                1
            };
            let burst: f64 = births[..frames].iter().sum();
            let next = births.get(frames).copied().unwrap_or(0.0);
            if burst > 4.0 * next {
                emitter.set("burst_count", burst.round());
                births[..frames].fill(next);
                if births.iter().sum::<f64>() < 0.5 {
                    return;
                }
            }
        }
        let life = self.visible_lifetime();
        let tolerance = (TOLERANCE * most.min(births.iter().sum())).max(0.5);
        let ron = match self.period {
            Some(period) => {
                let frames = ((period / FRAME).round() as usize).clamp(1, births.len());
                let last_cycle = (births.len() - frames) / frames * frames;
                stepped("Loop", &births[last_cycle..][..frames], tolerance, period)
            }
            None if is_one_shot => stepped("Keys", &births, tolerance, 0.0),
            // With equal lives, the pool empties as it was filled, again and again.
            None if life.half_width() < FRAME => {
                let frames = ((life.middle() / FRAME).round() as usize).clamp(1, births.len());
                stepped("Loop", &births[..frames], tolerance, life.middle())
            }
            None => stepped("Keys", &births, tolerance, 0.0),
        };
        emitter.set("rate", ron);
    }
}

fn key(time: f64, rate: f64, easing: &str) -> String {
    format!("({}, {}{easing})", rounded(time, 3), number(rate))
}

/// As rates that change in a few steps. A `Loop` lasts for `period`.
fn stepped(form: &str, births: &[f64], tolerance: f64, period: f64) -> String {
    const MOST_KEYS: usize = 16;
    let mut total = 0.0;
    let mut totals = vec![(0.0, [0.0])];
    for (frame, born) in births.iter().enumerate() {
        total += born;
        totals.push(((frame + 1) as f64 * FRAME, [total]));
    }
    let mut corners = simplified(&totals, tolerance);
    let mut tolerance = tolerance;
    while corners.len() > MOST_KEYS {
        tolerance *= 1.5;
        corners = simplified(&totals, tolerance);
    }
    let mut keys = Vec::new();
    let mut rate = 0.0;
    for &[(from, [before]), (to, [after])] in corners.array_windows() {
        rate = (after - before) / (to - from);
        keys.push(key(from, rate, if keys.is_empty() { "" } else { ", Step" }));
    }
    if keys.len() == 1 {
        return number(rate);
    }
    if form == "Loop" {
        keys.push(key(
            period.max(corners[corners.len() - 2].0 + 1e-3),
            rate,
            "",
        ));
    }
    format!("{form}([{}])", keys.join(", "))
}

/// So many at once, so many times. `count` is `None` for ever.
pub fn write_bursts(emitter: &mut Node, size: f64, interval: f64, count: Option<f64>) {
    emitter.set("burst_count", size.round());
    let Some(count) = count else {
        emitter.set("burst_interval", number(interval));
        emitter.set("duration", number(interval));
        return;
    };
    emitter.set("looping", false);
    if count > 1.0 {
        emitter.set("burst_interval", number(interval));
        // Short of the next burst, however the two are rounded.
        emitter.set("duration", number(interval * (count - 0.5)));
    }
}
