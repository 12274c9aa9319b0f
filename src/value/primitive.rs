//! What is drawn in the world's space, by the rasteriser and with a surface.

use glam::{Vec3, Vec4};

use super::wgsl_struct;

/// A kind of geometry. Each has a file in `shaders/surface`, which says what its primitives hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GeometryForm {
    Card,
    Arc,
    Cylinder,
    Mesh,
    /// A strip that faces the camera.
    Strip,
    /// The same in a plane of the world.
    PlaneStrip,
    /// A strip whose sides are given.
    Band,
}

wgsl_struct! {
    /// A card, an arc, a cylinder or a mesh: a model, placed in the world.
    pub struct Body {
        pub origin: Vec3,
        /// Distance from the camera, for sorting.
        pub depth: f32,
        pub x_axis: Vec3,
        /// Seconds.
        pub age: f32,
        pub y_axis: Vec3,
        /// The share of its life that is over.
        pub life: f32,
        pub z_axis: Vec3,
        /// As a quad's. One whose kind is `Any` shows nothing.
        pub bits: u32,
        pub velocity: Vec3,
        /// Where its surface's values are in the frame's table.
        pub surface: u32,
        /// Straight colour and alpha.
        pub color: Vec4,
        /// What these two mean depends on the form.
        pub a: Vec4,
        pub b: Vec4,
    }
}

wgsl_struct! {
    /// One straight piece of a strip. Its other fields are as a [`Body`]'s.
    pub struct StripPiece {
        /// The knot before its start. Where that is the start itself, the strip ends round.
        pub before: Vec3,
        pub depth: f32,
        pub start: Vec3,
        pub start_half_width: f32,
        pub end: Vec3,
        pub end_half_width: f32,
        pub after: Vec3,
        pub bits: u32,
        pub velocity: Vec3,
        pub surface: u32,
        pub start_color: Vec4,
        pub end_color: Vec4,
        pub start_u: f32,
        pub end_u: f32,
        pub age: f32,
        pub life: f32,
    }
}

/// Either of the two, which share a buffer. Both have their depth in the fourth word.
pub type Primitive = [u32; size_of::<Body>() / size_of::<u32>()];

const _: () = assert!(size_of::<Body>() == size_of::<StripPiece>());

/// The module `shared/primitives`.
pub fn primitives_wgsl() -> String {
    Body::LAYOUT.wgsl() + &StripPiece::LAYOUT.wgsl()
}
