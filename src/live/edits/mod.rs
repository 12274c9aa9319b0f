//! Live edits. Each acts as if it were written in the file, until that same value changes on disk.
//!
//! An edit belongs to the thing that was tuned (`anchor`). Every load finds that thing anew
//! (`placement`), however the file has changed around it (`matching`).

mod added_effect;
mod anchor;
mod document;
pub mod freeze;
mod ledger_order;
mod live_edit;
mod loading;
mod matching;
mod outline;
mod placement;
#[cfg(feature = "cli")]
mod saved;
mod shaders;
mod supersede;
mod take_back;

pub use added_effect::EffectHandle;
pub use document::{Document, EditHistory};
#[cfg(feature = "cli")]
pub use saved::SavedEdits;
pub use take_back::take_back_addition;
