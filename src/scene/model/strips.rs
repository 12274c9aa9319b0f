//! Nodes that draw a strip: lines and trails.

use super::texture_source::TextureSource;
use crate::{
    limits,
    scene::{
        decode::numeric::{Color, Planar, Vector},
        record::record,
    },
    value::{Anim, Blend, Stops},
};

record! {
    /// A line through points, with round joins and ends. Its u runs along the part that is drawn.
    Line {
        /// Its corners, in the node's own space.
        points: Vec<Vector> = "[(-50, 0), (50, 0)]";
        /// Its thickness.
        width: Anim = "2" where Rule::NOT_NEGATIVE;
        /// Multiplies the width along u.
        width_curve: Stops<Anim> = "[]" where Rule::NOT_NEGATIVE;
        /// Its colour.
        color: Color = "\"white\"";
        /// How it is laid over what is behind it.
        blend: Blend = "Normal";
        /// A picture file or a built-in texture, stretched along it. None unless written.
        texture: Option<TextureSource> = "";
        /// Makes it a spline through the points.
        smooth: bool = "false";
        /// The shares of its length at which it begins and ends.
        span: Planar = "(0, 1)" where Rule::SHARE;
        /// Bends it into a travelling sine wave.
        wave: Option<LineWave> = "";
        /// Makes it lightning, which keeps both ends.
        jag: Option<Jag> = "";
    }

    /// At a distance s along the line, it is moved to its left by
    /// `amplitude·sin(360°·(s/wavelength − speed·t) + phase)`.
    LineWave as "Wave" {
        /// How far it swings.
        amplitude: Anim = "20";
        /// The length of one cycle.
        wavelength: Anim = "200" where Rule::POSITIVE;
        /// Cycles a second.
        speed: Anim = "1";
        /// Degrees.
        phase: Anim = "0";
    }

    /// Random bends within bends.
    Jag {
        /// The farthest that it strays to a side.
        amplitude: Anim = "30" where Rule::NOT_NEGATIVE;
        /// The distance between its largest bends.
        wavelength: Anim = "100" where Rule::POSITIVE;
        /// How many times a second it is redrawn.
        rate: Anim = "12" where Rule::between(0.0, 1e6);
        /// Forks that start on it and taper.
        branches: u32 = "0" where Rule::between(0.0, limits::BRANCHES as f32);
    }

    /// A ribbon along the path that this node has taken. Its u runs from the head to the tail.
    Trail {
        /// Its thickness.
        width: Anim = "8" where Rule::NOT_NEGATIVE;
        /// Multiplies the width, or a blade's length, from head to tail. If empty, a width tapers
        /// to 0 and a blade stays whole.
        width_curve: Stops<Anim> = "[]" where Rule::NOT_NEGATIVE;
        /// How far back it reaches.
        seconds: Anim = "0.5" where Rule::between(0.0, 60.0).lasting();
        /// Its colour.
        color: Color = "\"white\"";
        /// Multiplies the colour from head to tail. If empty, it fades out.
        color_gradient: Stops<Color> = "[]";
        /// How it is laid over what is behind it.
        blend: Blend = "Additive";
        /// A picture file or a built-in texture, stretched along it. None unless written.
        texture: Option<TextureSource> = "";
        /// Makes it the band that this length of the node's y axis sweeps, as a sword does.
        blade: Option<Anim> = "";
    }
}

impl Line {
    /// Whether all its points always lie in the node's xy plane.
    pub fn is_flat(&self) -> bool {
        let mut points = self.points.iter();
        points.all(|point| point[2].largest_magnitude() == 0.0)
    }
}
