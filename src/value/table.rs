//! The table of `vec4`s that holds all of a frame's smaller values, since a shader may bind only
//! eight buffers. `shaders/draw/table.wgsl` reads it.

use std::ops::Range;

use bytemuck::Pod;
use glam::{Affine3A, UVec4, Vec4};

use super::{LinearCurve, to_wgsl::WgslType, wgsl_struct};

wgsl_struct! {
    /// Some entries in the table.
    pub struct List {
        pub first: u32,
        pub count: u32,
    }
}

impl WgslType for List {
    const NAME: &str = Self::LAYOUT.name;
    const ALIGNMENT: usize = 4;
}

pub const fn vec4s_in<T>() -> u32 {
    (size_of::<T>() / size_of::<Vec4>()) as u32
}

/// A struct of floats, as [`Individuality::tabulate`](super::Individuality::tabulate) takes it.
pub fn vec4s_of<T: Pod>(value: &T) -> Vec<Vec4> {
    bytemuck::pod_collect_to_vec(bytemuck::bytes_of(value))
}

/// The rows of an affine matrix.
pub fn pose_rows(pose: &Affine3A) -> [Vec4; 3] {
    [0, 1, 2].map(|row| pose.matrix3.row(row).extend(pose.translation[row]))
}

/// Each method that appends returns where that starts.
#[derive(Default)]
pub struct Vec4Table(pub Vec<UVec4>);

impl Vec4Table {
    pub fn next(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn is_over_limit(&self) -> bool {
        size_of_val(&self.0[..]) as u64 > crate::limits::BINDING_BYTES
    }

    pub fn get(&self, places: Range<u32>) -> &[UVec4] {
        &self.0[places.start as usize..places.end as usize]
    }

    pub fn push(&mut self, vec4s: impl IntoIterator<Item = Vec4>) -> u32 {
        let first = self.next();
        self.0
            .extend(vec4s.into_iter().map(bytemuck::cast::<Vec4, UVec4>));
        first
    }

    pub fn append(&mut self, other: &Self) -> u32 {
        let first = self.next();
        self.0.extend(&other.0);
        first
    }

    /// For a struct that shaders have a reader for.
    pub fn push_struct<T: Pod>(&mut self, value: &T) -> u32 {
        let first = self.next();
        self.0
            .extend_from_slice(bytemuck::cast_slice(std::slice::from_ref(value)));
        first
    }

    pub fn push_poses(&mut self, poses: &[Affine3A]) -> u32 {
        self.push(poses.iter().flat_map(pose_rows))
    }

    /// Each stop is its place, then its value.
    pub fn push_curve(&mut self, curve: &LinearCurve) -> List {
        let stops = curve.0.iter();
        List {
            first: self.push(stops.flat_map(|&(place, value)| [Vec4::splat(place), value])),
            count: curve.0.len() as u32,
        }
    }
}
