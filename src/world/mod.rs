//! A scene at one instant: which copies of which nodes exist, where they are, and on what clock.

mod bounds;
mod camera;
mod context;
mod events;
mod flatten;
mod frustum;
mod instance;
mod lens;
mod moment;
mod moves;
mod pace;
mod playings;
mod projection;
mod quad_strip;
mod shape_strips;
mod spawned;
pub mod strips;
mod switch;
mod tracks;
mod view;

pub use bounds::{Area, Bounds};
pub use camera::Camera;
pub use events::{Events, LATE};
pub use frustum::Frustum;
pub use instance::{Instance, NodeKey, Run, World, jump_between};
pub use lens::{Lens, NEAREST_W, OnCanvas, Projected};
pub use moment::{Moment, OwnClock};
pub use moves::{Moves, Placement};
pub use quad_strip::{QuadStrip, quad_strip_outline, quad_strip_triangles};
pub use shape_strips::{QuadStripOptions, shape_strips};
pub use spawned::Spawned;
pub use tracks::{Cue, EventTrack, Fade, NodeEvents, TimedCue};
pub use view::{IN_FRONT, View};
