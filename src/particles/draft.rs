//! A stream before it is placed in a view and on a clock.

use super::{features::Features, job_layout::Job, reach::MotionBounds};
use crate::value::QuadKind;

#[derive(Clone)]
pub struct StreamDraft {
    /// With no clock and no projection.
    pub job: Job,
    /// About the most particles that its emitter's fields give.
    pub expected_count: u64,
    pub features: Features,
    pub kind: QuadKind,
    /// Where its particles get, and the largest width or height of one, in their own space.
    pub reach: MotionBounds,
    pub largest: f32,
    /// Whether that space is its emitter's, and not the world's.
    pub is_local: bool,
    /// Whether a `Local` parent fires it. It is then born in the world, wherever that has been.
    pub is_adrift: bool,
    /// Whether its particles reach towards the camera, as meshes and tilted cards do.
    pub has_depth: bool,
    pub is_faint: bool,
    pub may_be_mirrored: bool,
}
