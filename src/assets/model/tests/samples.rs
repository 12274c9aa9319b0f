//! Tiny model files, and the checks that the tests share.

use glam::Vec3;
use serde_json::{Value, json};

use crate::assets::model::{Model, ModelFile, ModelFormat, ModelVertex, read_model};

pub const U8: u32 = 5121;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;
pub const PRIMITIVE: &str = "/meshes/0/primitives/0";
pub const PICTURE: &[u8] = b"picture";
/// A unit square that faces +z, in the order of a fan.
pub const SQUARE: [[f32; 3]; 4] = [
    [0.0, 0.0, 0.0],
    [1.0, 0.0, 0.0],
    [1.0, 1.0, 0.0],
    [0.0, 1.0, 0.0],
];

#[derive(Clone)]
pub struct GltfSample {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl GltfSample {
    /// [`SQUARE`], with its positions in accessor 0 and its indices in accessor 1.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}, "indices": 1}]}],
            "buffers": [{"byteLength": 0}],
            "bufferViews": [],
            "accessors": [],
        });
        Self {
            json,
            buffer: Vec::new(),
        }
        .attribute("POSITION", "VEC3", F32, &SQUARE)
        .accessor("SCALAR", U16, &[0_u16, 1, 2, 0, 2, 3])
    }

    /// Sets the value at a JSON pointer whose parent exists.
    pub fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value.into();
        self
    }

    pub fn with_in_primitive(self, key: &str, value: impl Into<Value>) -> Self {
        self.with(&format!("{PRIMITIVE}/{key}"), value)
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view<T: bytemuck::Pod>(&mut self, items: &[T]) -> usize {
        let offset = self.buffer.len();
        self.buffer.extend(bytemuck::cast_slice(items));
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        let view = json!({"buffer": 0, "byteOffset": offset, "byteLength": size_of_val(items)});
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(mut self, shape: &str, component: u32, items: &[T]) -> Self {
        let view = self.view(items);
        let count = items.len();
        let accessor =
            json!({"bufferView": view, "type": shape, "componentType": component, "count": count});
        self.push("accessors", accessor);
        self
    }

    pub fn attribute<T: bytemuck::Pod>(
        self,
        name: &str,
        shape: &str,
        component: u32,
        items: &[T],
    ) -> Self {
        let index = self.json["accessors"].as_array().unwrap().len();
        self.accessor(shape, component, items)
            .with_in_primitive(&format!("attributes/{name}"), index)
    }

    /// Replaces some of the positions through a sparse accessor.
    pub fn sparse(mut self, indices: &[u8], positions: &[[f32; 3]]) -> Self {
        let sparse = json!({
            "count": indices.len(),
            "indices": {"bufferView": self.view(indices), "componentType": U8},
            "values": {"bufferView": self.view(positions)},
        });
        self.with("/accessors/0/sparse", sparse)
    }

    /// Gives it [`PICTURE`], in the buffer, as its base colour.
    pub fn textured(mut self) -> Self {
        let view = self.view(PICTURE);
        let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
        self.with("/images", json!([{"bufferView": view}]))
            .with("/textures", json!([{"source": 0}]))
            .with("/materials", json!([material]))
            .with_in_primitive("material", 0)
    }

    pub fn text(&self) -> Vec<u8> {
        self.json.to_string().into_bytes()
    }

    pub fn glb(&self) -> Vec<u8> {
        let glb = gltf::Glb {
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: self.text().into(),
            bin: Some(self.buffer.as_slice().into()),
        };
        glb.to_vec().unwrap()
    }

    pub fn read(&self) -> Result<ModelFile, String> {
        read_alone(ModelFormat::Gltf, &self.glb())
    }

    pub fn model(&self) -> Model {
        self.read().unwrap().model
    }
}

/// Reads a file that has no side files, and checks any model that comes of it.
pub fn read_alone(format: ModelFormat, bytes: &[u8]) -> Result<ModelFile, String> {
    read_model(format, bytes, |_| None).inspect(|file| assert_sound(&file.model))
}

pub fn assert_sound(model: &Model) {
    assert!(!model.indices.is_empty());
    assert!(
        model
            .indices
            .iter()
            .all(|&index| (index as usize) < model.vertices.len())
    );
    let values: &[f32] = bytemuck::cast_slice(&model.vertices);
    assert!(values.iter().all(|value| value.is_finite()));
    assert!(
        model
            .vertices
            .iter()
            .all(|vertex| vertex.normal.is_normalized())
    );
    assert!(model.radius.is_finite());
}

#[track_caller]
pub fn assert_refused(result: Result<ModelFile, String>, cause: &str) {
    let Err(message) = result else {
        panic!("not refused, though `{cause}` was expected");
    };
    assert!(message.contains(cause), "`{message}` lacks `{cause}`");
}

pub fn front_triangles(model: &Model) -> Vec<[ModelVertex; 3]> {
    let front = &model.indices[model.front_indices().start as usize..];
    let corners = |triangle: &[u32; 3]| triangle.map(|index| model.vertices[index as usize]);
    front.as_chunks().0.iter().map(corners).collect()
}

/// The way that a triangle faces, as long as its area.
pub fn facing(triangle: [ModelVertex; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|corner| corner.position);
    (b - a).cross(c - a) / 2.0
}

/// Checks the area and direction of a flat model, by its winding and by its normals.
#[track_caller]
pub fn assert_faces(model: &Model, expected: Vec3) {
    let total: Vec3 = front_triangles(model).into_iter().map(facing).sum();
    assert!(total.abs_diff_eq(expected, 1e-5), "{total}");
    for vertex in &model.vertices {
        assert!(
            vertex.normal.abs_diff_eq(expected.normalize(), 1e-5),
            "{vertex:?}"
        );
    }
}
