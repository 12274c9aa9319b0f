//! Nodes whose geometry is always in their own space: arcs, cylinders and meshes.

use super::{model_source::LoadedModel, texture_source::TextureSource};
use crate::{
    scene::{
        decode::numeric::{Color, Planar, Scale, Size},
        record::{Rule, record},
    },
    value::{Anim, Blend, Stops},
};

const TEN_TURNS: Rule = Rule::between(-3600.0, 3600.0);

record! {
    /// A flat band about the origin. Its u runs along its sweep, and its v outward.
    ArcBand as "Arc" {
        /// From the origin to the middle of the band.
        radius: Anim = "100" where Rule::NOT_NEGATIVE;
        /// From its inner edge to its outer one.
        width: Anim = "20" where Rule::NOT_NEGATIVE;
        /// Multiplies the width along u.
        width_curve: Stops<Anim> = "[]" where Rule::NOT_NEGATIVE;
        /// The degrees at which it begins and ends: 0 is +x, and 90 is +y.
        sweep: Planar = "(0, 360)" where TEN_TURNS;
        /// Its colour.
        color: Color = "\"white\"";
        /// How it is laid over what is behind it.
        blend: Blend = "Normal";
        /// A picture file or a built-in texture, stretched along it. None unless written.
        texture: Option<TextureSource> = "";
    }

    /// An open tube about the y axis, from y = 0 up. Its u runs around, and its v upward. Its far
    /// side is drawn before its near side.
    Cylinder {
        /// Where it ends on the y axis.
        height: Anim = "100";
        /// The radius at the bottom and at the top.
        radii: Size = "50" where Rule::NOT_NEGATIVE;
        /// Multiplies the radius along the height.
        radius_curve: Stops<Anim> = "[]" where Rule::NOT_NEGATIVE;
        /// Degrees by which the top is turned against the bottom.
        twist: Anim = "0";
        /// Its colour.
        color: Color = "\"white\"";
        /// How it is laid over what is behind it.
        blend: Blend = "Normal";
        /// A picture file or a built-in texture, wrapped around it. None unless written.
        texture: Option<TextureSource> = "";
    }

    /// A 3D model.
    Mesh {
        /// Required. A `.glb`, `.gltf` or `.obj` file in its own units, or a built-in model that is
        /// 1 across.
        model: Option<LoadedModel> = "";
        /// Scales it, and not its children.
        size: Scale = "1";
        /// Multiplies its texture and the colours of its vertices.
        color: Color = "\"white\"";
        /// How it is laid over what is behind it.
        blend: Blend = "Opaque";
        /// A picture file or a built-in texture. Unless written: a glTF file's own base colour.
        texture: Option<TextureSource> = "";
    }
}
