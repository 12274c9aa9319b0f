//! From a scene and a time to the graph of a frame. `frame.rs` is the recipe itself.

mod builder;
mod culling;
mod evaluation;
mod frame;
mod host_pictures;
mod host_target;
mod listing;
mod metering;
mod planner;
mod report;
mod request;
#[cfg(test)]
mod tests;
mod weigh;

pub use listing::{list_pictures, list_pipelines};
pub use planner::{Plan, Planner, pipelines_of_frame, trial};
pub use report::{ListedStream, Report};
pub use request::Detail;
pub use request::{
    BACKDROP, Backdrop, DEPTH, DepthBuffer, Part, Placing, Request, Snapshot, TARGET,
};
