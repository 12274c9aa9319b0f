//! What a shape of a collider must say of itself.

use crate::{scene::record::Record, value::Anim};

pub(super) trait Solid: Record {
    /// Up to three numbers, which its shader gets as `size`.
    fn size(&self) -> Vec<Anim>;
}
