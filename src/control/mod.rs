//! A running scene that takes commands: from `fxrun ctl`, a script or the inspector.

mod address;
mod choices;
mod command;
mod connection;
mod history;
mod journal;
mod session;
mod socket;
mod terminal;

pub use choices::RenderChoices;
pub use command::Command;
pub use history::Direction;
pub use session::Session;
pub use socket::{IncomingCommand, send};
pub use terminal::{describe, is_colored, report};
