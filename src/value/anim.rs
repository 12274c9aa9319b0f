//! Animated numbers: pure functions of a clock.

use std::{f64::consts::TAU, sync::Arc};

use super::{Clock, Driving, Easing, Salt, hash, snap_frequency, snap_period};

/// When a driven value is taken to settle. It is above 0, so the value counts as one that varies, but too
/// short to add to how long its node lasts.
pub const AT_ONCE: f64 = 1e-12;

#[derive(Clone, Debug)]
pub enum Anim {
    Fixed(f32),
    Moving(Arc<Motion>),
}

#[derive(Clone, Debug)]
pub struct Key {
    pub time: f64,
    pub value: Anim,
    pub easing: Easing,
}

#[derive(Debug)]
pub enum Motion {
    /// At least one key, in order of time.
    Keys {
        keys: Vec<Key>,
        looping: bool,
    },
    Sine {
        center: Anim,
        amplitude: Anim,
        period: Anim,
        phase: Anim,
    },
    Noise {
        center: Anim,
        amplitude: Anim,
        frequency: Anim,
        salt: Salt,
    },
    Random {
        min: Anim,
        max: Anim,
        salt: Salt,
    },
    /// As `Keys`, with shares of a particle's life for times.
    Life {
        keys: Vec<Key>,
    },
    Vary {
        min: Anim,
        max: Anim,
        salt: u32,
    },
    /// A component of a parameter that a host may drive.
    Driven {
        slot: usize,
        component: usize,
        /// What it is until then.
        undriven: Anim,
        /// Where it says how long something lasts: the most that the scene has been loaded for.
        longest: Option<f32>,
    },
    /// Holds a wandering value within its field's range.
    Clamp {
        inner: Anim,
        min: f32,
        max: f32,
    },
}

impl From<Motion> for Anim {
    fn from(motion: Motion) -> Self {
        Self::Moving(Arc::new(motion))
    }
}

impl Anim {
    #[inline]
    pub fn at(&self, clock: Clock) -> f32 {
        match self {
            Self::Fixed(value) => *value,
            Self::Moving(motion) => motion.at(clock),
        }
    }

    pub(super) fn motion(&self) -> Option<&Motion> {
        match self {
            Self::Fixed(_) => None,
            Self::Moving(motion) => Some(motion),
        }
    }

    /// Whether it or any value within it is such a form.
    pub fn has(&self, is_wanted: impl Fn(&Motion) -> bool + Copy) -> bool {
        self.motion().is_some_and(|motion| {
            is_wanted(motion) || motion.parts().iter().any(|part| part.has(is_wanted))
        })
    }

    pub fn follows_life(&self) -> bool {
        self.has(|motion| matches!(motion, Motion::Life { .. }))
    }

    pub fn is_driven(&self) -> bool {
        self.has(|motion| matches!(motion, Motion::Driven { .. }))
    }

    /// For one that is only driven: the times at which it may change, in order.
    pub fn driven_times(&self, driving: Driving) -> Vec<f64> {
        let Some(Motion::Driven { slot, undriven, .. }) = self.motion() else {
            return Vec::new();
        };
        let mut times = undriven.driven_times(driving);
        times.extend(driving.tracks_of(*slot).flat_map(|track| track.times()));
        times.sort_by(f64::total_cmp);
        times
    }

    /// Whether it has a `Life` or a `Vary`.
    pub fn is_individual(&self) -> bool {
        self.has(|motion| matches!(motion, Motion::Life { .. } | Motion::Vary { .. }))
    }

    /// Whether it is the same at all times and in all copies, if perhaps not for all particles.
    pub fn is_fixed(&self) -> bool {
        let follows_clock = |motion: &Motion| {
            !matches!(
                motion,
                Motion::Life { .. } | Motion::Vary { .. } | Motion::Clamp { .. }
            )
        };
        !self.has(follows_clock)
    }

    /// Whether it differs from one instant to another; `Random` alone does not.
    #[inline]
    pub fn varies(&self) -> bool {
        self.motion().is_some() && self.settles_at() > 0.0
    }

    /// The time after which the value no longer changes; infinite if it never rests.
    pub fn settles_at(&self) -> f64 {
        let latest = |a: &Anim, b: &Anim| a.settles_at().max(b.settles_at());
        match self.motion() {
            None => 0.0,
            Some(Motion::Keys { looping: true, .. }) => f64::INFINITY,
            Some(Motion::Keys { keys, .. }) => {
                let last = &keys[keys.len() - 1];
                last.time.max(last.value.settles_at())
            }
            Some(
                Motion::Sine {
                    center, amplitude, ..
                }
                | Motion::Noise {
                    center, amplitude, ..
                },
            ) => {
                if amplitude.ends_at_zero() {
                    latest(center, amplitude)
                } else {
                    f64::INFINITY
                }
            }
            Some(Motion::Random { min, max, .. } | Motion::Vary { min, max, .. }) => {
                latest(min, max)
            }
            Some(Motion::Life { keys }) => {
                let each = keys.iter().map(|key| key.value.settles_at());
                each.fold(0.0, f64::max)
            }
            Some(Motion::Clamp { inner, .. }) => inner.settles_at(),
            Some(Motion::Driven { undriven, .. }) => undriven.settles_at().max(AT_ONCE),
        }
    }

    /// Whether it comes to rest at zero.
    pub fn ends_at_zero(&self) -> bool {
        self.resting_value() == Some(0.0)
    }

    /// `None` if it never comes to rest.
    pub fn resting_value(&self) -> Option<f32> {
        let time = self.settles_at();
        (time.is_finite() && !self.ends_driven()).then(|| self.at(Clock::default().at(time)))
    }

    /// Whether a host can still change it once its keys are over.
    fn ends_driven(&self) -> bool {
        match self.motion() {
            None => false,
            Some(Motion::Driven { .. }) => true,
            Some(Motion::Keys { keys, .. }) => keys[keys.len() - 1].value.ends_driven(),
            Some(other) => other.parts().into_iter().any(Self::ends_driven),
        }
    }

    /// Taking the value as cycles a second, the cycles completed by now. It never jumps, and
    /// costs the same at any time.
    pub fn cycles(&self, clock: Clock) -> f64 {
        self.undriven_cycles(clock) + self.driven_cycles(clock)
    }

    /// What driving has added to them.
    fn driven_cycles(&self, clock: Clock) -> f64 {
        match self.motion() {
            Some(Motion::Driven {
                slot,
                component,
                undriven,
                ..
            }) => match clock.driving.area(*slot, *component) {
                Some((area, seconds)) => {
                    let before = clock.at(clock.time - seconds);
                    area - (undriven.undriven_cycles(clock) - undriven.undriven_cycles(before))
                }
                None => undriven.driven_cycles(clock),
            },
            Some(
                Motion::Clamp { inner: part, .. }
                | Motion::Sine { center: part, .. }
                | Motion::Noise { center: part, .. },
            ) => part.driven_cycles(clock),
            _ => 0.0,
        }
    }

    fn undriven_cycles(&self, clock: Clock) -> f64 {
        let Some(length) = clock.loop_seconds else {
            return self.integral(clock);
        };
        let mean = self.integral(clock.at(length)) / length;
        self.integral(clock.at(clock.wrapped()))
            + (snap_frequency(mean, Some(length)) - mean) * clock.wrapped()
    }

    fn integral(&self, clock: Clock) -> f64 {
        match self.motion() {
            None | Some(Motion::Life { .. } | Motion::Vary { .. }) => {
                as_written(self.at(clock)) * clock.time
            }
            Some(Motion::Keys { keys, looping }) => {
                let period = key_period(keys, *looping, clock);
                let up_to = |time: f64| keys_integral(keys, clock.at(time));
                match period {
                    Some((period, speed)) => {
                        let turns = clock.time.div_euclid(period);
                        let rest = clock.time.rem_euclid(period);
                        (turns * up_to(period * speed) + up_to(rest * speed)) / speed
                    }
                    None => up_to(clock.time),
                }
            }
            Some(Motion::Sine {
                center,
                amplitude,
                period,
                phase,
            }) => {
                let period = snap_period(as_written(period.at(clock)), clock.loop_seconds);
                let phase = f64::from(phase.at(clock)).to_radians();
                let swing = phase.cos() - (TAU * (clock.time / period).fract() + phase).cos();
                center.integral(clock) + f64::from(amplitude.at(clock)) * swing * period / TAU
            }
            // A true integral of noise would need all of its past; a bounded wander looks the same.
            Some(Motion::Noise {
                center,
                amplitude,
                frequency,
                salt,
            }) => {
                let wander = amplitude.at(clock) * noise(frequency.at(clock).into(), *salt, clock);
                center.integral(clock)
                    + f64::from(wander) / f64::from(3.0 * frequency.at(clock).max(1e-6))
            }
            Some(Motion::Random { min, max, salt }) => {
                let share = f64::from(hash::unit(salt.seed(clock)));
                min.integral(clock) * (1.0 - share) + max.integral(clock) * share
            }
            Some(
                Motion::Clamp { inner, .. }
                | Motion::Driven {
                    undriven: inner, ..
                },
            ) => inner.integral(clock),
        }
    }
}

impl Motion {
    /// The values within it that may be a `Life` or a `Vary`.
    pub fn parts(&self) -> Vec<&Anim> {
        match self {
            Self::Keys { keys, .. } | Self::Life { keys } => {
                keys.iter().map(|key| &key.value).collect()
            }
            Self::Sine {
                center, amplitude, ..
            }
            | Self::Noise {
                center, amplitude, ..
            } => vec![center, amplitude],
            Self::Random { min, max, .. } | Self::Vary { min, max, .. } => vec![min, max],
            Self::Clamp { inner, .. }
            | Self::Driven {
                undriven: inner, ..
            } => vec![inner],
        }
    }

    fn at(&self, clock: Clock) -> f32 {
        match self {
            Self::Keys { keys, looping } => {
                let time = match key_period(keys, *looping, clock) {
                    Some((period, speed)) => clock.time.rem_euclid(period) * speed,
                    None => clock.wrapped(),
                };
                key_value(keys, time, clock)
            }
            Self::Sine {
                center,
                amplitude,
                period,
                phase,
            } => {
                let turns = (clock.time
                    / snap_period(as_written(period.at(clock)), clock.loop_seconds))
                .fract();
                let angle = TAU * turns + f64::from(phase.at(clock)).to_radians();
                center.at(clock) + amplitude.at(clock) * angle.sin() as f32
            }
            Self::Noise {
                center,
                amplitude,
                frequency,
                salt,
            } => {
                center.at(clock)
                    + amplitude.at(clock) * noise(frequency.at(clock).into(), *salt, clock)
            }
            Self::Random { min, max, salt } => {
                let min = min.at(clock);
                min + (max.at(clock) - min) * hash::unit(salt.seed(clock))
            }
            Self::Life { keys } => key_value(keys, clock.individual.life.into(), clock),
            Self::Vary { max, salt, .. } if clock.individual.raised.contains(salt) => max.at(clock),
            Self::Vary { min, .. } => min.at(clock),
            Self::Driven {
                slot,
                component,
                undriven,
                ..
            } => match clock.driving.value(*slot) {
                Some(value) => value[*component],
                None => undriven.at(clock),
            },
            Self::Clamp { inner, min, max } => inner.at(clock).clamp(*min, *max),
        }
    }
}

/// The short decimal that an `f32` stands for: a period of 0.1 must still be in step after a week.
pub fn as_written(value: f32) -> f64 {
    let rounded = (f64::from(value) * 1e5).round() / 1e5;
    if rounded as f32 == value {
        rounded
    } else {
        value.into()
    }
}

/// For keys that repeat: the length of a turn, and how fast they play to fill it.
fn key_period(keys: &[Key], looping: bool, clock: Clock) -> Option<(f64, f64)> {
    let written = keys[keys.len() - 1].time;
    let period = snap_period(written, clock.loop_seconds);
    (looping && written > 0.0).then_some((period, written / period))
}

fn key_value(keys: &[Key], time: f64, clock: Clock) -> f32 {
    let next = keys.partition_point(|key| key.time <= time);
    let from = &keys[next.saturating_sub(1)];
    let value = from.value.at(clock);
    match keys.get(next) {
        Some(to) if next > 0 => {
            value
                + (to.value.at(clock) - value)
                    * to.easing
                        .apply(((time - from.time) / (to.time - from.time)) as f32)
        }
        _ => value,
    }
}

/// Two-point Gauss quadrature over pieces of each segment. Halves are exact for quadratic easings.
fn keys_integral(keys: &[Key], clock: Clock) -> f64 {
    let area = |from: f64, to: f64| {
        let middle = (from + to) / 2.0;
        let half = (to - from) / 2.0;
        [-1.0, 1.0]
            .map(|side| {
                f64::from(key_value(keys, middle + side * half / 3f64.sqrt(), clock)) * half
            })
            .iter()
            .sum::<f64>()
    };
    let mut total = 0.0;
    let mut reached = 0.0;
    let edges = keys.array_windows().flat_map(|[from, to]| {
        let easing = to.easing;
        let pieces = if easing.is_quadratic() {
            2
        } else {
            easing.pieces()
        };
        let shares = (0..=pieces).map(move |piece| f64::from(piece) / f64::from(pieces));
        shares.map(|share| from.time * (1.0 - share) + to.time * share)
    });
    for edge in edges.take_while(|&edge| edge < clock.time) {
        total += area(reached, edge);
        reached = edge;
    }
    total + area(reached, clock.time)
}

/// A smooth wander in `-1..1`: a cubic through random knots, `frequency` of them a second.
fn noise(frequency: f64, salt: Salt, clock: Clock) -> f32 {
    let seed = salt.seed(clock);
    let knots_in_loop = clock
        .loop_seconds
        .map(|length| (frequency * length).round().max(2.0));
    let frequency = knots_in_loop
        .zip(clock.loop_seconds)
        .map_or(frequency, |(knots, length)| knots / length);
    let position = clock.time * frequency + f64::from(hash::unit(seed));
    let [a, b, c, d] = [-1.0, 0.0, 1.0, 2.0].map(|offset| {
        let knot = position.floor() + offset;
        let knot = knots_in_loop.map_or(knot, |knots| knot.rem_euclid(knots));
        hash::unit(hash::mix(seed, knot as i64 as u64)) * 2.0 - 1.0
    });
    let x = (position - position.floor()) as f32;
    let catmull_rom =
        b + 0.5 * x * (c - a + x * (2.0 * a - 5.0 * b + 4.0 * c - d + x * (3.0 * (b - c) + d - a)));
    // The spline overshoots its knots by up to a quarter; this eases that back inside.
    catmull_rom * (1.0 - 0.128 * catmull_rom * catmull_rom)
}
