//! Runs a [`Graph`](crate::graph::Graph) with wgpu. It knows drivers, but no feature.

mod bind_groups;
mod binder;
mod buffers;
mod compile;
mod driver;
mod errors;
mod pipelines;
mod prune;
mod record;
mod reflect;
mod resources;
mod samplers;
mod shared;
mod software;
mod staging;
#[cfg(test)]
mod tests;
mod textures;
mod timer;
mod tracked;

pub use driver::Dialect;
pub use errors::{allocating, has_room};
pub use pipelines::Pipelines;
pub use record::{Recording, record};
#[cfg(test)]
pub use reflect::{Reflection, VariableKind, reflect};
pub use resources::{Demand, Resources};
pub use timer::PassTimer;
