//! What an editor asks about a scene's text: errors, completion, hover, colours and names. The
//! answers are in the language server protocol's types.

pub mod colors;
pub mod complete;
mod document;
pub mod hover;
mod meaning;
pub mod names;
pub mod navigate;
mod offers;
mod paths;
mod recognise;
pub mod reports;
mod text;

pub use document::OpenFile;
pub use paths::real_path;
pub use text::Text;
