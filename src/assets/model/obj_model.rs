//! Reads all the faces of an OBJ file as one model. Materials are ignored.

use glam::{Vec2, Vec3, Vec4};

use super::{draft::ModelDraft, geometry::ModelVertex, obj_text};
use crate::value::color;

/// Most programs write colours from 0 to 1. One above this is taken to run to 255.
const BRIGHTEST_FRACTION: f32 = 2.0;

pub fn read(bytes: &[u8]) -> Result<ModelDraft, String> {
    let text = obj_text::plain_text(bytes)?;
    let options = tobj::LoadOptions {
        single_index: true,
        triangulate: true,
        ..Default::default()
    };
    let no_materials = |_: &_| Ok(Default::default());
    let (mut objects, _) = tobj::load_obj_buf(&mut text.as_bytes(), &options, no_materials)
        .map_err(|error| format!("it is not valid OBJ ({error})"))?;
    // The plain text has no groups, so it is all one object.
    let mesh = objects.pop().map(|object| object.mesh).unwrap_or_default();

    let vertices = (0..mesh.positions.len() / 3).map(|index| ModelVertex {
        position: Vec3::from_slice(&mesh.positions[3 * index..]),
        normal: Vec3::from_slice(&mesh.normals[3 * index..]),
        uv: Vec2::from_slice(&mesh.texcoords[2 * index..]),
        color: linear_color(Vec3::from_slice(&mesh.vertex_color[3 * index..])),
    });
    Ok(ModelDraft {
        vertices: vertices.collect(),
        triangles: mesh.indices.as_chunks().0.to_vec(),
        ..ModelDraft::default()
    })
}

fn linear_color(mut encoded: Vec3) -> Vec4 {
    if encoded.max_element() > BRIGHTEST_FRACTION {
        encoded /= f32::from(u8::MAX);
    }
    color::decode(encoded).extend(1.0)
}
