//! A host's camera.

use glam::Mat4;

/// A point of view that takes the place of the scene's own camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Camera {
    /// Looks down the z axis, as a scene's `camera` does by default.
    Flat {
        /// The point in the middle of the view.
        position: [f32; 2],
        /// Magnification.
        zoom: f32,
        /// Degrees of roll, counter-clockwise.
        rotation: f32,
    },
    /// A game's own matrices, column by column. Depth runs over wgpu's 0 to 1, in either
    /// direction. For a left-handed world, or one whose y is not up, see [`Axes`](crate::Axes).
    Matrices {
        /// From the world to the camera's space.
        view: [[f32; 4]; 4],
        /// From there to clip space: perspective or orthographic.
        projection: [[f32; 4]; 4],
    },
    /// The scene's own camera, moved as the window's pointer moves it.
    Adjusted {
        /// Logical pixels that the picture is dragged right and up.
        pan: [f32; 2],
        /// Multiplies its zoom.
        zoom: f32,
        /// In perspective: degrees around its target, sideways and up.
        orbit: [f32; 2],
    },
}

impl Camera {
    /// Says why it cannot be looked through, if it cannot.
    pub(crate) fn check(self) -> Result<(), String> {
        let are_finite = |numbers: &[f32]| numbers.iter().all(|number| number.is_finite());
        let is_good = match self {
            Self::Flat {
                position: [x, y],
                zoom,
                rotation,
            } => are_finite(&[x, y, zoom, rotation]),
            Self::Adjusted {
                pan: [x, y],
                zoom,
                orbit: [around, up],
            } => are_finite(&[x, y, zoom, around, up]),
            Self::Matrices { view, projection } => [view, projection].iter().all(|columns| {
                Mat4::from_cols_array_2d(columns)
                    .as_dmat4()
                    .inverse()
                    .is_finite()
            }),
        };
        if is_good {
            return Ok(());
        }
        Err(format!(
            "a camera must be finite, and its matrices must have inverses, but it is {self:?}"
        ))
    }

    /// Whether it has a perspective of its own, whatever the scene's camera has.
    pub(crate) fn is_in_perspective(self) -> bool {
        match self {
            Self::Matrices { projection, .. } => {
                Mat4::from_cols_array_2d(&projection).z_axis.w != 0.0
            }
            Self::Flat { .. } | Self::Adjusted { .. } => false,
        }
    }
}
