//! `Collider` nodes.
//!
//! A shape is a file here, a file of the same name in `shaders/particles/colliders`, and a line in
//! `shape.rs`. It must be convex, but for `From`, whose edges are met one at a time.
//! Its shader defines `NAME_surface(point, size)`, which gives the
//! outward normal of the nearest surface, and in w the distance to that, below 0 within.

mod r#box;
mod circle;
mod from;
mod plane;
mod rect;
mod shape;
mod solid;
mod sphere;

pub use shape::{ColliderShape, collider_shapes_wgsl};

use crate::{
    scene::{decode::NodeName, record::record},
    value::Anim,
};

record! {
    /// Something solid, which the centres of `World` particles bounce off. It follows its transform.
    Collider {
        /// Its form, in the node's own space.
        shape: ColliderShape = "Circle";
        /// Holds particles in, instead of keeping them out.
        inside: bool = "false";
        /// The share of the speed towards it that a bounce keeps.
        bounce: Anim = "0.5" where Rule::between(0.0, 2.0);
        /// The share of the speed along it that a bounce sheds.
        friction: Anim = "0" where Rule::SHARE;
        /// The share of the lifetime that a bounce burns.
        lifetime_loss: Anim = "0" where Rule::SHARE;
        /// The emitters that it acts on. All of them if empty.
        targets: Vec<NodeName> = "[]";
    }
}

impl Collider {
    /// Whether any of its own values changes with time.
    pub fn varies(&self) -> bool {
        let shares = [&self.bounce, &self.friction, &self.lifetime_loss];
        shares.into_iter().chain(&self.shape.size).any(Anim::varies)
    }
}
