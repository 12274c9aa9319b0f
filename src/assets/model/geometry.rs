//! A model's vertices and triangles, laid out as the GPU draws them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use super::closed::is_closed;
use crate::value::hash;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct ModelVertex {
    pub position: Vec3,
    /// Of length 1.
    pub normal: Vec3,
    /// `v` runs upward.
    pub uv: Vec2,
    /// Linear, with straight alpha.
    pub color: Vec4,
}

impl ModelVertex {
    pub(super) fn white(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self {
            position,
            normal,
            uv,
            color: Vec4::ONE,
        }
    }
}

pub struct Model {
    /// Identifies the contents.
    pub key: u64,
    pub vertices: Vec<ModelVertex>,
    /// Every triangle reversed, then every triangle as it is. Drawn in one call with back faces
    /// culled, that gives a see-through model's far side before its near side.
    pub indices: Vec<u32>,
    /// The low corner of the bounding box.
    pub min: Vec3,
    /// The high corner of the bounding box.
    pub max: Vec3,
    /// How far the farthest vertex is from the origin.
    pub radius: f32,
    /// Whether it is a solid with no clear vertex, so that its back faces are always hidden.
    pub hides_its_inside: bool,
}

impl Model {
    /// `triangles` holds three indices for each, counter-clockwise seen from outside.
    pub fn new(vertices: Vec<ModelVertex>, triangles: Vec<u32>) -> Self {
        let vertex_bytes: &[u8] = bytemuck::cast_slice(&vertices);
        let key = hash::key((vertex_bytes, &triangles));

        let mut indices = Vec::with_capacity(2 * triangles.len());
        for &[a, b, c] in triangles.as_chunks().0 {
            indices.extend([c, b, a]);
        }
        indices.extend(triangles);

        let positions = vertices.iter().map(|vertex| vertex.position);
        let (min, max) = bounding_box(positions.clone());
        let radius = positions.map(Vec3::length).fold(0.0, f32::max);
        let is_opaque = vertices.iter().all(|vertex| vertex.color.w >= 1.0);
        let (outward, _) = indices[indices.len() / 2..].as_chunks::<3>();
        let corners = outward
            .iter()
            .map(|each| each.map(|index| vertices[index as usize].position));
        let hides_its_inside = is_opaque && is_closed(corners, radius);
        Self {
            key,
            vertices,
            indices,
            min,
            max,
            radius,
            hides_its_inside,
        }
    }

    /// The part of `indices` that draws the outside alone.
    pub fn front_indices(&self) -> Range<u32> {
        let count = self.indices.len() as u32;
        count / 2..count
    }

    /// Each is counter-clockwise, seen from outside.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [&ModelVertex; 3]> {
        let (all, _) = self.indices[self.front_indices().start as usize..].as_chunks();
        all.iter()
            .map(|corners| corners.map(|index| &self.vertices[index as usize]))
    }

    /// A white square from -1 to 1 that faces +z, cut into at least one cell.
    pub fn grid(columns: u32, rows: u32) -> Self {
        let columns = columns.max(1);
        let rows = rows.max(1);
        let vertices = grid_uvs(columns, rows)
            .map(|uv| ModelVertex::white((uv * 2.0 - 1.0).extend(0.0), Vec3::Z, uv))
            .collect();
        let triangles = grid_triangles(columns, rows).flatten().collect();
        Self::new(vertices, triangles)
    }
}

/// The low and high corners of the box around some points.
pub fn bounding_box(points: impl Iterator<Item = Vec3> + Clone) -> (Vec3, Vec3) {
    let min = points.clone().reduce(Vec3::min).unwrap_or_default();
    let max = points.reduce(Vec3::max).unwrap_or_default();
    (min, max)
}

/// The corners of a grid's cells, row by row from the bottom.
pub fn grid_uvs(columns: u32, rows: u32) -> impl Iterator<Item = Vec2> {
    let cells = Vec2::new(columns as f32, rows as f32);
    (0..=rows).flat_map(move |row| {
        (0..=columns).map(move |column| Vec2::new(column as f32, row as f32) / cells)
    })
}

/// Two counter-clockwise triangles for each cell, as indices into [`grid_uvs`].
pub fn grid_triangles(columns: u32, rows: u32) -> impl Iterator<Item = [u32; 3]> {
    (0..rows).flat_map(move |row| {
        (0..columns).flat_map(move |column| {
            let low = row * (columns + 1) + column;
            let high = low + columns + 1;
            [[low, low + 1, high + 1], [low, high + 1, high]]
        })
    })
}
