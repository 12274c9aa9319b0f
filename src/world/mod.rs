//! A scene at one instant: which copies of which nodes exist, where they are, and on what clock.

mod bounds;
mod camera;
mod context;
mod events;
mod flatten;
mod instance;
mod ladder;
mod lens;
mod playings;
mod projection;
mod shape_ladders;
pub mod strips;
mod view;

pub use bounds::{Area, Bounds};
pub use camera::Camera;
pub use events::{Cue, EventTrack, Events, Fade, Move, Moves, Placement, Spawned, TimedCue};
pub use instance::{Instance, Moment, Run, World, jump_between};
pub use ladder::{Ladder, ladder_outline, ladder_triangles};
pub use lens::{Lens, NEAREST_W, OnCanvas, Projected};
pub use shape_ladders::{LadderOptions, shape_ladders};
pub use view::{IN_FRONT, View};
