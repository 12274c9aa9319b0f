//! Effects in time and space: their lives, the regions that hold them, and the display's ledger.

mod ledger;
mod life;
mod region;
mod stack;
mod values;

pub use life::Running;
pub use stack::Stacks;
pub use values::{Applied, BlurShape, Host, material_values};
