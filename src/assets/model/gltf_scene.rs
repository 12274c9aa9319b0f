//! Which triangles a glTF file shows and where, found and counted without reading any buffer.

use std::mem;

use glam::{DMat4, Mat4, Quat, Vec3};
use gltf::json::{
    Accessor, Image, Index, Mesh, Node,
    material::PbrMetallicRoughness,
    mesh::{Mode, Primitive, Semantic},
    validation::Checked,
};
use rustc_hash::FxHashMap;

use super::{
    gltf_document::{GltfDocument, lookup},
    refusal::check_count,
};
use crate::limits;

/// What the `gltf` crate gives as the source of a texture that has none.
const NO_IMAGE: usize = u32::MAX as usize;

/// One use of a primitive that is made of triangles.
#[derive(Clone, Copy)]
pub struct GltfPart<'a> {
    pub primitive: &'a Primitive,
    pub mode: Mode,
    pub positions: Index<Accessor>,
    pub material: Option<&'a PbrMetallicRoughness>,
    /// The base-colour picture.
    pub image: Option<Index<Image>>,
    pub transform: DMat4,
    pub triangles: u64,
    /// At most this many. Primitives can share one long list and each use a little of it.
    vertices: u64,
}

/// The parts of the default scene, or of the first, or else every mesh; all within the limits.
pub fn parts(document: &GltfDocument) -> Result<Vec<GltfPart<'_>>, String> {
    // Each mesh is looked through once, since its points and lines count toward no limit.
    let mut parts_by_mesh = FxHashMap::default();
    let mut parts = Vec::new();
    let mut triangles = 0_u64;
    let mut vertices = 0_u64;
    for (index, transform) in placed_meshes(document)? {
        let mesh_parts = parts_by_mesh
            .entry(index)
            .or_insert_with(|| mesh_parts(document, index));
        for &part in mesh_parts.as_deref()? {
            triangles = triangles.saturating_add(part.triangles);
            vertices = vertices.saturating_add(part.vertices);
            check_count(triangles, limits::MODEL_TRIANGLES, "triangles")?;
            check_count(vertices, limits::MODEL_VERTICES, "vertices")?;
            parts.push(GltfPart { transform, ..part });
        }
    }
    Ok(parts)
}

pub fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

fn placed_meshes(document: &GltfDocument) -> Result<Vec<(Index<Mesh>, DMat4)>, String> {
    if document.scenes.is_empty() {
        let indices = (0..document.meshes.len() as u32).map(Index::new);
        return Ok(indices.map(|mesh| (mesh, DMat4::IDENTITY)).collect());
    }
    let scene = document.scene.unwrap_or(Index::new(0));
    let scene = lookup(&document.scenes, scene, "scene")?;

    let mut placed = Vec::new();
    let mut seen = vec![false; document.nodes.len()];
    let mut pending = vec![(&scene.nodes, DMat4::IDENTITY)];
    while let Some((siblings, parent_transform)) = pending.pop() {
        for &index in siblings {
            let node = lookup(&document.nodes, index, "node")?;
            // glTF's nodes form trees, which rules out both cycles and graphs that multiply.
            if mem::replace(&mut seen[index.value()], true) {
                return Err(format!("node {index} is inside itself or has two parents"));
            }
            let transform = parent_transform * local_transform(node).as_dmat4();
            if !transform.is_finite() {
                return Err(format!("node {index} has a transform that is not finite"));
            }
            if let Some(mesh) = node.mesh {
                placed.push((mesh, transform));
            }
            if let Some(children) = &node.children {
                pending.push((children, transform));
            }
        }
    }
    Ok(placed)
}

fn local_transform(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    let rotation = Quat::from_array(node.rotation.unwrap_or_default().0);
    let translation = node.translation.map_or(Vec3::ZERO, Vec3::from);
    Mat4::from_scale_rotation_translation(scale, rotation.normalize(), translation)
}

fn mesh_parts(document: &GltfDocument, mesh: Index<Mesh>) -> Result<Vec<GltfPart<'_>>, String> {
    let count = |index| lookup(&document.accessors, index, "accessor").map(|found| found.count.0);
    let mut parts = Vec::new();
    for primitive in &lookup(&document.meshes, mesh, "mesh")?.primitives {
        let Checked::Valid(mode) = primitive.mode else {
            return Err(format!("mesh {mesh} has an unknown mode of drawing"));
        };
        // The format says to skip a primitive that has no positions.
        let Some(positions) = attribute(primitive, Semantic::Positions) else {
            continue;
        };
        let corners = count(primitive.indices.unwrap_or(positions))?;
        let triangles = match mode {
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => continue,
            Mode::Triangles if corners.is_multiple_of(3) => corners / 3,
            Mode::Triangles => 0,
            Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        };
        if triangles == 0 {
            return Err(format!(
                "mesh {mesh} has {corners} corners, which do not make triangles"
            ));
        }
        let material = match primitive.material {
            Some(index) => Some(lookup(&document.materials, index, "material")?),
            None => None,
        };
        let material = material.map(|material| &material.pbr_metallic_roughness);
        parts.push(GltfPart {
            primitive,
            mode,
            positions,
            material,
            image: base_color_image(document, material)?,
            transform: DMat4::IDENTITY,
            triangles,
            vertices: count(positions)?.min(corners),
        });
    }
    Ok(parts)
}

fn base_color_image(
    document: &GltfDocument,
    material: Option<&PbrMetallicRoughness>,
) -> Result<Option<Index<Image>>, String> {
    let Some(info) = material.and_then(|material| material.base_color_texture.as_ref()) else {
        return Ok(None);
    };
    let image = lookup(&document.textures, info.index, "texture")?.source;
    Ok((image.value() != NO_IMAGE).then_some(image))
}
