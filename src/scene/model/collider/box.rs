//! The collider shape `Box`.

use super::solid::Solid;
use crate::{
    scene::{decode::numeric::Scale, record::record},
    value::Anim,
};

record! {
    /// A box.
    BoxCollider as "Box" {
        /// Width, height and depth.
        size: Scale = "(100, 100, 100)" where Rule::NOT_NEGATIVE;
    }
}

impl Solid for BoxCollider {
    fn size(&self) -> Vec<Anim> {
        self.size[..3].to_vec()
    }
}
