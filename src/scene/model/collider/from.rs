//! The collider shape `From`.

use super::solid::Solid;
use crate::{
    scene::{decode::NodeName, record::record},
    value::Anim,
};

record! {
    /// The silhouette of another node in its own xy plane, at any z: where it is more than half opaque.
    /// It follows that node's transform, and not the collider's.
    FromCollider as "From" {
        /// Required. It need not be visible.
        node: Option<NodeName> = "";
    }
}

impl Solid for FromCollider {
    fn size(&self) -> Vec<Anim> {
        Vec::new()
    }

    fn figure(&self) -> Option<NodeName> {
        self.node.clone()
    }
}
