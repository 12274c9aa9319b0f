//! What was read from a file of either format, and the last steps that make a model of it.

use glam::{DVec3, Vec3, Vec4};

use super::{
    geometry::{Model, ModelVertex},
    refusal::check_count,
};
use crate::limits;

pub struct ModelFile {
    pub model: Model,
    /// The base-colour picture, still encoded.
    pub texture: Option<Vec<u8>>,
    pub warnings: Vec<String>,
}

/// A model whose values are unchecked, but whose indices are in range.
#[derive(Default)]
pub struct ModelDraft {
    /// A normal may have any length. One with no direction counts as missing.
    pub vertices: Vec<ModelVertex>,
    pub triangles: Vec<[u32; 3]>,
    pub texture: Option<Vec<u8>>,
    pub warnings: Vec<String>,
}

impl ModelDraft {
    pub fn finish(mut self) -> Result<ModelFile, String> {
        if self.triangles.is_empty() {
            return Err("it has no triangles".into());
        }
        check_count(
            self.vertices.len() as u64,
            limits::MODEL_VERTICES,
            "vertices",
        )?;
        for vertex in &mut self.vertices {
            check_values(vertex)?;
            vertex.normal = vertex.normal.as_dvec3().normalize_or_zero().as_vec3();
            vertex.color = vertex.color.max(Vec4::ZERO);
            vertex.color.w = vertex.color.w.min(1.0);
        }
        if self.vertices.iter().any(lacks_normal) {
            self.add_normals();
        }
        Ok(ModelFile {
            model: Model::new(self.vertices, self.triangles.into_flattened()),
            texture: self.texture,
            warnings: self.warnings,
        })
    }

    fn add_normals(&mut self) {
        let shared = self.vertices.iter().filter(|vertex| !lacks_normal(vertex));
        let corners = self.triangles.iter().flatten();
        let copied = corners.filter(|&&index| lacks_normal(&self.vertices[index as usize]));
        let flat_count = shared.count() + copied.count();
        if flat_count <= limits::MODEL_VERTICES {
            self.add_flat_normals(flat_count);
        } else {
            self.add_smooth_normals();
            let warning = "it lacks normals and is too large for flat ones, so it is shaded smooth";
            self.warnings.push(warning.into());
        }
    }

    /// Gives each triangle its own copy of the vertices that lack a normal.
    fn add_flat_normals(&mut self, flat_count: usize) {
        let mut vertices = Vec::with_capacity(flat_count);
        let mut new_indices = vec![None; self.vertices.len()];
        for triangle in &mut self.triangles {
            let flat = unit_normal(area_normal(&self.vertices, *triangle));
            for index in triangle {
                let mut vertex = self.vertices[*index as usize];
                let new_index = &mut new_indices[*index as usize];
                if lacks_normal(&vertex) {
                    vertex.normal = flat;
                    *new_index = None;
                }
                *index = *new_index.get_or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                });
            }
        }
        self.vertices = vertices;
    }

    /// Gives each vertex that lacks a normal the mean of those of its triangles.
    fn add_smooth_normals(&mut self) {
        let mut sums = vec![DVec3::ZERO; self.vertices.len()];
        for &triangle in &self.triangles {
            let normal = area_normal(&self.vertices, triangle);
            for index in triangle {
                sums[index as usize] += normal;
            }
        }
        for (vertex, sum) in self.vertices.iter_mut().zip(sums) {
            if lacks_normal(vertex) {
                vertex.normal = unit_normal(sum);
            }
        }
    }
}

fn check_values(vertex: &ModelVertex) -> Result<(), String> {
    // The length, since the model's radius must be finite too.
    if !vertex.position.length().is_finite() {
        return Err("a vertex has a position that is too large or not a number".into());
    }
    if !vertex.uv.is_finite() {
        return Err("a vertex has a texture coordinate that is not a finite number".into());
    }
    if !vertex.color.is_finite() {
        return Err("a vertex has a colour that is not a finite number".into());
    }
    Ok(())
}

fn lacks_normal(vertex: &ModelVertex) -> bool {
    vertex.normal == Vec3::ZERO
}

/// A triangle's normal, twice its area long. Single precision fails on tiny and huge models.
fn area_normal(vertices: &[ModelVertex], triangle: [u32; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|index| vertices[index as usize].position.as_dvec3());
    (b - a).cross(c - a)
}

/// A triangle with no area is never seen, so any direction does for it.
fn unit_normal(normal: DVec3) -> Vec3 {
    normal.normalize_or(DVec3::Y).as_vec3()
}
