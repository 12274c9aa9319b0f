//! A scene at one instant: which copies of which nodes exist, where they are, and on what clock.

mod bounds;
mod events;
mod flatten;
mod instance;
mod view;

pub use bounds::{Area, Bounds};
pub use events::{Cue, Events, Fade, Moves, Placement, Spawned, Timeline};
pub use instance::{Instance, Moment, Run, World, jump_between};
pub use view::{Camera, IN_FRONT, Lens, View};
