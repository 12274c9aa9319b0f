//! RON text as a tree in which every value knows its place in the file.

mod literal;
mod mistakes;
mod parse;
mod rewrite;
mod tokens;
mod tree;
mod unreadable;

pub use parse::{parse, parse_part, parse_unfinished};
pub use rewrite::rewrite;
pub use tokens::{Token, TokenKind, tokens};
pub use tree::{Field, Kind, Value};
