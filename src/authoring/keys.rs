//! A list of keys, or of the stops of a curve or a gradient, to read and to change.

use std::fmt;

use super::numbers::{Layout, rounded, value_of};
use crate::{
    scene::easing_of,
    syntax::{Kind, Value},
    value::Easing,
};

/// Keys that are nearer in time than this are the same key.
const SAME_TIME: f64 = 1e-3;

#[derive(Clone)]
pub struct Key {
    pub time: f64,
    pub value: Value,
    /// The one that leads to it.
    pub easing: Option<Value>,
}

#[derive(Clone)]
pub struct KeyList {
    /// `Keys`, `Loop` or `Life`; `None` for stops.
    pub form: Option<String>,
    /// At least one.
    pub keys: Vec<Key>,
}

impl Key {
    fn read(entry: &Value) -> Option<Self> {
        Some(Self {
            time: entry.items().first()?.number()?,
            value: entry.items().get(1)?.clone(),
            easing: entry.items().get(2).cloned(),
        })
    }

    pub fn easing(&self) -> Easing {
        let written = self.easing.as_ref().and_then(easing_of);
        written.unwrap_or(Easing::Linear)
    }

    pub fn set_easing(&mut self, name: &str) {
        self.easing = (name != "Linear").then(|| value_of(name));
    }
}

impl KeyList {
    /// `None` for any other value, and where a time is not a plain number.
    pub fn read(value: &Value) -> Option<Self> {
        let list = match (value.name(), &value.kind) {
            (Some("Keys" | "Loop" | "Life"), _) => value.items().first()?,
            (_, Kind::List(_)) => value,
            _ => return None,
        };
        let keys: Vec<_> = list.items().iter().map(Key::read).collect::<Option<_>>()?;
        let form = value.name().map(String::from);
        (!keys.is_empty()).then_some(Self { form, keys })
    }

    /// Only `Keys` and `Loop`.
    pub fn read_timed(value: &Value) -> Option<Self> {
        Self::read(value).filter(Self::is_timed)
    }

    /// Whether it runs on a clock, and not from 0 to 1.
    pub fn is_timed(&self) -> bool {
        matches!(self.form.as_deref(), Some("Keys" | "Loop"))
    }

    pub fn end(&self) -> f64 {
        self.keys.last().map_or(0.0, |last| last.time)
    }

    /// Where among the keys a time on their clock falls.
    pub fn time_within(&self, time: f64) -> f64 {
        let repeats = self.form.as_deref() == Some("Loop") && self.end() > 0.0;
        if repeats && time > self.end() {
            time % self.end()
        } else {
            time
        }
    }

    pub fn index_at(&self, time: f64) -> Option<usize> {
        let is_there = |key: &Key| (key.time - time).abs() < SAME_TIME;
        self.keys.iter().position(is_there)
    }

    /// Each key's numbers, as many for one as for another. `None` unless all are plain.
    pub fn numbers(&self, layout: Layout) -> Option<Vec<Vec<f64>>> {
        let all = self.keys.iter().map(|key| layout.read(&key.value));
        let all: Vec<_> = all.collect::<Option<_>>()?;
        let count = all.iter().map(Vec::len).max()?;
        let widened = all.into_iter().map(|own| layout.widened(own, count));
        Some(widened.collect())
    }

    /// Between the keys, whose [numbers](Self::numbers) these are.
    pub fn interpolate(&self, numbers: &[Vec<f64>], time: f64) -> Vec<f64> {
        let next = self.keys.partition_point(|key| key.time <= time);
        let before = next.saturating_sub(1);
        let Some(to) = self.keys.get(next).filter(|_| next > 0) else {
            return numbers[before].clone();
        };
        let from = &self.keys[before];
        let share = (time - from.time) / (to.time - from.time);
        let eased = f64::from(to.easing().apply(share as f32));
        let pairs = numbers[before].iter().zip(&numbers[next]);
        pairs.map(|(from, to)| from + (to - from) * eased).collect()
    }

    /// Where the keys are not plain, that of the last one before.
    pub fn value_at(&self, time: f64, layout: Layout) -> Value {
        if let Some(index) = self.index_at(time) {
            return self.keys[index].value.clone();
        }
        let next = self.keys.partition_point(|key| key.time <= time);
        let before = &self.keys[next.saturating_sub(1)].value;
        match self.numbers(layout) {
            Some(numbers) if next > 0 && next < self.keys.len() => {
                value_of(&layout.write(&self.interpolate(&numbers, time), before))
            }
            _ => before.clone(),
        }
    }

    /// Changes the key at that time, or adds one. Returns its index.
    pub fn put(&mut self, time: f64, value: Value) -> usize {
        if let Some(index) = self.index_at(time) {
            self.keys[index].value = value;
            return index;
        }
        let index = self.keys.partition_point(|key| key.time < time);
        let key = Key {
            time,
            value,
            easing: None,
        };
        self.keys.insert(index, key);
        index
    }

    /// A key does not pass its neighbours.
    pub fn move_key(&mut self, index: usize, time: f64) {
        let earliest = self.keys[..index].last().map_or(0.0, |key| key.time);
        let end = if self.is_timed() { f64::MAX } else { 1.0 };
        let latest = self.keys.get(index + 1).map_or(end, |key| key.time);
        self.keys[index].time = time.min(latest).max(earliest);
    }

    pub fn stretch(&mut self, factor: f64) {
        for key in &mut self.keys {
            key.time = rounded(key.time * factor, 3);
        }
    }

    /// The RON without a key. With the last key of an animation gone, its value stays.
    pub fn without(&self, index: usize) -> String {
        let mut rest = self.clone();
        let removed = rest.keys.remove(index);
        if rest.keys.is_empty() && self.form.is_some() {
            return removed.value.to_string();
        }
        rest.to_string()
    }
}

impl fmt::Display for KeyList {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let entry = |key: &Key| {
            let time = rounded(key.time, 6);
            match &key.easing {
                Some(easing) => format!("({time}, {}, {easing})", key.value),
                None => format!("({time}, {})", key.value),
            }
        };
        let entries = self.keys.iter().map(entry).collect::<Vec<_>>().join(", ");
        match &self.form {
            Some(form) => write!(formatter, "{form}([{entries}])"),
            None => write!(formatter, "[{entries}]"),
        }
    }
}
