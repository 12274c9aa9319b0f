//! `ForceField` nodes.

use crate::{
    scene::{
        decode::{NodeName, choice::keywords, numeric::Vector},
        record::record,
    },
    value::Anim,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    Directional,
    Point,
    Vortex,
    Drag,
}

keywords! { FieldKind: Directional, Point, Vortex, Drag; }

record! {
    /// Pushes the `World` particles of every emitter.
    ForceField {
        /// `Point` pulls when `strength` is positive, and `Vortex` turns counter-clockwise about
        /// the node's z axis.
        kind: FieldKind = "Directional";
        /// An acceleration; for `Drag`, a damping rate.
        strength: Anim = "100";
        /// The way that a `Directional` field pushes. It turns with the node.
        direction: Vector = "(1, 0)";
        /// How far it reaches; 0 is everywhere.
        radius: Anim = "0" where Rule::NOT_NEGATIVE;
        /// Whether it fades evenly to 0 at the radius.
        falloff: bool = "true";
        /// Particles that come this close die.
        kill_radius: Anim = "0" where Rule::NOT_NEGATIVE;
        /// The emitters that it acts on. All of them if empty.
        targets: Vec<NodeName> = "[]";
    }
}

impl ForceField {
    /// Whether any of its own values changes with time.
    pub fn varies(&self) -> bool {
        self.direction.varies()
            || [&self.strength, &self.radius, &self.kill_radius]
                .iter()
                .any(|anim| anim.varies())
    }
}
