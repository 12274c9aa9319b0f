//! What an editor asks about a scene's text: errors, completion, hover and colours. The
//! answers are in the language server protocol's types.

pub mod colors;
pub mod complete;
mod document;
pub mod hover;
mod meaning;
mod offers;
mod paths;
mod recognise;
pub mod reports;
mod text;

pub use document::OpenFile;
pub use paths::real_path;
pub use text::Text;
