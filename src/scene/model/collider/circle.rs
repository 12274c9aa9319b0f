//! The collider shape `Circle`.

use super::solid::Solid;
use crate::{scene::record::record, value::Anim};

record! {
    /// A disc in the xy plane, at any z.
    CircleCollider as "Circle" {
        /// From its middle to its edge.
        radius: Anim = "100" where Rule::NOT_NEGATIVE;
    }
}

impl Solid for CircleCollider {
    fn size(&self) -> Vec<Anim> {
        vec![self.radius.clone()]
    }
}
