//! Reads a glTF file's scene as one model.

use std::{borrow::Cow, collections::hash_map::Entry};

use glam::{DMat3, DMat4, Vec2, Vec3, Vec4};
use gltf::json::{
    Image,
    mesh::{Mode, Semantic},
};
use rustc_hash::FxHashMap;

use super::{
    draft::ModelDraft,
    geometry::ModelVertex,
    gltf_accessor::{AccessorReader, AccessorRole, GltfData},
    gltf_document::{self, GlbChunk, GltfDocument, lookup},
    gltf_scene::{self, GltfPart},
    gltf_uri::{self, SideFileReader},
    refusal::check_count,
};
use crate::limits;

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

pub fn side_files(bytes: &[u8]) -> Result<Vec<String>, String> {
    let (document, _) = gltf_document::parse(bytes)?;
    let parts = gltf_scene::parts(&document)?;
    let image_uri = shared_image(&document, &parts)?.map(|image| &image.uri);
    let buffer_uris = document.buffers.iter().map(|buffer| &buffer.uri);
    let mut paths = Vec::new();
    for uri in buffer_uris.chain(image_uri).flatten() {
        paths.extend(gltf_uri::side_path(uri)?);
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}

pub fn read<'a>(bytes: &'a [u8], side_file: SideFileReader<'a, '_>) -> Result<ModelDraft, String> {
    let (document, chunk) = gltf_document::parse(bytes)?;
    let parts = gltf_scene::parts(&document)?;
    let data = GltfData {
        document: &document,
        buffers: load_buffers(&document, chunk, side_file)?,
    };

    let mut draft = ModelDraft::default();
    for part in &parts {
        add_part(&mut draft, &data, part)?;
    }
    if let Some(image) = shared_image(&document, &parts)? {
        draft.texture = Some(load_image(&data, image, side_file)?);
        if document
            .extensions_used
            .iter()
            .any(|name| name == TEXTURE_TRANSFORM)
        {
            draft
                .warnings
                .push(format!("its {TEXTURE_TRANSFORM} is ignored"));
        }
    } else if parts.iter().any(|part| part.image.is_some()) {
        let warning = "its parts do not all share one texture, so none is used";
        draft.warnings.push(warning.into());
    }
    Ok(draft)
}

fn load_buffers<'a>(
    document: &GltfDocument,
    mut chunk: GlbChunk<'a>,
    side_file: SideFileReader<'a, '_>,
) -> Result<Vec<Cow<'a, [u8]>>, String> {
    let mut buffers = Vec::new();
    for (index, buffer) in document.buffers.iter().enumerate() {
        let bytes = match &buffer.uri {
            Some(uri) => gltf_uri::load(uri, side_file)?,
            None => chunk
                .take()
                .ok_or_else(|| format!("buffer {index} has no data"))?,
        };
        buffers.push(bytes);
    }
    Ok(buffers)
}

/// The base-colour picture, if every part has the same one.
fn shared_image<'a>(
    document: &'a GltfDocument,
    parts: &[GltfPart],
) -> Result<Option<&'a Image>, String> {
    match parts.first().and_then(|part| part.image) {
        Some(index) if parts.iter().all(|part| part.image == Some(index)) => {
            lookup(&document.images, index, "image").map(Some)
        }
        _ => Ok(None),
    }
}

fn load_image(
    data: &GltfData,
    image: &Image,
    side_file: SideFileReader,
) -> Result<Vec<u8>, String> {
    match (&image.uri, image.buffer_view) {
        (Some(uri), _) => Ok(gltf_uri::load(uri, side_file)?.into_owned()),
        (None, Some(view)) => Ok(data.view_bytes(view)?.to_vec()),
        (None, None) => Err("its base-colour picture has no data".into()),
    }
}

/// Adds a part's triangles, and those of its vertices that they use.
fn add_part(draft: &mut ModelDraft, data: &GltfData, part: &GltfPart) -> Result<(), String> {
    let vertices = PartVertices::new(data, part)?;
    let indices = match part.primitive.indices {
        Some(index) => Some(data.accessor(index, &AccessorRole::INDICES)?),
        None => None,
    };
    let is_mirrored = part.transform.determinant() < 0.0;
    let mut draft_indices = FxHashMap::default();
    let mut add_corner = |corner: u32| -> Result<u32, String> {
        let index = indices.as_ref().map_or(corner, |list| list.index(corner));
        match draft_indices.entry(index) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(unknown) => {
                draft.vertices.push(vertices.get(index)?);
                Ok(*unknown.insert(draft.vertices.len() as u32 - 1))
            }
        }
    };
    for number in 0..part.triangles as u32 {
        let [a, b, c] = triangle_corners(part.mode, number);
        let mut triangle = [add_corner(a)?, add_corner(b)?, add_corner(c)?];
        if is_mirrored {
            triangle.reverse();
        }
        draft.triangles.push(triangle);
    }
    Ok(())
}

/// The places of one triangle's corners in a primitive's list of them.
fn triangle_corners(mode: Mode, number: u32) -> [u32; 3] {
    match mode {
        Mode::TriangleFan => [0, number + 1, number + 2],
        Mode::TriangleStrip if number.is_multiple_of(2) => [number, number + 1, number + 2],
        Mode::TriangleStrip => [number, number + 2, number + 1],
        _ => [3 * number, 3 * number + 1, 3 * number + 2],
    }
}

/// Reads a part's vertices, with its transform and its material's colour applied.
struct PartVertices<'a> {
    positions: AccessorReader<'a>,
    normals: Option<AccessorReader<'a>>,
    uvs: Option<AccessorReader<'a>>,
    colors: Option<AccessorReader<'a>>,
    transform: DMat4,
    /// Not finite for a part that is squashed flat, whose normals then count as missing.
    normal_transform: DMat3,
    base_color: Vec4,
}

impl<'a> PartVertices<'a> {
    fn new(data: &'a GltfData, part: &GltfPart) -> Result<Self, String> {
        let positions = data.accessor(part.positions, &AccessorRole::POSITIONS)?;
        check_count(positions.count, limits::MODEL_VERTICES, "vertices")?;
        let optional = |semantic, role: &AccessorRole| {
            let Some(index) = gltf_scene::attribute(part.primitive, semantic) else {
                return Ok(None);
            };
            let reader = data.accessor(index, role)?;
            if reader.count != positions.count {
                return Err(format!(
                    "a mesh has {} positions but {} {}",
                    positions.count, reader.count, role.name
                ));
            }
            Ok(Some(reader))
        };
        let texture = part
            .material
            .and_then(|material| material.base_color_texture.as_ref());
        let uv_set = texture.map_or(0, |texture| texture.tex_coord);
        let base_color = part.material.map(|material| material.base_color_factor.0);
        Ok(Self {
            normals: optional(Semantic::Normals, &AccessorRole::NORMALS)?,
            uvs: optional(Semantic::TexCoords(uv_set), &AccessorRole::UVS)?,
            colors: optional(Semantic::Colors(0), &AccessorRole::COLORS)?,
            positions,
            transform: part.transform,
            normal_transform: DMat3::from_mat4(part.transform).inverse().transpose(),
            base_color: base_color.map_or(Vec4::ONE, Vec4::from),
        })
    }

    fn get(&self, index: u32) -> Result<ModelVertex, String> {
        let count = self.positions.count;
        if u64::from(index) >= count {
            return Err(format!(
                "index {index} is out of range for a mesh of {count} vertices"
            ));
        }
        let position = self.positions.vector(index).truncate().as_dvec3();
        let position = self.transform.transform_point3(position).as_vec3();
        let mut vertex = ModelVertex::white(position, Vec3::ZERO, Vec2::ZERO);
        if let Some(normals) = &self.normals {
            let normal = self.normal_transform * normals.vector(index).truncate().as_dvec3();
            vertex.normal = normal.as_vec3();
        }
        if let Some(uvs) = &self.uvs {
            // glTF's v runs downward.
            let uv = uvs.vector(index);
            vertex.uv = Vec2::new(uv.x, 1.0 - uv.y);
        }
        if let Some(colors) = &self.colors {
            vertex.color = colors.vector(index);
        }
        vertex.color *= self.base_color;
        Ok(vertex)
    }
}
