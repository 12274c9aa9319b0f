//! `Light` nodes.

use crate::{
    scene::{
        decode::{
            choice::keywords,
            numeric::{Color, Vector},
        },
        record::record,
    },
    value::Anim,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightKind {
    Directional,
    Point,
    Ambient,
}

keywords! { LightKind: Directional, Point, Ambient; }

record! {
    /// Shades meshes, and surfaces that are `lit`. In a scene with none, a soft key light comes from
    /// the upper left.
    Light {
        /// `Directional` is the same everywhere, `Point` shines from the node, and `Ambient` from
        /// all sides.
        kind: LightKind = "Directional";
        /// A white surface that faces it takes this colour. Its alpha dims it.
        color: Color = "\"white\"";
        /// Multiplies the colour.
        intensity: Anim = "1" where Rule::between(0.0, 65504.0);
        /// The way that a `Directional` light travels. It turns with the node.
        direction: Vector = "(1, -1, -1)";
        /// A `Point` light fades as (1 − distance/radius)². With 0 it does not fade.
        radius: Anim = "300" where Rule::NOT_NEGATIVE;
    }
}
