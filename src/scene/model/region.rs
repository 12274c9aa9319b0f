//! `PostProcess` nodes.

use super::effect::Effects;
use crate::{
    scene::{
        decode::{
            Decode, Decoder, NodeName,
            choice::{keyword, keywords},
            numbers::whole,
            numeric::Extents,
        },
        record::{Type, record},
    },
    syntax::{Kind, Value},
    value::Anim,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionShape {
    Global,
    Box,
    Sphere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AppliesTo {
    Camera,
    Pixels,
}

keywords! {
    RegionShape: Global, Box, Sphere;
    AppliesTo: Camera, Pixels;
}

/// A tone curve: how light beyond white is brought to the display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Curve {
    /// Clips.
    Linear,
    /// `c / (1 + c)` in each channel.
    Reinhard,
    /// The filmic ACES fit.
    Aces,
    /// Khronos PBR Neutral, which keeps hues.
    Neutral,
}

impl Curve {
    /// It stands for the curve in a set of them.
    pub(crate) fn bit(self) -> u8 {
        1 << self as u8
    }
}

const CURVES: [&str; 4] = ["Linear", "Reinhard", "Aces", "Neutral"];

impl Decode for Curve {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let index = if let Kind::Number(_) = value.kind {
            whole(value, 3.0, decoder)? as usize
        } else {
            keyword(value, &CURVES, decoder)?
        };
        Some([Self::Linear, Self::Reinhard, Self::Aces, Self::Neutral][index])
    }

    fn kind() -> Type {
        Type::Keyword(CURVES.map(Into::into).into())
    }
}

record! {
    /// Light is multiplied by `exposure`, put through `curve`, and only then encoded.
    Display {
        /// The tone curve, also by its number from 0 to 3. Unless written: `Neutral` in a region,
        /// `Linear` in the scene.
        curve: Option<Curve> = "";
        /// Multiplies the light.
        exposure: Anim = "1" where Rule::NOT_NEGATIVE;
    }

    /// A region of the world with effects, and perhaps a claim on the display transform.
    PostProcess {
        /// What it does to the picture.
        effects: Effects = "[]";
        /// A box and a sphere follow the node's transform.
        shape: RegionShape = "Global";
        /// The box's half sizes. A missing z is unbounded.
        extents: Extents = "(5, 5, 5)" where Rule::NOT_NEGATIVE;
        /// The sphere's radius.
        radius: Anim = "5" where Rule::NOT_NEGATIVE;
        /// The distance outside the shape over which its weight eases from 1 to 0.
        falloff: Anim = "0" where Rule::NOT_NEGATIVE;
        /// `Camera`: one weight, from the camera's position. `Pixels`: a weight for each pixel,
        /// from its place on the plane z = 0.
        applies_to: AppliesTo = "Camera";
        /// Added to each effect's own priority.
        priority: f64 = "0";
        /// Nodes or groups that the effects run on, each by itself, instead of the whole picture.
        targets: Vec<NodeName> = "[]";
        /// The display transform that it claims.
        display: Option<Display> = "";
        /// Whether it claims the display. Unless written: whether `display` is. Only a `Global`
        /// region can.
        sets_display: Option<bool> = "";
        /// Regions claim the display in this order, then in file order; the last owns it.
        display_order: f64 = "0";
    }
}

impl PostProcess {
    pub fn asks_for_display(&self) -> bool {
        self.sets_display.unwrap_or(self.display.is_some())
    }

    /// The curve that it sets while it owns the display.
    pub fn curve(&self) -> Curve {
        let written = self.display.as_ref().and_then(|display| display.curve);
        written.unwrap_or(Curve::Neutral)
    }

    /// That curve's [bit](Curve::bit), or none if it never asks for the display.
    pub fn curve_bit(&self) -> u8 {
        if self.asks_for_display() {
            self.curve().bit()
        } else {
            0
        }
    }
}
