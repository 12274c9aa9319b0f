//! A scene that is running: its clock, its edits and its events.
//!
//! [`Player`] is the face that programs use. Each of its jobs is done by one of the other files.

mod clock;
mod edits;
mod lookup;
mod moves;
mod player;
mod room;
mod spawner;
#[cfg(feature = "watch")]
mod watch;

#[cfg(feature = "cli")]
pub use edits::SavedEdits;
pub use edits::{EditHistory, EffectHandle};
pub use lookup::find_node;
pub use moves::Pose;
pub use player::Player;
pub use spawner::InstanceHandle;
#[cfg(feature = "watch")]
pub use watch::Watch;
