//! The text of a `.p`: emitters, each a name and then sections of `key: value` lines.

use std::collections::HashMap;

use anyhow::{Context, bail, ensure};

use crate::import::{
    curve::{Band, Polyline},
    span::Span,
};

/// The title of each emitter's first section.
const FIRST: &str = "delay";
const MOST_POINTS: f64 = 1000.0;

#[derive(Default)]
pub struct Section<'a> {
    line: usize,
    /// By key in lower case, each with its line.
    values: HashMap<String, (&'a str, usize)>,
    pub lines: Vec<&'a str>,
}

pub struct WrittenEmitter<'a> {
    pub name: &'a str,
    /// By title in lower case.
    sections: HashMap<String, Section<'a>>,
}

fn title_of(line: &str) -> Option<String> {
    let title = line.trim().strip_prefix("- ")?.strip_suffix('-')?;
    Some(title.trim().to_lowercase())
}

pub fn is_effect(text: &str) -> bool {
    text.lines().take(10).filter_map(title_of).next().as_deref() == Some(FIRST)
}

pub fn parse(text: &str) -> Vec<WrittenEmitter<'_>> {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let begins_emitter =
        |index: usize| lines.get(index).and_then(|line| title_of(line)).as_deref() == Some(FIRST);
    let mut emitters: Vec<WrittenEmitter> = Vec::new();
    let mut title = String::new();
    for (index, &line) in lines.iter().enumerate() {
        if begins_emitter(index) {
            let name = index.checked_sub(1).map_or("", |before| lines[before]);
            let sections = HashMap::new();
            emitters.push(WrittenEmitter { name, sections });
        }
        let Some(emitter) = emitters.last_mut() else {
            continue;
        };
        if let Some(new) = title_of(line) {
            title = new;
            emitter.sections.entry(title.clone()).or_default().line = index + 1;
        } else if !line.is_empty() && !begins_emitter(index + 1) {
            let section = emitter.sections.entry(title.clone()).or_default();
            section.lines.push(line);
            if let Some((key, value)) = line.split_once(':') {
                section
                    .values
                    .insert(key.trim().to_lowercase(), (value.trim(), index + 1));
            }
        }
    }
    emitters
}

impl<'a> WrittenEmitter<'a> {
    /// By any of its titles. `None` also for one that is switched off.
    pub fn active(&self, titles: &[&str]) -> Option<&Section<'a>> {
        let section = titles
            .iter()
            .find_map(|title| self.sections.get(&title.to_lowercase()));
        section.filter(|section| !section.is("active", "false"))
    }

    pub fn required(&self, titles: &[&str]) -> anyhow::Result<&Section<'a>> {
        let missing = || {
            format!(
                "the emitter `{}` has no `- {} -`; the file may be cut off",
                self.name, titles[0]
            )
        };
        self.active(titles).with_context(missing)
    }

    pub fn scaled(&self, title: &str) -> anyhow::Result<Option<Scaled>> {
        self.active(&[title]).map(Section::scaled).transpose()
    }

    /// Zero for a section that is off.
    pub fn low(&self, title: &str) -> anyhow::Result<Span> {
        self.active(&[title])
            .map_or(Ok(Span::default()), |section| section.span("low"))
    }
}

impl Section<'_> {
    pub fn is(&self, key: &str, wanted: &str) -> bool {
        let value = self.values.get(&key.to_lowercase());
        value.is_some_and(|(value, _)| value.eq_ignore_ascii_case(wanted))
    }

    pub fn number(&self, key: &str) -> anyhow::Result<f64> {
        let Some((text, line)) = self.values.get(&key.to_lowercase()) else {
            bail!("the section on line {} has no `{key}`", self.line);
        };
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.with_context(|| format!("`{key}` on line {line} is not a number"))
    }

    fn span(&self, end: &str) -> anyhow::Result<Span> {
        Ok(Span::between(
            self.number(&format!("{end}Min"))?,
            self.number(&format!("{end}Max"))?,
        ))
    }

    /// Such as `timeline0` and so on.
    fn list(&self, key: &str) -> anyhow::Result<Vec<f64>> {
        let count = self.number(&format!("{key}Count"))?;
        ensure!(
            count <= 3.0 * MOST_POINTS,
            "the section on line {} has over {MOST_POINTS} points",
            self.line
        );
        (0..count as usize)
            .map(|index| self.number(&format!("{key}{index}")))
            .collect()
    }

    pub fn polyline<const N: usize>(&self, key: &str) -> anyhow::Result<Polyline<N>> {
        let values = self.list(key)?;
        let points = self
            .list("timeline")?
            .into_iter()
            .zip(values.as_chunks().0.iter().copied());
        Ok(Polyline::through(points.collect(), [1.0; N]))
    }

    pub fn scaled(&self) -> anyhow::Result<Scaled> {
        Ok(Scaled {
            low: self.span("low")?,
            high: self.span("high")?,
            is_relative: self.is("relative", "true"),
            is_independent: self.is("independent", "true"),
            curve: self.polyline("scaling")?,
        })
    }
}

/// Two draws, and a curve that leads from one to the other.
#[derive(Clone)]
pub struct Scaled {
    low: Span,
    high: Span,
    /// Whether `high` is added to `low`.
    pub is_relative: bool,
    /// Whether each particle draws it, where else each cycle would.
    pub is_independent: bool,
    pub curve: Polyline<1>,
}

impl Scaled {
    pub fn at(&self, place: f64) -> Span {
        let [share] = self.curve.at(place);
        let low_share = if self.is_relative { 1.0 } else { 1.0 - share };
        self.low.times(low_share).plus(self.high.times(share))
    }

    /// From a place onward.
    pub fn band(&self, from: f64) -> Band {
        Band::of_spans(&corners_from(&self.curve, from), |place| {
            self.at(from + (1.0 - from) * place)
        })
    }
}

/// Where a curve's corners lie, once all before `from` is cut off.
pub fn corners_from<const N: usize>(curve: &Polyline<N>, from: f64) -> Vec<f64> {
    let corners = curve.corners().into_iter();
    corners
        .map(|corner| (corner - from) / (1.0 - from))
        .collect()
}
