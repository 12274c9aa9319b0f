//! RON text as a tree in which every value knows its place in the file.

mod comments;
mod format;
mod literal;
mod mistakes;
mod parse;
mod rewrite;
mod splice;
mod tokens;
mod tree;
mod unreadable;

pub use format::format;
pub use parse::{parse, parse_part, parse_unfinished, reads_as};
pub use rewrite::{excerpt, rewrite};
pub use tokens::{Token, TokenKind, tokens};
pub use tree::{Field, Kind, Value};
