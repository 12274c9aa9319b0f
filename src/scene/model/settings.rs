//! The scene's own fields.

use super::{node::Children, region::Display};
use crate::{
    scene::{
        decode::{
            ValueMap,
            choice::keywords,
            numeric::{Color, Fixed, Range, Size, Vector},
        },
        record::{Record, record},
    },
    value::Anim,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blending {
    Linear,
    Srgb,
}

keywords! { Blending: Linear, Srgb; }

record! {
    /// The top of every file.
    Settings as "Scene" {
        /// World units in view, and the default size in pixels. Another pixel size shows the same
        /// picture, scaled; another shape shows more on its longer side.
        size: Fixed<Size> = "(1280, 720)" where Rule::between(1.0, 1e6);
        /// The colour behind everything. `"transparent"` keeps alpha.
        background: Color = "\"black\"";
        /// `Linear` blends HDR light. `Srgb` blends and filters encoded values, as canvases and
        /// most 2D engines do.
        blending: Blending = "Linear";
        /// The display transform while no region owns it. Its curve is `Linear` unless written.
        display: Display = "()";
        /// Meters the picture and drives the exposure. Off unless written.
        auto_exposure: Option<AutoExposure> = "";
        /// What is in view.
        camera: Camera = "()";
        /// Changes every random choice.
        seed: u64 = "0";
        /// Named values for `Param("name")`, which `--set`, an `Include` or a host program may
        /// replace.
        params: ValueMap = "{}";
        /// Named sets of values for the `params`, as in `{"ice": {"color": "cyan"}}`. `--variant`, an
        /// `Include` or a host program may choose one.
        variants: ValueMap = "{}";
        /// What the scene holds.
        nodes: Children = "[]";
        /// Seconds in the timeline and in an export. Unless written: until all is over, or 5 if
        /// something never ends.
        duration: Option<f64> = "" where Rule { min: 0.001, ..Rule::SECONDS };
        /// Makes the frame at t + `duration` the frame at t. Emitters prewarm, and rates, cycles,
        /// periods and speeds snap to fit.
        seamless: bool = "false";
        /// Draws at `size` with nearest filtering and no dither, and enlarges by nearest.
        pixel_art: bool = "false";
    }

    /// Looks down the z axis at the plane z = 0, or with `fov` or `look_at` in perspective.
    Camera {
        /// Where it is. In perspective, a camera on top of its target backs off until `size` is in
        /// view.
        position: Vector = "(0, 0, 0)";
        /// Magnification.
        zoom: Anim = "1" where Rule::between(1e-6, 1e6);
        /// Degrees of roll, counter-clockwise.
        rotation: Anim = "0";
        /// Degrees from the bottom of the view to its top; 45 where only `look_at` is written.
        fov: Option<Anim> = "" where Rule::between(1.0, 179.0);
        /// The point in the middle of the view; straight ahead unless written.
        look_at: Option<Vector> = "";
    }

    /// Adapts the exposure to the picture, as an eye does.
    AutoExposure {
        /// The mean brightness to aim for.
        target: f32 = "0.18" where Rule::POSITIVE;
        /// The least and the greatest exposure.
        range: Fixed<Range> = "(0.1, 10)" where Rule::POSITIVE;
        /// How fast it adapts: about two thirds of a change in 1 / `speed` seconds.
        speed: f64 = "2" where Rule::between(0.01, 1000.0);
    }
}

impl Settings {
    /// Whether no node or parameter may have this name. Scenes of version 1 could use `variants` for one.
    pub fn reserves(name: &str, has_variants: bool) -> bool {
        Self::info().field(name).is_some() && (name != "variants" || has_variants)
    }
}

impl Camera {
    pub fn is_perspective(&self) -> bool {
        self.fov.is_some() || self.look_at.is_some()
    }
}
