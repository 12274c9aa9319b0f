//! From files to a checked scene: reading its nodes, linking them, and measuring the whole.

mod checks;
mod counts;
mod edits;
mod figures;
mod fingerprints;
mod include;
mod lifespan;
mod link;
mod loader;
mod memo;
mod names;
mod node_fields;
mod node_reading;
mod nodes;
mod part;
mod seamless;
mod sub_emitters;
mod textures;
mod variants;

pub use edits::{Reviser, leads_nowhere};
pub use loader::Loader;
pub use part::check_part;
