//! The records within an emitter that move its particles.

use crate::{
    scene::{
        decode::{
            NodeName,
            numeric::{Fixed, Range, Vector},
        },
        record::record,
    },
    value::Anim,
};

record! {
    /// A divergence-free curl flow: it stirs particles without bunching them.
    Turbulence as "Noise" {
        /// The flow's peak speed.
        strength: Anim = "0" where Rule::ANY.as_it_moves();
        /// Swirls for each unit of distance.
        frequency: Anim = "0.01" where Rule::POSITIVE.as_it_moves();
        /// How fast the pattern changes, in swirls a second.
        scroll_speed: f64 = "0" where Rule::between(-1e3, 1e3);
        /// Layers of ever finer swirls.
        octaves: u32 = "1" where Rule::between(1.0, 8.0);
        /// Whether it also flows along z. Unless written: true for a 3D `shape`, and else false.
        solid: Option<bool> = "";
    }

    /// Met by the particle's centre.
    Floor {
        /// Its height, in the space of the file that holds it.
        y: Anim = "0" where Rule::ANY.as_it_moves();
        /// The share of the vertical speed that a bounce keeps.
        bounce: Anim = "0.5" where Rule::between(0.0, 2.0).as_it_moves();
        /// The share of the horizontal speed that a bounce sheds.
        friction: Anim = "0" where Rule::SHARE.as_it_moves();
        /// The share of the lifetime that a bounce burns.
        lifetime_loss: Anim = "0" where Rule::SHARE.as_it_moves();
    }

    /// Turns a particle's offset from where the emitter was at its birth.
    Orbit {
        /// Degrees a second, counter-clockwise.
        speed: Anim = "90" where Rule::ANY.as_it_moves();
        /// Added to its distance from the axis.
        radius: Anim = "0" where Rule::ANY.as_it_moves();
        /// It turns with the node.
        axis: Fixed<Vector> = "(0, 0, 1)";
    }

    /// Eases a particle from where it would be to where a node is.
    Seek {
        /// Required. It may be a `ui` node.
        node: Option<NodeName> = "";
        /// The shares of its life at which it sets out and arrives.
        arrive: Range = "(0.5, 1)" where Rule::SHARE.at_birth();
    }
}
