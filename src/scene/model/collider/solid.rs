//! What a shape of a collider must say of itself.

use crate::{
    scene::{decode::NodeName, record::Record},
    value::Anim,
};

pub(super) trait Solid: Record {
    /// Up to three numbers, which its shader gets as `size`.
    fn size(&self) -> Vec<Anim>;

    /// The node whose silhouette it is.
    fn figure(&self) -> Option<NodeName> {
        None
    }
}
