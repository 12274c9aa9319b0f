//! The keys of a `.plist` or a `.pex`, which are the same once they are in lower case.

use std::{collections::HashMap, fmt, io::Read};

use anyhow::{Context, bail, ensure};
use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use quick_xml::events::Event;
use serde::{Deserialize, Deserializer, de};

use crate::import::{limits::MOST_BYTES, span::Span};

pub struct Values(HashMap<String, String>);

/// Any value of a flat property list, as text. A nested one is refused unread.
struct Scalar(String);

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScalarVisitor).map(Self)
    }
}

struct ScalarVisitor;

impl de::Visitor<'_> for ScalarVisitor {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number or a string, as Particle Designer writes")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<String, E> {
        Ok(u8::from(flag).to_string())
    }

    fn visit_i64<E>(self, number: i64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_u64<E>(self, number: u64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_f64<E>(self, number: f64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_str<E>(self, text: &str) -> Result<String, E> {
        Ok(text.into())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(base64::prelude::BASE64_STANDARD.encode(bytes))
    }
}

impl Values {
    pub fn of_plist(bytes: &[u8]) -> anyhow::Result<Self> {
        let entries: HashMap<String, Scalar> =
            plist::from_bytes(bytes).context("it is not a Particle Designer property list")?;
        let entries = entries.into_iter();
        Self(
            entries
                .map(|(key, value)| (key.to_lowercase(), value.0))
                .collect(),
        )
        .checked()
    }

    /// A tag and its attribute together are one key.
    pub fn of_pex(text: &str) -> anyhow::Result<Self> {
        let mut reader = quick_xml::Reader::from_str(text);
        let mut values = HashMap::new();
        let mut depth = 0_usize;
        loop {
            let line = |offset: u64| {
                text.as_bytes()
                    .iter()
                    .take(offset as usize)
                    .filter(|&&byte| byte == b'\n')
                    .count()
                    + 1
            };
            let event = reader.read_event();
            let event = event
                .with_context(|| format!("line {} is not XML", line(reader.error_position())))?;
            depth += usize::from(matches!(event, Event::Start(_)));
            let tag = match event {
                Event::Start(tag) | Event::Empty(tag) => tag,
                Event::End(_) => {
                    depth = depth.saturating_sub(1);
                    continue;
                }
                Event::Eof => break,
                _ => continue,
            };
            let name = tag.name().as_ref().to_lowercase();
            for attribute in tag.attributes() {
                let attribute = attribute.with_context(|| {
                    format!("line {} is not XML", line(reader.buffer_position()))
                })?;
                let key = match (&*name, &*attribute.key.as_ref().to_lowercase()) {
                    ("texture", "name") => "texturefilename".into(),
                    ("texture", "data") => "textureimagedata".into(),
                    (_, "value") => name.clone(),
                    (_, part) => format!("{name}{part}"),
                };
                values.insert(
                    key,
                    quick_xml::escape::unescape(&attribute.value)?.into_owned(),
                );
            }
        }
        ensure!(depth == 0, "it is cut off");
        Self(values).checked()
    }

    fn checked(self) -> anyhow::Result<Self> {
        ensure!(
            self.0.contains_key("maxparticles"),
            "it has no `maxParticles`, so it is not a Particle Designer effect"
        );
        Ok(self)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        let text = self.0.get(&key.to_lowercase())?.trim();
        Some(text).filter(|text| !text.is_empty())
    }

    pub fn number_or(&self, key: &str, otherwise: f64) -> anyhow::Result<f64> {
        let number = match self.text(key) {
            None => return Ok(otherwise),
            Some("true") => 1.0,
            Some("false") => 0.0,
            Some(text) => text.parse().unwrap_or(f64::NAN),
        };
        ensure!(number.is_finite(), "`{key}` is not a number");
        Ok(number)
    }

    pub fn number(&self, key: &str) -> anyhow::Result<f64> {
        self.number_or(key, 0.0)
    }

    pub fn span(&self, key: &str, variance: &str) -> anyhow::Result<Span> {
        Ok(Span::around(self.number(key)?, self.number(variance)?))
    }

    /// For a key whose variance has its name.
    pub fn varied(&self, key: &str) -> anyhow::Result<Span> {
        self.span(key, &format!("{key}Variance"))
    }

    /// The bytes of the picture that the file holds.
    pub fn embedded_picture(&self) -> anyhow::Result<Option<Vec<u8>>> {
        let Some(text) = self.text("textureImageData") else {
            return Ok(None);
        };
        let letters: String = text.split_whitespace().collect();
        let decoder = base64::prelude::BASE64_STANDARD_NO_PAD;
        let packed = decoder
            .decode(letters.trim_end_matches('='))
            .context("its picture is not base64")?;
        let unpacker: Box<dyn Read> = match packed[..] {
            [0x1f, 0x8b, ..] => Box::new(GzDecoder::new(&packed[..])),
            [0x78, ..] => Box::new(ZlibDecoder::new(&packed[..])),
            _ => Box::new(&packed[..]),
        };
        let mut bytes = Vec::new();
        let mut limited = unpacker.take(MOST_BYTES as u64 + 1);
        limited
            .read_to_end(&mut bytes)
            .context("its picture is damaged, and does not inflate")?;
        if bytes.len() > MOST_BYTES {
            bail!(
                "its picture inflates to over the limit of {} MiB",
                MOST_BYTES >> 20
            );
        }
        Ok(Some(bytes))
    }
}
