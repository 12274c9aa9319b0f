//! Standard output.

use std::io::Write;

/// Prints a result. A reader that has gone, as `head` does, is no error.
pub fn say(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{text}");
}
