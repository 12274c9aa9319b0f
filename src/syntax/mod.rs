//! RON text as a tree in which every value knows its place in the file.

mod parse;
mod rewrite;
mod tree;

pub use parse::{parse, parse_part};
pub use rewrite::rewrite;
pub use tree::{Field, Kind, Value};
