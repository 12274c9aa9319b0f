//! A scene that is running: its clock, its edits and its events.
//!
//! [`Player`] is the face that programs use. Each of its jobs is done by one of the other files.

mod axes;
mod clock;
mod edits;
mod lookup;
mod moves;
mod param;
mod player;
mod pose;
mod room;
mod snapshot;
mod spawner;
#[cfg(feature = "watch")]
mod watch;

pub use axes::Axes;
#[cfg(feature = "cli")]
pub use edits::SavedEdits;
pub use edits::{EditHistory, EffectHandle};
pub use lookup::{find, find_node};
pub use param::{Color, ParamHandle, ParamValue};
pub use player::Player;
pub use pose::{Pose, Transform};
pub use snapshot::FrameSnapshot;
pub use spawner::InstanceHandle;
#[cfg(feature = "watch")]
pub use watch::Watch;
