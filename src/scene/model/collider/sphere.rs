//! The collider shape `Sphere`.

use super::solid::Solid;
use crate::{scene::record::record, value::Anim};

record! {
    /// A ball.
    SphereCollider as "Sphere" {
        /// From its middle to its surface.
        radius: Anim = "100" where Rule::NOT_NEGATIVE;
    }
}

impl Solid for SphereCollider {
    fn size(&self) -> Vec<Anim> {
        vec![self.radius.clone()]
    }
}
