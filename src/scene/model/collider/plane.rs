//! The collider shape `Plane`.

use super::solid::Solid;
use crate::{scene::record::record, value::Anim};

record! {
    /// All that is below its y = 0.
    PlaneCollider as "Plane" {}
}

impl Solid for PlaneCollider {
    fn size(&self) -> Vec<Anim> {
        Vec::new()
    }
}
