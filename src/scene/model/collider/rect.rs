//! The collider shape `Rect`.

use super::solid::Solid;
use crate::{
    scene::{decode::numeric::Size, record::record},
    value::Anim,
};

record! {
    /// A rectangle in the xy plane, at any z.
    RectCollider as "Rect" {
        /// Width and height.
        size: Size = "(100, 100)" where Rule::NOT_NEGATIVE;
    }
}

impl Solid for RectCollider {
    fn size(&self) -> Vec<Anim> {
        self.size[..2].to_vec()
    }
}
