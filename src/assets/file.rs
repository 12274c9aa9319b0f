//! One file's bytes, and the same as text.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::host_texture::HostTexture;
use crate::{
    diagnostic::{Diagnostic, Source},
    limits,
    value::hash,
};

pub struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Identifies the contents.
    pub key: u64,
    /// A host's texture that takes the place of the bytes.
    pub bound: Option<HostTexture>,
}

impl File {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self {
            path: path.into(),
            key: hash::key(&bytes),
            bytes,
            bound: None,
        }
    }

    pub fn text(&self) -> Result<Arc<Source>, Diagnostic> {
        let path = self.path.display();
        if self.bytes.len() > limits::TEXT_BYTES {
            return Err(Diagnostic::error(format!(
                "{path} is over the limit of {} MiB",
                limits::TEXT_BYTES >> 20
            )));
        }
        Ok(Source::new(&self.path, self.utf8()?))
    }

    pub fn utf8(&self) -> Result<&str, Diagnostic> {
        let wrong = |what: String| {
            Diagnostic::error(format!("{} {what}", self.path.display())).hint("save it as UTF-8")
        };
        if matches!(
            self.bytes[..],
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, ..]
        ) {
            return Err(wrong("is encoded as UTF-16".into()));
        }
        let text = str::from_utf8(&self.bytes).map_err(|error| {
            let line = self.bytes[..error.valid_up_to()]
                .split(|&byte| byte == b'\n')
                .count();
            wrong(format!("is not valid UTF-8 at line {line}"))
        })?;
        Ok(text.trim_start_matches('\u{feff}'))
    }

    /// The mark that it begins with, or nothing. Text that replaces its own keeps that.
    pub fn byte_order_mark(&self) -> &'static str {
        const MARK: &str = "\u{feff}";
        if self.bytes.starts_with(MARK.as_bytes()) {
            MARK
        } else {
            ""
        }
    }
}
