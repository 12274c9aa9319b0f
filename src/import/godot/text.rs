//! The text of a `.tscn` or a `.tres`: sections with attributes, each followed by entries.

use anyhow::{Context, anyhow};
use indexmap::IndexMap;

use crate::limits;

#[derive(Clone, Debug, PartialEq)]
pub enum Variant {
    Number(f64),
    /// A string, or a word such as `true`.
    Text(String),
    /// Such as `Vector2(1, 2)`. An array is one with no name.
    Call(String, Vec<Variant>),
    Map(Vec<(Variant, Variant)>),
}

impl Variant {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number).filter(|own| own.is_finite()),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::Call(_, items) => items,
            _ => &[],
        }
    }

    pub fn numbers(&self) -> Vec<f64> {
        self.items().iter().filter_map(Self::number).collect()
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else {
            return None;
        };
        let entry = entries.iter().find(|(own, _)| own.text() == Some(key));
        entry.map(|(_, value)| value)
    }
}

#[derive(Default)]
pub struct Section {
    /// Such as `node` or `sub_resource`.
    pub tag: String,
    pub attributes: IndexMap<String, Variant>,
    pub entries: IndexMap<String, Variant>,
}

impl Section {
    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.get(key)?.text()
    }

    pub fn kind(&self) -> &str {
        self.attribute("type").unwrap_or_default()
    }
}

pub fn parse(text: &str) -> anyhow::Result<Vec<Section>> {
    let mut parser = Parser { rest: text };
    let sections = parser.sections();
    let line = text[..text.len() - parser.rest.len()].matches('\n').count() + 1;
    sections.with_context(|| format!("cannot read line {line}"))
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// Passes blanks and comments, and returns the next letter.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        while let Some(comment) = self.rest.strip_prefix(';') {
            self.rest = comment
                .split_once('\n')
                .map_or("", |(_, rest)| rest)
                .trim_start();
        }
        self.rest.chars().next()
    }

    fn takes(&mut self, letter: char) -> bool {
        let is_next = self.peek() == Some(letter);
        if is_next {
            self.rest = &self.rest[letter.len_utf8()..];
        }
        is_next
    }

    fn expect(&mut self, letter: char) -> anyhow::Result<()> {
        match (self.takes(letter), self.peek()) {
            (true, _) => Ok(()),
            (false, None) => Err(anyhow!("the file is cut off")),
            (false, Some(found)) => Err(anyhow!("expected `{letter}`, but found `{found}`")),
        }
    }

    /// A name, a number or a key. It may be empty.
    fn word(&mut self) -> &'a str {
        self.peek();
        let ends_it = |letter: char| letter.is_whitespace() || "()[]{},:=\"".contains(letter);
        let (word, rest) = self
            .rest
            .split_at(self.rest.find(ends_it).unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn sections(&mut self) -> anyhow::Result<Vec<Section>> {
        let mut sections = Vec::new();
        while self.peek().is_some() {
            self.expect('[')?;
            let mut section = Section {
                tag: self.word().into(),
                ..Section::default()
            };
            while !self.takes(']') {
                let key = self.word().into();
                self.expect('=')?;
                section.attributes.insert(key, self.value(0)?);
            }
            while self.peek().is_some_and(|letter| letter != '[') {
                let key = self.entry_key()?;
                section.entries.insert(key, self.value(0)?);
            }
            sections.push(section);
        }
        Ok(sections)
    }

    /// With the `=` after it. A key may hold nearly anything, as a tile set's `0:0/0` does.
    fn entry_key(&mut self) -> anyhow::Result<String> {
        let key = if self.takes('"') {
            self.string()?
        } else {
            let (key, rest) = self
                .rest
                .split_at(self.rest.find(['=', '\n']).unwrap_or(self.rest.len()));
            self.rest = rest;
            key.trim().into()
        };
        self.expect('=')?;
        Ok(key)
    }

    /// After its opening quote.
    fn string(&mut self) -> anyhow::Result<String> {
        let mut text = String::new();
        let mut letters = self.rest.chars();
        loop {
            match letters.next().context("a string is not closed")? {
                '"' => break,
                '\\' => text.extend(letters.next()),
                letter => text.push(letter),
            }
        }
        self.rest = letters.as_str();
        Ok(text)
    }

    fn value(&mut self, depth: usize) -> anyhow::Result<Variant> {
        anyhow::ensure!(
            depth <= limits::NESTING,
            "brackets nest deeper than {}",
            limits::NESTING
        );
        if self.takes('[') {
            return Ok(Variant::Call(String::new(), self.items(']', depth)?));
        }
        if self.takes('{') {
            let mut items = self.items('}', depth)?.into_iter();
            let pairs = std::iter::from_fn(|| items.next().zip(items.next()));
            return Ok(Variant::Map(pairs.collect()));
        }
        let word = self.word();
        // A name or a path is a string with a sign before it.
        if matches!(word, "" | "&" | "^") {
            self.expect('"')?;
            return self.string().map(Variant::Text);
        }
        // The types of `Array[int]([1])` say nothing that is needed.
        if self.rest.starts_with('[') && self.takes('[') {
            self.items(']', depth)?;
        }
        if self.rest.starts_with('(') && self.takes('(') {
            return Ok(Variant::Call(word.into(), self.items(')', depth)?));
        }
        Ok(word
            .parse()
            .map_or_else(|_| Variant::Text(word.into()), Variant::Number))
    }

    /// Up to a closing bracket. Keys and their values are both items.
    fn items(&mut self, closing: char, depth: usize) -> anyhow::Result<Vec<Variant>> {
        let mut items = Vec::new();
        while !self.takes(closing) {
            items.push(self.value(depth + 1)?);
            if !self.takes(',') && !self.takes(':') {
                self.expect(closing)?;
                break;
            }
        }
        Ok(items)
    }
}
