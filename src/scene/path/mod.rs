//! Paths such as `look.effects.bloom.threshold`, and edits to what they name.

mod edit;
mod editor;
mod hops;
mod route;

pub use super::model::include_prefix;
pub use edit::{Change, Edit, is_node, is_within, set_in_effect};
pub use editor::TreeEditor;
pub use hops::{Hop, follow, hops_to, leads_to_node, node_name, path_of, replace_at};
pub use route::{records_of, records_or_animation_of};
