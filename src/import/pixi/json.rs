//! Reads the values of a pixi effect. A key may be in any case, and what is missing has a default.

use anyhow::Context;
use glam::DVec2;
use serde_json::Value;

use crate::import::{curve::Polyline, span::Span};

#[derive(Clone, Copy)]
pub struct Json<'a>(pub &'a Value);

impl<'a> Json<'a> {
    /// Null if there is none.
    pub fn get(self, key: &str) -> Self {
        let entries = self.0.as_object().into_iter().flatten();
        let mut found = entries.filter(|(own, _)| own.eq_ignore_ascii_case(key));
        Self(found.next().map_or(&Value::Null, |(_, value)| value))
    }

    pub fn has(self, key: &str) -> bool {
        !self.get(key).0.is_null()
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.0.as_array().into_iter().flatten().map(Self)
    }

    pub fn text(self, key: &str) -> &'a str {
        self.get(key).0.as_str().unwrap_or_default()
    }

    pub fn flag(self, key: &str) -> bool {
        self.get(key).0.as_bool().unwrap_or(false)
    }

    /// Some editors write numbers as strings.
    fn as_number(self) -> Option<f64> {
        let parsed = || self.0.as_str()?.trim().parse().ok();
        self.0
            .as_f64()
            .or_else(parsed)
            .filter(|number| number.is_finite())
    }

    pub fn number_or(self, key: &str, otherwise: f64) -> f64 {
        self.get(key).as_number().unwrap_or(otherwise)
    }

    pub fn number(self, key: &str) -> f64 {
        self.number_or(key, 0.0)
    }

    /// For a number that counts only if it is above 0.
    pub fn positive(self, key: &str) -> Option<f64> {
        Some(self.number(key)).filter(|number| *number > 0.0)
    }

    pub fn span(self, min: &str, max: &str) -> Span {
        Span::between(self.number(min), self.number(max))
    }

    /// With y up.
    pub fn point(self) -> DVec2 {
        DVec2::new(self.number("x"), 0.0 - self.number("y"))
    }

    /// Hex digits, of which the last six count.
    pub fn color(self) -> anyhow::Result<[f64; 3]> {
        let of_text = |text: &str| {
            u32::from_str_radix(
                text.trim().trim_start_matches('#').trim_start_matches("0x"),
                16,
            )
            .ok()
        };
        let code = self
            .0
            .as_str()
            .and_then(of_text)
            .or(self.0.as_u64().map(|code| code as u32));
        let [_, r, g, b] = code
            .with_context(|| format!("{} is not a colour", self.0))?
            .to_be_bytes();
        Ok([r, g, b].map(|channel| f64::from(channel) / 255.0))
    }

    pub fn numbers(self) -> anyhow::Result<List<1>> {
        self.list(|value| {
            Ok([value
                .as_number()
                .with_context(|| format!("{} is not a number", value.0))?])
        })
    }

    /// `{list: […]}`, or the old `{start, end}`.
    pub fn list<const N: usize>(
        self,
        read: impl Fn(Self) -> anyhow::Result<[f64; N]>,
    ) -> anyhow::Result<List<N>> {
        let mut points = Vec::new();
        for entry in self.get("list").items() {
            points.push((entry.number("time"), read(entry.get("value"))?));
        }
        if points.is_empty() {
            points = vec![
                (0.0, read(self.get("start"))?),
                (1.0, read(self.get("end"))?),
            ];
        }
        let is_plain_line = points.get(1).is_some_and(|(time, _)| *time >= 1.0);
        if is_plain_line {
            points = vec![(0.0, points[0].1), (1.0, points[1].1)];
        }
        let line = Polyline {
            is_stepped: self.flag("isStepped") && !is_plain_line,
            ..Polyline::through(points, [0.0; N])
        };
        Ok(List {
            line,
            ease: Ease::of(self),
        })
    }
}

/// Quadratic Bézier pieces of equal width: each a start, a control point and an end.
#[derive(Clone, Default)]
pub struct Ease(Vec<[f64; 3]>);

impl Ease {
    pub fn of(holder: Json) -> Self {
        let pieces = holder.get("ease").items();
        Self(
            pieces
                .map(|piece| ["s", "cp", "e"].map(|key| piece.number(key)))
                .collect(),
        )
    }

    pub fn apply(&self, share: f64) -> f64 {
        let Some(last) = self.0.len().checked_sub(1) else {
            return share;
        };
        let place = share * self.0.len() as f64;
        let index = (place as usize).min(last);
        let ([start, control, end], t) = (self.0[index], place - index as f64);
        (1.0 - t).powi(2) * start + 2.0 * t * (1.0 - t) * control + t * t * end
    }
}

/// Values over a life.
#[derive(Clone)]
pub struct List<const N: usize> {
    pub line: Polyline<N>,
    ease: Ease,
}

impl<const N: usize> List<N> {
    pub fn constant(value: [f64; N]) -> Self {
        Self {
            line: Polyline::constant(value),
            ease: Ease::default(),
        }
    }

    /// `ease` is the emitter's, which comes before the list's own.
    pub fn at(&self, share: f64, ease: &Ease) -> [f64; N] {
        self.line.at(self.ease.apply(ease.apply(share)))
    }
}
