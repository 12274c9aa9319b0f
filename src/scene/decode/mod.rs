//! From the spanned tree to plain values. A bad value is reported and its default kept, so that
//! one run finds every mistake. Nothing here knows a node.

pub mod choice;
mod decoder;
pub mod driven;
mod easing;
pub mod fields;
mod files;
mod hints;
pub mod info;
pub mod numbers;
pub mod numeric;
mod scope;
mod trace;
mod types;

pub use decoder::{Animated, Decode, Decoder};
pub use easing::{EASINGS, easing_of};
pub use files::FileRef;
pub use hints::for_record as hint_for_record;
pub use scope::{Catalog, Scope, SharedSalts};
pub use trace::Trace;
pub use types::{NodeName, ValueMap, check_name, name_mistake};
