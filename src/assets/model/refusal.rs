//! The refusals that glTF and OBJ files share, worded to follow "cannot read rock.glb: ".

use crate::limits;

/// The most characters of a file that a message repeats.
const EXCERPT_CHARS: usize = 160;

/// Refuses a file, named by `subject`, that is too large.
pub fn check_size(subject: &str, bytes: &[u8]) -> Result<(), String> {
    if bytes.len() > limits::MODEL_BYTES {
        let limit = limits::MODEL_BYTES >> 20;
        return Err(format!("{subject} is over the limit of {limit} MiB"));
    }
    Ok(())
}

pub fn check_count(count: u64, limit: usize, things: &str) -> Result<(), String> {
    if count > limit as u64 {
        return Err(format!("it is over the limit of {limit} {things}"));
    }
    Ok(())
}

/// Text from a file, cut short enough for a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
