//! How much memory a scene may take.

mod gauge;
mod limit;
mod machine;

pub use gauge::Gauge;
pub use limit::{Budget, Bytes, Shortfall, UNCHECKED_BYTES};
pub use machine::measure as measure_machine;
